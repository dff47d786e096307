//! Loads an object into the process with ORC.

use std::ffi::{CStr, c_char, c_void};
use std::io::Write;
use std::ptr::null_mut;

use heddle_ir::abi::GroupFn;
use llvm_sys::error::{LLVMConsumeError, LLVMErrorRef};
use llvm_sys::execution_engine::LLVMCreateGDBRegistrationListener;
use llvm_sys::object::*;
use llvm_sys::orc2::ee::*;
use llvm_sys::orc2::lljit::*;
use llvm_sys::orc2::*;

use crate::cpu::Machine;
use crate::emit::entry_symbol;
use crate::raw::{Buffer, FromRaw, c_string, check, llvm};
use crate::{Error, fork, symbols};

/// A group function in memory, which is freed on drop. gdb knows it by name.
pub struct Code {
    entry: GroupFn,
    _session: Session,
}

impl Code {
    /// `host` gives the address of each function that `Op::CallHost` names.
    ///
    /// # Safety
    /// `object` must be, intact, what `emit` made of the kernel for a CPU that this one covers.
    pub unsafe fn load(
        object: &[u8],
        kernel: &str,
        host: &dyn Fn(&str) -> Option<*const c_void>,
    ) -> Result<Code, Error> {
        let (buffer, entry) = (Buffer::copy_of(object), entry_symbol(kernel));
        let listed = list_symbols(&buffer).map_err(Error::Load)?;
        let mut imports = Vec::new();
        for Symbol { name, .. } in listed.iter().filter(|symbol| symbol.is_undefined) {
            let address = host(name).or_else(|| symbols::find(name));
            imports.push((
                &**name,
                address.ok_or_else(|| Error::Load(format!("'{name}' is undefined")))?,
            ));
        }

        let busy = fork::postpone();
        let session = Session::new(Machine::for_baseline()?).map_err(Error::Load)?;
        let address = session.link(buffer, &imports, &entry);
        drop(busy);
        let address = address.map_err(Error::Load)?;
        if std::env::var_os("HEDDLE_PERF_MAP").is_some_and(|set| !set.is_empty() && set != "0") {
            // A profile without names is no reason to fail a launch.
            let _ = write_perf_map(&listed, &entry, address);
        }
        // SAFETY: by the caller's promise this is the address of a group function.
        let entry = unsafe { std::mem::transmute::<usize, GroupFn>(address as usize) };
        Ok(Code { entry, _session: session })
    }

    /// Valid while `self` lives.
    pub fn entry(&self) -> GroupFn {
        self.entry
    }
}

struct Symbol {
    name: String,
    is_undefined: bool,
    offset: u64,
    size: u64,
}

fn list_symbols(object: &Buffer) -> Result<Vec<Symbol>, String> {
    let mut why = null_mut();
    let binary = llvm!(LLVMCreateBinary(object.0, null_mut(), &mut why));
    if binary.is_null() {
        return Err(String::from_raw(why));
    }
    let (symbol, section) = (
        llvm!(LLVMObjectFileCopySymbolIterator(binary)),
        llvm!(LLVMObjectFileCopySectionIterator(binary)),
    );
    let mut all = Vec::new();
    while !symbol.is_null() && llvm!(LLVMObjectFileIsSymbolIteratorAtEnd(binary, symbol)) == 0 {
        llvm!(LLVMMoveToContainingSection(section, symbol));
        let name = llvm!(CStr::from_ptr(LLVMGetSymbolName(symbol))).to_string_lossy().into_owned();
        // The loader makes the table of addresses, and the file's own name has no section.
        if !["_GLOBAL_OFFSET_TABLE_", crate::module::MODULE_NAME].contains(&&*name) {
            all.push(Symbol {
                name,
                is_undefined: llvm!(LLVMObjectFileIsSectionIteratorAtEnd(binary, section)) != 0,
                offset: llvm!(LLVMGetSymbolAddress(symbol)),
                size: llvm!(LLVMGetSymbolSize(symbol)),
            });
        }
        llvm!(LLVMMoveToNextSymbol(symbol));
    }
    llvm!(LLVMDisposeSectionIterator(section));
    llvm!(LLVMDisposeSymbolIterator(symbol));
    llvm!(LLVMDisposeBinary(binary));
    Ok(all)
}

