//! Compiles small programs that call the primitives directly, and runs them.

use std::io::Write;
use std::process::{Command, Stdio};

use heddle_interp::Interpreter;
use heddle_ir::{self as ir, Op, abi};
use heddle_llvm::{Context, Cpu, EmitOptions, Error, LoadedCode};
use heddle_spmd::{GroupProgram, Target};

const OPENCL_PRELUDE: &str = "
    ulong __heddle_global_id(uint);
    void __heddle_barrier(void);
    int __heddle_warp_shuffle_converged_i32(uint, int, uint);
    #define ID __heddle_global_id(0)
    #define BARRIER __heddle_barrier()
";

const CUDA_PRELUDE: &str = "
    #define __global__ extern \"C\" __attribute__((global))
    #define __device__ __attribute__((device))
    #define __shared__ __attribute__((shared))
    #define __constant__ __attribute__((constant))
    #define ID __nvvm_read_ptx_sreg_tid_x()
";

fn clang(flags: &str, prelude: &str, source: &str) -> Vec<u8> {
    let common = "-cc1 -O2 -disable-llvm-passes -emit-llvm-bc -debug-info-kind=line-tables-only -w";
    let mut clang = Command::new("clang-22")
        .args(format!("{common} {flags} - -o -").split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    write!(clang.stdin.take().unwrap(), "{prelude}\n#line 1 \"test\"\n{source}").unwrap();
    let output = clang.wait_with_output().unwrap();
    assert!(output.status.success());
    output.stdout
}

pub fn opencl(source: &str) -> Vec<u8> {
    let flags = "-triple spir64 -x cl -cl-std=CL2.0 -finclude-default-header \
        -fdeclare-opencl-builtins -cl-kernel-arg-info";
    clang(flags, OPENCL_PRELUDE, source)
}

pub fn cuda(source: &str) -> Vec<u8> {
    let flags = "-triple nvptx64-nvidia-cuda -x cuda -fcuda-is-device -target-cpu sm_70 -fno-rtti";
    clang(flags, CUDA_PRELUDE, source)
}

pub fn try_import(bitcode: &[u8]) -> Result<ir::Module, Error> {
    let context = Context::new();
    let mut module = context.parse_bitcode(bitcode)?;
    module.clean_up(true)?;
    context.parse_text(&module.to_text()).expect("clean-up leaves valid IR");
    let imported = module.import()?;
    ir::verify(&imported).unwrap_or_else(|error| panic!("{error}\n{imported}"));
    Ok(imported)
}

pub fn import(bitcode: &[u8]) -> ir::Module {
    try_import(bitcode).unwrap_or_else(|error| panic!("{error}"))
}

pub fn kernel(module: &ir::Module) -> &ir::Function {
    &module.functions[module.kernels[0].function]
}

pub fn count(function: &ir::Function, wanted: impl Fn(&Op) -> bool) -> usize {
    function.insts().into_iter().filter(|&value| wanted(&function[value].op)).count()
}

/// Interprets the first kernel as one group. Its first argument is `buffer`; `rest` follows.
pub fn run<T>(module: &ir::Module, items: u64, buffer: &mut [T], rest: &[u8]) {
    let mut storage: Vec<Vec<u128>> =
        module.globals.values().map(|data| vec![0; data.size as usize / 16 + 1]).collect();
    let globals: Vec<*mut u8> = storage.iter_mut().map(|words| words.as_mut_ptr().cast()).collect();
    for (data, &start) in module.globals.values().zip(&globals) {
        // SAFETY: the storage is as large as the variable, and nothing else refers to it now.
        let bytes = unsafe { std::slice::from_raw_parts_mut(start, data.size as usize) };
        bytes[..data.bytes.len()].copy_from_slice(&data.bytes);
        for pointer in &data.relocations {
            let address = globals[pointer.target.as_u32() as usize] as i64 + pointer.addend;
            bytes[pointer.offset as usize..][..8].copy_from_slice(&address.to_le_bytes());
        }
    }
    let size = [items, 1, 1];
    let launch = abi::Launch {
        grid: abi::Grid {
            dimensions: 1,
            global_size: size,
            local_size: size,
            global_offset: [0; 3],
        },
        group_count: [1; 3],
        dynamic_local_size: 256,
        next_group_distance: 1,
        globals: globals.as_ptr(),
        host_context: std::ptr::null_mut(),
    };
    let arguments = [&(buffer.as_mut_ptr() as u64).to_le_bytes(), rest].concat();
    // SAFETY: the tests' kernels stay within their buffers.
    unsafe { Interpreter::new(module).run(&module.kernels[0], &arguments, &launch) }.unwrap();
}

/// The first function of the text is the entry.
pub fn program(text: &str) -> GroupProgram {
    let module: ir::Module = text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"));
    ir::verify(&module).unwrap_or_else(|error| panic!("{error}\n{text}"));
    GroupProgram { module, entry: ir::FuncId::from_u32(0), memory_size: 0, regions: Vec::new() }
}

pub fn load(program: &GroupProgram, cpu: &Cpu, options: EmitOptions) -> LoadedCode {
    let object = heddle_llvm::emit(program, cpu, options).unwrap_or_else(|error| panic!("{error}"));
    // SAFETY: the object was just made for a CPU that the host covers.
    unsafe { LoadedCode::load(&object, &program.module.functions[program.entry].name, &|_| None) }
        .unwrap()
}

/// Calls an entry whose first parameter is the input and whose third is the output.
pub fn call<T, U>(code: &LoadedCode, input: &[T], output: &mut [U]) {
    let (input, output) = (input.as_ptr().cast(), output.as_mut_ptr().cast());
    // SAFETY: the tests' functions stay within their buffers.
    unsafe { code.entry()(input, std::ptr::null(), output, 0, 0, 0) };
}

pub const PARAMS: &str = "input: ptr, launch: ptr, output: ptr, gx: i64, gy: i64, gz: i64";

/// A CPU that every host covers.
pub fn baseline() -> Cpu {
    Cpu::least()
}

/// The targets that this host can run. Vendors differ in whether LLVM uses AVX2's gathers.
pub fn cpus() -> Vec<Cpu> {
    let targets = [
        Target::SSE2_INTEL,
        Target::AVX2_INTEL,
        Target::AVX2_AMD,
        Target::AVX512_AMD,
        Target::NEON,
    ];
    let host = Cpu::named("native").unwrap().level();
    targets.into_iter().filter(|target| host.covers(target.level)).map(Cpu::of_target).collect()
}
