//! Linking device code at run time, for the driver API and for nvJitLink.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use heddle_compiler::cuda::{Cause, DeviceCode, Refusal, compile_ptx};
use heddle_compiler::{Failure, Options, Program, Stage, Unit, UnitKind};
use heddle_cuda_core::{Error, LinkId};
use heddle_runtime::{lock, while_compiling};

/// The links of one API that are under way. Each has its own lock, since a link takes long.
pub struct Links<T>(Mutex<BTreeMap<LinkId, Arc<Mutex<T>>>>);

impl<T> Links<T> {
    pub const fn new() -> Self {
        Links(Mutex::new(BTreeMap::new()))
    }

    pub fn add(&self, link: T) -> LinkId {
        let id = LinkId::fresh();
        lock(&self.0).insert(id, Arc::new(link.into()));
        id
    }

    pub fn with<R>(
        &self,
        id: LinkId,
        body: impl FnOnce(&mut T) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let link = lock(&self.0).get(&id).cloned().ok_or(Error::INVALID_RESOURCE_HANDLE)?;
        body(&mut lock(&link))
    }

    pub fn remove(&self, id: LinkId) -> Result<(), Error> {
        lock(&self.0).remove(&id).map(drop).ok_or(Error::INVALID_RESOURCE_HANDLE)
    }
}

#[derive(Default)]
pub struct Linker {
    units: Vec<Unit>,
}

impl Linker {
    /// The contents say what an input is, whatever the caller takes it for. `name` is for messages.
    pub fn add(&mut self, bytes: &[u8], name: &str) -> Result<(), Refusal> {
        let found = if is_of_host(bytes) {
            // An object holds its containers as they are, and an archive its objects.
            Vec::from_iter((0..bytes.len()).filter_map(|at| Unit::from_bytes(&bytes[at..]).ok()))
        } else {
            let unit = while_compiling(|| DeviceCode::read(bytes)?.unit());
            vec![unit.map_err(|refusal| named(refusal, name))?]
        };
        self.units.extend(found);
        Ok(())
    }

    /// Gives a unit that is known to load.
    pub fn complete(&self) -> Result<Unit, Refusal> {
        if self.units.is_empty() {
            return while_compiling(|| compile_ptx(EMPTY_MODULE));
        }
        let options = Options::parse("", Stage::Link).map_err(|e| Refusal::new(UNLINKABLE, e))?;
        let units = Vec::from_iter(&self.units);
        let linked =
            while_compiling(|| heddle_compiler::link(&units, &options)).map_err(refusal)?;
        let unit = Unit { kind: UnitKind::Executable, ..linked };
        while_compiling(|| Program::build(unit.clone())).map(|_| unit).map_err(refusal)
    }
}

const EMPTY_MODULE: &str = ".version 7.0\n.target sm_80\n.address_size 64\n";
const UNLINKABLE: Cause = Cause::InvalidImage;

fn refusal(failure: Failure) -> Refusal {
    Refusal { cause: UNLINKABLE, log: failure.log }
}

fn named(refusal: Refusal, name: &str) -> Refusal {
    if name.is_empty() {
        return refusal;
    }
    Refusal { log: format!("{name}: {}", refusal.log), ..refusal }
}

/// Whether it is an archive, or an ELF file for another machine than a GPU.
fn is_of_host(bytes: &[u8]) -> bool {
    const EM_CUDA: [u8; 2] = [190, 0];
    bytes.starts_with(b"!<arch>\n")
        || bytes.starts_with(b"\x7fELF") && bytes.get(18..20).is_some_and(|it| it != EM_CUDA)
}
