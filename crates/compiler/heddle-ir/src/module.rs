//! A program: its functions, its variables and its kernels.

use cranelift_entity::PrimaryMap;
use serde::{Deserialize, Serialize};

use crate::{FuncId, Function, Global, Language, SourceFile, Space};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Module {
    pub functions: PrimaryMap<FuncId, Function>,
    pub globals: PrimaryMap<Global, GlobalData>,
    pub kernels: Vec<Kernel>,
    /// The path of each file that a location names.
    pub files: PrimaryMap<SourceFile, String>,
}

impl Module {
    pub fn kernel(&self, name: &str) -> Option<&Kernel> {
        self.kernels.iter().find(|kernel| self.functions[kernel.function].name == name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GlobalData {
    pub name: String,
    /// `Local` variables exist once per group, the others once per loaded program. A `Local`
    /// variable of size zero names the launch's dynamic local memory.
    pub space: Space,
    pub size: u64,
    pub align: u32,
    /// The first bytes of the initial value; the rest are zero.
    pub bytes: Vec<u8>,
    pub relocations: Vec<Relocation>,
}

/// A pointer within an initial value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Relocation {
    pub offset: u64,
    pub target: Global,
    pub addend: i64,
}

/// A function that can be launched. No function calls it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kernel {
    pub function: FuncId,
    /// One for each parameter of the function.
    pub params: Vec<KernelParam>,
    /// A power of two, at most 32.
    pub warp_size: u32,
    pub language: Language,
}

/// Where a parameter lies in the block of argument bytes that a launch passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KernelParam {
    pub kind: ParamKind,
    pub offset: u32,
    pub size: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ParamKind {
    /// A number or a pointer: the function receives the value.
    Scalar,
    /// A struct or a short vector: the function receives its address, and does not write there.
    Bytes,
    /// A `u64` offset into the launch's dynamic local memory: the function receives the address.
    Local,
}
