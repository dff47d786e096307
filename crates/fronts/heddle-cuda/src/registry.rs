//! The device code that executables and libraries announce as they are loaded.
//!
//! The host knows a kernel by the address of its stub, and a variable by that of its *shadow*, a
//! host variable of the same type. A managed variable has no other storage than its shadow.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use heddle_cuda_core::texture::TextureBindings;
use heddle_cuda_core::{Address, Error, Function, FunctionId, Module, Result};

use crate::references::Reference;

pub type ImageId = usize;

/// The device code of one file, or of one device link.
pub struct CodeImage {
    /// Where its container lies in the host's code.
    pub container: Address,
    /// The name and the shadow of each managed variable.
    pub managed: Vec<(String, Address)>,
}

/// Loads an image, which happens when something in it is first needed.
pub type Load = fn(&CodeImage) -> Result<Module>;

struct Entry {
    image: CodeImage,
    load: Load,
    module: Option<Result<Module>>,
    /// By their shadows.
    references: BTreeMap<Address, Reference>,
}

impl Entry {
    fn module(&mut self) -> Result<&Module> {
        self.module.get_or_insert_with(|| (self.load)(&self.image)).as_ref().map_err(Error::clone)
    }

    /// The host may use managed variables without any call, so they cannot wait for one. An error
    /// shows at the first launch.
    fn initialize_managed(&mut self) {
        if !self.image.managed.is_empty() {
            _ = self.module();
        }
    }
}

#[derive(Default)]
pub struct Registry {
    images: BTreeMap<ImageId, Entry>,
    images_so_far: usize,
    /// Several images may claim a stub or a shadow; the first that has its name serves it.
    names: BTreeMap<Address, Vec<(ImageId, String)>>,
    /// The functions that have been found, by their stub and by their handle, each with its stub.
    functions: BTreeMap<Address, (Arc<Function>, Address)>,
    managed_sections: Vec<Range<Address>>,
}

impl Registry {
    pub fn add_image(&mut self, container: Address, load: Load) -> ImageId {
        self.images_so_far += 1;
        let image = CodeImage { container, managed: Vec::new() };
        let entry = Entry { image, load, module: None, references: BTreeMap::new() };
        self.images.insert(self.images_so_far, entry);
        self.images_so_far
    }

    pub fn add_managed_section(&mut self, section: Range<Address>) {
        if !section.is_empty() && !self.managed_sections.contains(&section) {
            self.managed_sections.push(section);
        }
    }

    /// `key` is a stub or a shadow.
    pub fn add_name(&mut self, id: ImageId, key: Address, name: String) {
        if self.managed_sections.iter().any(|section| section.contains(&key))
            && let Some(entry) = self.images.get_mut(&id)
        {
            entry.image.managed.push((name.clone(), key));
        }
        self.names.entry(key).or_default().push((id, name));
    }

    pub fn add_reference(&mut self, id: ImageId, shadow: Address, reference: Reference) {
        self.images.entry(id).and_modify(|entry| _ = entry.references.insert(shadow, reference));
    }

    pub fn complete_image(&mut self, id: ImageId) {
        self.images.entry(id).and_modify(Entry::initialize_managed);
    }

    pub fn remove_image(&mut self, id: ImageId) {
        let Some(Entry { image, .. }) = self.images.remove(&id) else { return };
        let holds_own =
            |section: &Range<_>| image.managed.iter().any(|(_, at)| section.contains(at));
        self.managed_sections.retain(|section| !holds_own(section));
        self.names.retain(|key, claims| {
            if claims.extract_if(.., |claim| claim.0 == id).count() > 0
                && let Some((function, _)) = self.functions.remove(key)
            {
                self.functions.remove(&function.id.0);
            }
            !claims.is_empty()
        });
    }

    /// `key` is a stub, or the handle of a function that has been found by its stub.
    pub fn function(&mut self, key: Address) -> Result<Arc<Function>> {
        if let Some((function, _)) = self.functions.get(&key) {
            return Ok(Arc::clone(function));
        }
        let function = self.find(key, Module::function)?.ok_or(Error::INVALID_DEVICE_FUNCTION)?;
        self.functions.extend([key, function.id.0].map(|at| (at, (Arc::clone(&function), key))));
        Ok(function)
    }

    pub fn stub_of(&self, function: FunctionId) -> Result<Address> {
        self.functions.get(&function.0).map(|found| found.1).ok_or(Error::INVALID_DEVICE_FUNCTION)
    }

    /// The address and the size of a variable.
    pub fn variable(&mut self, shadow: Address) -> Result<(Address, usize)> {
        self.find(shadow, Module::variable)?.ok_or(Error::INVALID_SYMBOL)
    }

    pub fn knows(&self, key: Address) -> bool {
        self.names.contains_key(&key)
    }

    /// The shadow of the one variable or reference that has this name in device code.
    pub fn shadow_named(&self, name: &str) -> Option<Address> {
        let variables = self.names.iter().filter(|(_, all)| all.iter().any(|it| it.1 == name));
        let references = self.images.values().flat_map(|entry| &entry.references);
        let references = references.filter(|(_, reference)| reference.name == name);
        let mut found = variables.map(|it| *it.0).chain(references.map(|it| *it.0));
        found.next().filter(|_| found.next().is_none())
    }

    pub fn reference(&mut self, shadow: Address) -> Option<&mut Reference> {
        self.images.values_mut().find_map(|entry| entry.references.get_mut(&shadow))
    }

    /// What the references in a function's module stand for now.
    pub fn bindings(&mut self, function: FunctionId) -> Result<Option<TextureBindings>> {
        for Entry { module, references, .. } in self.images.values_mut() {
            if let Some(Ok(module)) = module
                && !references.is_empty()
                && module.has(function)
            {
                let textures = references.values_mut().map(Reference::texture);
                let textures = textures.collect::<Result<Vec<_>>>()?;
                let names = references.values().map(|reference| reference.name.as_str());
                return Ok(module.bindings(names.zip(textures)));
            }
        }
        Ok(None)
    }

    /// Gives every variable its initial value again, and unbinds every reference.
    pub fn reset(&mut self) {
        self.functions.clear();
        for entry in self.images.values_mut() {
            entry.module = None;
            entry.references.values_mut().for_each(Reference::unbind);
            entry.initialize_managed();
        }
    }

    fn find<T>(&mut self, key: Address, get: fn(&Module, &str) -> Option<T>) -> Result<Option<T>> {
        for (id, name) in self.names.get(&key).into_iter().flatten() {
            if let Some(entry) = self.images.get_mut(id)
                && let Some(found) = get(entry.module()?, name)
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}
