//! The text form of the IR, written by `Display` and read by `FromStr`.
//!
//! ```
//! let module: heddle_ir::Module = r#"
//!     file0 = "clear.cl"
//!     global @tile local size 64 align 4
//!     kernel @clear(scalar 0 8, scalar 8 4) warp 16
//!
//!     function @clear(out: ptr noalias, n: i32) {
//!     entry:
//!         id: i64 = global_id.0  at 0:2:11    ; file, line and column
//!         i: i32 = trunc id
//!         inside: i1 = icmp.slt i, n
//!         branch inside, write(0.0:f32), done
//!     write(x: f32):
//!         p: ptr = offset.4 inbounds out, id
//!         store.global.4 p, x                 ; space and alignment
//!         jump done
//!     done:
//!         return
//!     }
//! "#
//! .parse()?;
//! assert!(module.to_string().contains("v4: i1 = icmp.slt v3, v1"));
//! # Ok::<(), heddle_ir::ParseError>(())
//! ```
//!
//! An instruction is a mnemonic with its immediates after dots, then flags, then operands. A
//! constant stands where it is used, with its type unless the instruction implies it. Printing
//! numbers values and blocks in reverse postorder and leaves garbage out; `{:#}` also leaves out
//! locations.

mod lexer;
mod mnemonic;
mod parse;
mod parse_body;
mod print;
mod spelling;
mod symbols;

pub use lexer::ParseError;
pub(crate) use print::Printer;

use crate::{Op, Type, WarpOp};

/// The type that a constant has as this operand of an instruction, unless it states another.
fn implied_type(op: &Op, result: Type, operand: usize) -> Option<Type> {
    match (op, operand) {
        (Op::Unary(_) | Op::Binary(_) | Op::Ternary(_) | Op::Math(_), _) => Some(result),
        (Op::Select | Op::Atomic(..) | Op::CompareExchange(_), 1..) => Some(result),
        (Op::Offset(_), 1) | (Op::MemCopy | Op::MemFill, 2) => Some(Type::I64),
        (Op::Warp(WarpOp::Product(..), _), 1..) => Some(result),
        (Op::Warp(..), 0 | 2) | (Op::Extract, 1) => Some(Type::I32),
        (Op::Image(op), _) => op.signature().params.get(operand).copied(),
        _ => None,
    }
}
