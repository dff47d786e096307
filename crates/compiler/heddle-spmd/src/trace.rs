//! Shows an observer the result of each pass, and verifies it in builds with debug assertions.

use heddle_ir::{FuncId, Function, Module, verify, verify_function};

use crate::{Error, PassObserver};

pub struct Trace<'o> {
    observer: Option<PassObserver<'o>>,
    /// The kernel's place in the module.
    entry: FuncId,
}

impl<'o> Trace<'o> {
    pub fn new(observer: Option<PassObserver<'o>>, entry: FuncId) -> Trace<'o> {
        Trace { observer, entry }
    }

    /// Runs a pass over the kernel and the functions that it calls.
    pub fn module<T>(
        &mut self,
        name: &'static str,
        module: &mut Module,
        pass: impl FnOnce(&mut Module) -> T,
    ) -> Result<T, Error> {
        let result = pass(module);
        if let Some(observer) = &mut self.observer {
            observer(name, module);
        }
        verified(name, || verify(module)).map(|()| result)
    }

    /// Runs a pass over the kernel's own function.
    pub fn kernel<T>(
        &mut self,
        name: &'static str,
        module: &mut Module,
        pass: impl FnOnce(&mut Function) -> T,
    ) -> Result<T, Error> {
        let entry = self.entry;
        self.module(name, module, |module| pass(&mut module.functions[entry]))
    }

    /// Reports a pass after which the kernel is in several parts.
    pub fn parts<'f>(
        &mut self,
        name: &'static str,
        module: &Module,
        parts: impl IntoIterator<Item = &'f Function>,
    ) -> Result<(), Error> {
        let parts: Vec<&Function> = parts.into_iter().collect();
        if let Some(observer) = &mut self.observer {
            let mut module = module.clone();
            module.functions[self.entry] = parts[0].clone();
            module.functions.extend(parts[1..].iter().copied().cloned());
            observer(name, &module);
        }
        verified(name, || parts.into_iter().try_for_each(verify_function))
    }
}

fn verified<E: ToString>(
    pass: &'static str,
    verify: impl FnOnce() -> Result<(), E>,
) -> Result<(), Error> {
    if !cfg!(debug_assertions) {
        return Ok(());
    }
    verify().map_err(|fault| Error::Invalid { pass, fault: fault.to_string() })
}
