//! The functions that ask where a generic pointer points.

use crate::signature::{Signature, Type};
use crate::writer::{Value, Writer};

// The numbers that SPIR gives the address spaces.
const PRIVATE: u32 = 0;
const GLOBAL: u32 = 1;
pub const LOCAL: u32 = 3;
const GENERIC: u32 = 4;

const IS_LOCAL: &str = "declare i1 @__heddle_is_local(ptr addrspace(4)) nounwind memory(none)";
const IS_PRIVATE: &str = "declare i1 @__heddle_is_private(ptr addrspace(4)) nounwind memory(none)";

/// clang gives the three casts plain names.
pub fn signature(symbol: &str) -> Option<Signature<'_>> {
    matches!(symbol, "__to_global" | "__to_local" | "__to_private")
        .then(|| Signature { name: symbol, params: vec![Type::VOID.pointer_in(GENERIC)] })
}

/// The pointer in the named space, or null if it points elsewhere.
pub fn narrow(w: &mut Writer, name: &str, args: &[Value]) -> Option<Value> {
    let (space, fits) = match name {
        "__to_local" => (LOCAL, w.call_declared(IS_LOCAL, args)?),
        "__to_private" => (PRIVATE, w.call_declared(IS_PRIVATE, args)?),
        _ => {
            let (local, private) =
                (w.call_declared(IS_LOCAL, args)?, w.call_declared(IS_PRIVATE, args)?);
            let elsewhere = w.value(Type::BOOL, format_args!("or {local}, {}", private.name));
            (GLOBAL, w.value(Type::BOOL, format_args!("xor {elsewhere}, true")))
        }
    };
    let ty = Type::VOID.pointer_in(space);
    let cast = w.cast("addrspacecast", args.first()?, ty);
    Some(w.value(ty, format_args!("select {fits}, {cast}, {ty} null")))
}

/// `CLK_LOCAL_MEM_FENCE` or `CLK_GLOBAL_MEM_FENCE`.
pub fn fence_flags(w: &mut Writer, args: &[Value]) -> Option<Value> {
    let local = w.call_declared(IS_LOCAL, args)?;
    Some(w.value(Type::INT, format_args!("select {local}, i32 1, i32 2")))
}
