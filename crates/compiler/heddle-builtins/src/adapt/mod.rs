//! Adapters: the functions that a program's calls of OpenCL built-ins resolve to.
//!
//! Most spread a scalar function of the library over the lanes of a vector. Those that only move
//! data are written here in full, so that a pointer keeps its address space.

mod atomic;
mod convert;
mod copy;
mod image;
mod lanewise;
mod memory;
mod shuffle;
mod space;

use crate::library::Bundle;
use crate::signature::Signature;
use crate::writer::{Value, Writer};

/// Defines `symbol`, if it is a built-in.
pub fn define(bundle: &mut Bundle, symbol: &str) -> Option<()> {
    let Signature { name, params } = space::signature(symbol).or(Signature::demangle(symbol))?;
    Writer::define(bundle, ("linkonce_odr spir_func", symbol), &params, |w, args| {
        body(w, name, args)
    })
}

fn body(w: &mut Writer, name: &str, args: &[Value]) -> Option<Value> {
    if let Some(rest) = name.strip_prefix("convert_") {
        return convert::convert(w, rest, args);
    }
    if let Some(rest) = name.strip_prefix("vload") {
        return memory::load(w, rest, args);
    }
    if let Some(rest) = name.strip_prefix("vstore") {
        return memory::store(w, rest, args);
    }
    if let Some(rest) = name.strip_prefix("read_image") {
        return image::read(w, rest, args);
    }
    if let Some(rest) = name.strip_prefix("get_image_") {
        return image::query(w, rest, args);
    }
    let atomic = name.strip_prefix("atomic_").or(name.strip_prefix("atom_"));
    if let Some(rest) = atomic.filter(|rest| *rest != "work_item_fence") {
        return atomic::atomic(w, rest, args);
    }
    match name {
        "any" => shuffle::fold_signs(w, "or", args),
        "all" => shuffle::fold_signs(w, "and", args),
        "shuffle" | "shuffle2" => shuffle::shuffle(w, args),
        "async_work_group_copy" | "async_work_group_strided_copy" => copy::start(w, args),
        "wait_group_events" => copy::wait(w),
        "prefetch" => memory::prefetch(w, args),
        "__to_global" | "__to_local" | "__to_private" => space::narrow(w, name, args),
        "write_imagef" | "write_imageh" | "write_imagei" | "write_imageui" => image::write(w, args),
        "get_fence" => space::fence_flags(w, args),
        _ => lanewise::call(w, name, args),
    }
}