/// Names the functions in the file where `perf` looks. They all lie in one section.
fn write_perf_map(listed: &[Symbol], entry: &str, entry_address: u64) -> std::io::Result<()> {
    let entry_offset = listed.iter().find(|found| found.name == entry).map_or(0, |it| it.offset);
    let line = |Symbol { name, offset, size, .. }: &Symbol| {
        format!("{:x} {size:x} {name}\n", entry_address - entry_offset + offset)
    };
    let is_function = |found: &&Symbol| found.size > 0 && !found.name.starts_with(".L");
    let lines: String = listed.iter().filter(is_function).map(line).collect();
    let path = format!("/tmp/perf-{}.map", std::process::id());
    let mut options = std::fs::File::options();
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NOFOLLOW);
    options.create(true).append(true).open(path)?.write_all(lines.as_bytes())
}

/// A JIT of its own for each object, since ORC's C API cannot remove a library from one.
struct Session(LLVMOrcLLJITRef);

// SAFETY: once the object is linked the session is only ever disposed, which any thread may do.
unsafe impl Send for Session {}
// SAFETY: a shared `Code` gives no access to its session.
unsafe impl Sync for Session {}

/// RuntimeDyld, unlike JITLink, tells gdb when code is freed. Reserving all sections at once
/// keeps them within reach of 32-bit offsets.
extern "C" fn linking_layer(
    _: *mut c_void,
    session: LLVMOrcExecutionSessionRef,
    _triple: *const c_char,
) -> LLVMOrcObjectLayerRef {
    let layer = llvm!(LLVMOrcCreateRTDyldObjectLinkingLayerWithSectionMemoryManagerReserveAlloc(
        session, 1
    ));
    let debugger = llvm!(LLVMCreateGDBRegistrationListener());
    llvm!(LLVMOrcRTDyldObjectLinkingLayerRegisterJITEventListener(layer, debugger));
    layer
}

/// ORC would print what the failed look-up reports anyway.
extern "C" fn ignore_error(_: *mut c_void, error: LLVMErrorRef) {
    llvm!(LLVMConsumeError(error));
}

impl Session {
    fn new(machine: Machine) -> Result<Session, String> {
        let (builder, mut jit) = (llvm!(LLVMOrcCreateLLJITBuilder()), null_mut());
        let machine = std::mem::ManuallyDrop::new(machine).0;
        let machine = llvm!(LLVMOrcJITTargetMachineBuilderCreateFromTargetMachine(machine));
        llvm!(LLVMOrcLLJITBuilderSetJITTargetMachineBuilder(builder, machine));
        llvm!(LLVMOrcLLJITBuilderSetObjectLinkingLayerCreator(builder, linking_layer, null_mut()));
        check(llvm!(LLVMOrcCreateLLJIT(&mut jit, builder)))?;
        let session = llvm!(LLVMOrcLLJITGetExecutionSession(jit));
        llvm!(LLVMOrcExecutionSessionSetErrorReporter(session, ignore_error, null_mut()));
        Ok(Session(jit))
    }

    /// Gives the address of `entry`.
    fn link(
        &self,
        object: Buffer,
        imports: &[(&str, *const c_void)],
        entry: &str,
    ) -> Result<u64, String> {
        let library = llvm!(LLVMOrcLLJITGetMainJITDylib(self.0));
        let define = |&(name, address): &(&str, *const c_void)| LLVMOrcCSymbolMapPair {
            Name: llvm!(LLVMOrcLLJITMangleAndIntern(self.0, c_string(name).as_ptr())),
            Sym: LLVMJITEvaluatedSymbol {
                Address: address as u64,
                Flags: LLVMJITSymbolFlags {
                    GenericFlags: LLVMJITSymbolGenericFlags::LLVMJITSymbolGenericFlagsExported
                        as u8,
                    TargetFlags: 0,
                },
            },
        };
        if !imports.is_empty() {
            let mut pairs: Vec<_> = imports.iter().map(define).collect();
            let unit = llvm!(LLVMOrcAbsoluteSymbols(pairs.as_mut_ptr(), pairs.len()));
            check(llvm!(LLVMOrcJITDylibDefine(library, unit)))?;
        }
        check(llvm!(LLVMOrcLLJITAddObjectFile(self.0, library, object.release())))?;
        let mut address = 0;
        check(llvm!(LLVMOrcLLJITLookup(self.0, &mut address, c_string(entry).as_ptr())))?;
        Ok(address)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _busy = fork::postpone();
        let _ = check(llvm!(LLVMOrcDisposeLLJIT(self.0)));
    }
}
