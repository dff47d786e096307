//! Reads, writes and links modules.

use llvm_sys::LLVMLinkage;

use crate::Error;
use crate::raw::{ModuleRef, OwnedContext, OwnedModule};

pub(crate) const MODULE_NAME: &str = "heddle";

/// Owns modules and their types. A build makes one of its own, so builds share nothing.
pub struct Context {
    pub(crate) raw: OwnedContext,
}

impl Default for Context {
    fn default() -> Context {
        Context::new()
    }
}

impl Context {
    pub fn new() -> Context {
        Context { raw: OwnedContext::new() }
    }

    pub(crate) fn empty_module(&self) -> Module<'_> {
        self.wrap(self.raw.empty_module(MODULE_NAME))
    }

    fn wrap<'c>(&'c self, owner: OwnedModule<'c>) -> Module<'c> {
        Module { raw: owner.handle(), owner, context: self }
    }

    /// LLVM's reader does not survive every corruption, so stored bitcode needs a checksum.
    pub fn parse_bitcode(&self, bitcode: &[u8]) -> Result<Module<'_>, Error> {
        Ok(self.wrap(self.raw.parse_bitcode(bitcode).map_err(Error::Invalid)?))
    }

    /// Parses and verifies LLVM's text form.
    pub fn parse_text(&self, text: &str) -> Result<Module<'_>, Error> {
        let module = self.wrap(self.raw.parse_text(text).map_err(Error::Invalid)?);
        module.raw.verify().map_err(Error::Invalid)?;
        Ok(module)
    }
}

/// A program in LLVM's IR.
pub struct Module<'c> {
    pub(crate) raw: ModuleRef,
    owner: OwnedModule<'c>,
    pub(crate) context: &'c Context,
}

impl<'c> Module<'c> {
    pub fn to_bitcode(&self) -> Vec<u8> {
        self.raw.bitcode()
    }

    pub fn to_text(&self) -> String {
        self.raw.text()
    }

    pub fn language(&self) -> heddle_ir::Language {
        heddle_ir::Language::of_triple(&self.raw.triple())
    }

    /// Adds all of another module, which takes on this one's triple and layout.
    ///
    /// # Panics
    /// If the two belong to different contexts.
    pub fn link(&mut self, other: Module<'c>) -> Result<(), Error> {
        other.raw.retarget_like(self.raw);
        self.owner.link(other.owner).map_err(Error::Link)
    }

    /// Adds those definitions of another module that this one needs and lacks.
    pub fn link_needed(&mut self, other: Module<'c>) -> Result<(), Error> {
        for global in other.raw.functions().chain(other.raw.variables()) {
            if !global.is_declaration() && global.linkage() == LLVMLinkage::LLVMExternalLinkage {
                global.set_linkage(LLVMLinkage::LLVMLinkOnceODRLinkage);
            }
        }
        self.link(other)
    }

    /// Like `link_needed`, from LLVM's text form.
    pub fn link_text(&mut self, text: &str) -> Result<(), Error> {
        self.link_needed(self.context.parse_text(text)?)
    }

    pub(crate) fn run_passes(&mut self, pipeline: &str) -> Result<(), Error> {
        self.raw.run_passes(None, pipeline, None).map_err(Error::Internal)
    }
}
