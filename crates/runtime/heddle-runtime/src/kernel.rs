//! A kernel and its arguments.

use heddle_compiler::KernelInfo;
use heddle_ir::ParamKind;
use smallvec::{SmallVec, smallvec};

use crate::LoadedProgram;

/// The alignment of each argument in local memory: that of the largest vector.
const LOCAL_ALIGN: u64 = 128;

pub(crate) type ArgumentBytes = SmallVec<[u8; 96]>;

#[derive(Clone)]
pub struct Kernel {
    pub(crate) program: LoadedProgram,
    pub(crate) index: usize,
}

/// A value for each of a kernel's parameters. All start as zero.
#[derive(Clone)]
pub struct Arguments {
    kernel: Kernel,
    /// Laid out as the kernel expects, but with a size where it expects an offset in local memory.
    bytes: ArgumentBytes,
}

impl Arguments {
    /// Sets a parameter to bytes of exactly its size.
    pub fn set(&mut self, index: usize, value: &[u8]) {
        let param = self.kernel.info().params[index];
        self.bytes[param.offset as usize..][..param.size as usize].copy_from_slice(value);
    }

    /// Sets a parameter that points to local memory to a block of this size.
    pub fn set_local(&mut self, index: usize, size: u64) {
        self.set(index, &size.to_ne_bytes());
    }

    /// The bytes of local memory that the arguments ask for, without padding.
    pub fn local_size(&self) -> u64 {
        self.local_blocks().fold(0, |total, (_, size)| total.saturating_add(size))
    }

    /// The place of each local parameter among the bytes, and the size of its block.
    pub(crate) fn local_blocks(&self) -> impl Iterator<Item = (usize, u64)> {
        let locals = self.kernel.info().params.iter().filter(|p| p.kind == ParamKind::Local);
        locals.filter_map(|param| {
            let place = param.offset as usize;
            Some((place, u64::from_ne_bytes(*self.bytes[place..].first_chunk()?)))
        })
    }

    /// The bytes as the kernel reads them, with the local blocks placed from `start` on, and the
    /// end of the last block.
    pub(crate) fn lay_out(&self, start: u64) -> Option<(ArgumentBytes, u64)> {
        let (mut bytes, mut end) = (ArgumentBytes::from_slice(&self.bytes), start);
        for (place, size) in self.local_blocks() {
            let offset = end.checked_next_multiple_of(LOCAL_ALIGN)?;
            bytes[place..][..size_of::<u64>()].copy_from_slice(&offset.to_ne_bytes());
            end = offset.checked_add(size)?;
        }
        Some((bytes, end))
    }
}

impl Kernel {
    pub fn program(&self) -> &LoadedProgram {
        &self.program
    }

    pub fn info(&self) -> &KernelInfo {
        &self.program.compiled().kernels()[self.index]
    }

    pub fn arguments(&self) -> Arguments {
        let size = self.info().params.iter().map(|param| param.offset + param.size).max();
        Arguments { kernel: self.clone(), bytes: smallvec![0; size.unwrap_or(0) as usize] }
    }
}

impl LoadedProgram {
    /// The kernel at this index of `compiled().kernels()`.
    pub fn kernel(&self, index: usize) -> Kernel {
        Kernel { program: self.clone(), index }
    }

    pub fn kernel_named(&self, name: &str) -> Option<Kernel> {
        let index = self.compiled().kernels().iter().position(|kernel| kernel.name == name)?;
        Some(self.kernel(index))
    }
}
