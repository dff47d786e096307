//! The device code of one file, or of one device link, with its variables.

use std::collections::BTreeMap;
use std::slice;
use std::sync::{Arc, Mutex};

use heddle_compiler::Program;
use heddle_ir::{GlobalData, Space};
use heddle_runtime::{Bindings, LoadedProgram, Memory, lock, while_compiling};

use crate::address::Address;
use crate::allocation::{Allocations, Lease};
use crate::error::{Error, Result};
use crate::function::Function;
use crate::handle::FunctionId;
use crate::texture::{Slots, Texture, TextureBindings};

/// The section of a `__managed__` variable.
const MANAGED: &str = "heddle_managed";

/// Dropping it unloads it. Work that is under way keeps what it needs.
pub struct Module {
    program: LoadedProgram,
    /// The kernels that have been looked up, by name.
    functions: Mutex<BTreeMap<String, Arc<Function>>>,
    slots: Arc<Slots>,
    variables: Vec<Variable>,
}

struct Variable {
    lease: Lease,
    /// How its initial value starts. The rest is zeros.
    initial: Vec<u8>,
}

impl Module {
    /// A variable counts as managed if it is annotated so, or if `bindings` gives it storage.
    ///
    /// # Safety
    /// As for [`LoadedProgram::load`].
    #[expect(unsafe_code)]
    pub unsafe fn load(
        built: Program,
        bindings: Bindings,
        table: &Arc<Allocations>,
    ) -> Result<Module> {
        // SAFETY: the caller's promise.
        let program = while_compiling(|| unsafe { LoadedProgram::load(built, bindings) });
        let program = program.map_err(|error| Error::MEMORY_ALLOCATION.because(error))?;
        let annotated = program.compiled().annotated_variables().iter();
        let marked = annotated.filter(|it| it.annotations.iter().any(|text| text == MANAGED));
        let marked = marked.filter_map(|it| program.variable(&it.name)).map(|found| found.0);
        let managed = Vec::from_iter(marked.chain(bindings.variables.iter().map(|bound| bound.1)));
        let all = program.compiled().variables().iter().filter(|data| data.space != Space::Local);
        let variable = |data: &GlobalData| {
            let (start, size) = program.variable(&data.name)?;
            let pointers =
                data.relocations.iter().map(|it| it.offset as usize + size_of::<Address>());
            let length = pointers.fold(data.bytes.len(), usize::max).min(size as usize);
            // SAFETY: these bytes lie in the variable, and no kernel of the program has run yet.
            let initial = unsafe { slice::from_raw_parts(start, length) }.to_vec();
            let managed = managed.contains(&start);
            // SAFETY: the allocation keeps the program, whose variable this is.
            let memory = unsafe { Memory::borrowed(start, size as usize) };
            let allocation = table.add_variable(memory, managed, program.clone());
            Some(Variable { lease: Lease { table: Arc::clone(table), allocation }, initial })
        };
        let variables = all.filter_map(variable).collect();
        let slots = Arc::new(Slots::of(program.clone()));
        Ok(Module { program, functions: Mutex::default(), slots, variables })
    }

    /// Gives every variable its initial value again, at the same address.
    ///
    /// # Safety
    /// Nothing may be using the variables.
    #[expect(unsafe_code)]
    pub unsafe fn reset_variables(&self) {
        for Variable { lease: Lease { allocation, .. }, initial } in &self.variables {
            // SAFETY: the allocation keeps the variable, and the caller promises that it is idle.
            let bytes = unsafe {
                slice::from_raw_parts_mut(allocation.start() as *mut u8, allocation.size())
            };
            let (start, rest) = bytes.split_at_mut(initial.len());
            start.copy_from_slice(initial);
            rest.fill(0);
        }
    }

    pub fn kernel_names(&self) -> Vec<String> {
        self.program.compiled().kernels().iter().map(|kernel| kernel.name.clone()).collect()
    }

    pub fn function(&self, name: &str) -> Option<Arc<Function>> {
        let mut functions = lock(&self.functions);
        if !functions.contains_key(name) {
            functions
                .insert(name.into(), Arc::new(Function::new(self.program.kernel_named(name)?)));
        }
        functions.get(name).cloned()
    }

    /// Whether it gave out this function.
    pub fn has(&self, function: FunctionId) -> bool {
        lock(&self.functions).values().any(|own| own.id == function)
    }

    /// For a launch in which each named reference stands for its texture.
    pub fn bindings<'a>(
        &self,
        textures: impl IntoIterator<Item = (&'a str, Arc<Texture>)>,
    ) -> Option<TextureBindings> {
        TextureBindings::new(&self.slots, textures)
    }

    /// The address and the size of a variable.
    pub fn variable(&self, name: &str) -> Option<(Address, usize)> {
        self.program.variable(name).map(|(start, size)| (start as Address, size as usize))
    }
}
