//! Heddle's intermediate representation: SSA with block parameters and typed handles.
//!
//! One IR serves both ends of the compiler. A *work-item function* is scalar and may ask for ids,
//! wait at barriers and use warp operations. A *group function* has none of those, and uses
//! vectors instead.

#![forbid(unsafe_code)]

pub mod abi;
mod builder;
mod fold;
mod function;
pub mod graph;
mod handles;
pub mod image;
mod language;
mod module;
mod note;
mod op;
mod primitive;
mod product;
mod range;
mod symbol;
mod text;
mod types;
mod verify;

pub use builder::Builder;
pub use cranelift_entity::{EntityRef, EntitySet, PrimaryMap, SecondaryMap};
pub use function::{Args, BlockData, Edge, Flags, Function, Inst, Location, SlotData, Terminator};
pub use handles::{Block, FuncId, Global, Slot, SourceFile, Value, Var};
pub use language::Language;
pub use module::{GlobalData, Kernel, KernelParam, Module, ParamKind, Relocation};
pub use note::Note;
pub use op::{
    Access, Arrival, AtomicOp, BinaryOp, CastOp, FloatCmp, IntCmp, Meeting, Op, Ordering, Query,
    Space, TernaryOp, UnaryOp, WarpOp,
};
pub use primitive::{HostFunction, PerDimension, Primitive, REGISTER_PREFIX};
pub use product::{Factor, PlaceBit, Product};
pub use range::Range;
pub use symbol::source_name;
pub use text::ParseError;
pub use types::{Scalar, Signature, Type};
pub use verify::{VerifyError, verify, verify_function};
