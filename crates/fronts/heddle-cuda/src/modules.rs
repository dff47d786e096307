//! The device code that a program loads itself, as a module or as a library.
//!
//! A library is a module that belongs to no context. Its handle is also that of its module, and a
//! kernel's handle is that of its function.

use std::collections::BTreeMap;
use std::sync::Arc;

use heddle_cuda_core::texture::{Handle, Role, TextureBindings};
use heddle_cuda_core::{
    Context, ContextId, Error, Function, FunctionId, Module, ModuleId, ReferenceId, Result,
};

use crate::module_reference::ModuleReference;

struct Entry {
    module: Module,
    /// A library has none.
    context: Option<ContextId>,
    /// The texture and surface references that have been looked up.
    references: BTreeMap<ReferenceId, ModuleReference>,
}

#[derive(Default)]
pub struct Modules {
    entries: BTreeMap<ModuleId, Entry>,
    /// The functions that have been given out.
    functions: BTreeMap<FunctionId, (Arc<Function>, ModuleId)>,
}

impl Modules {
    pub fn add(&mut self, module: Module, context: Option<ContextId>) -> ModuleId {
        let id = ModuleId::fresh();
        self.entries.insert(id, Entry { module, context, references: BTreeMap::new() });
        id
    }

    pub fn get(&self, id: ModuleId) -> Result<&Module> {
        self.entry(id).map(|entry| &entry.module)
    }

    pub fn is_library(&self, id: ModuleId) -> Result<bool> {
        self.entry(id).map(|entry| entry.context.is_none())
    }

    pub fn unload(&mut self, id: ModuleId) {
        self.entries.remove(&id);
        self.functions.retain(|_, (_, module)| *module != id);
    }

    pub fn unload_those_of(&mut self, context: ContextId) {
        self.entries.retain(|_, entry| entry.context != Some(context));
        self.functions.retain(|_, (_, module)| self.entries.contains_key(module));
    }

    /// Makes each library as it was when it was loaded, since CUDA loads it anew into each new
    /// context. The handles of its kernels stay valid.
    ///
    /// # Safety
    /// No work may be under way.
    pub unsafe fn reset_libraries(&mut self) {
        for entry in self.entries.values_mut().filter(|entry| entry.context.is_none()) {
            entry.references.clear();
            // SAFETY: the caller's promise.
            unsafe { entry.module.reset_variables() };
        }
    }

    pub fn function_named(&mut self, id: ModuleId, name: &str) -> Result<FunctionId> {
        let function = self.get(id)?.function(name).ok_or_else(|| not_found("kernel", name))?;
        let handle = function.id;
        self.functions.insert(handle, (function, id));
        Ok(handle)
    }

    /// With its module.
    pub fn function(&self, id: FunctionId) -> Result<&(Arc<Function>, ModuleId)> {
        self.functions.get(&id).ok_or(Error::INVALID_DEVICE_FUNCTION)
    }

    pub fn reference_named(&mut self, id: ModuleId, role: Role, name: &str) -> Result<ReferenceId> {
        let entry = self.entries.get_mut(&id).ok_or(Error::INVALID_RESOURCE_HANDLE)?;
        if let Some((&known, _)) = entry.references.iter().find(|(_, it)| it.name == name) {
            return Ok(known);
        }
        let slot = entry.module.variable(name).filter(|&(_, size)| size == size_of::<Handle>());
        slot.ok_or_else(|| not_found("reference", name))?;
        let new = ReferenceId::fresh();
        entry.references.insert(new, ModuleReference::new(role, name.into()));
        Ok(new)
    }

    pub fn reference(&mut self, id: ReferenceId) -> Result<&mut ModuleReference> {
        let found = self.entries.values_mut().find_map(|entry| entry.references.get_mut(&id));
        found.ok_or(Error::INVALID_RESOURCE_HANDLE)
    }

    /// What the references in a function's module stand for now, if that is one of these.
    pub fn bindings(
        &mut self,
        function: FunctionId,
        context: &Context,
    ) -> Result<Option<TextureBindings>> {
        let entry = self.functions.get(&function).and_then(|(_, id)| self.entries.get_mut(id));
        let Some(Entry { module, references, .. }) = entry else { return Ok(None) };
        let textures = references.values_mut().map(|reference| reference.texture(context));
        let textures = textures.collect::<Result<Vec<_>>>()?;
        Ok(module.bindings(references.values().map(|it| it.name.as_str()).zip(textures)))
    }

    fn entry(&self, id: ModuleId) -> Result<&Entry> {
        self.entries.get(&id).ok_or(Error::INVALID_RESOURCE_HANDLE)
    }
}

pub fn not_found(what: &str, name: &str) -> Error {
    Error::SYMBOL_NOT_FOUND.because(format_args!("the module has no {what} `{name}`"))
}
