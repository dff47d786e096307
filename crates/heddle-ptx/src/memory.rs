//! Loads, stores, atomics and fences. All state spaces share one range of addresses.

use crate::Result;
use crate::emitter::{Emitter, Value};
use crate::parse::{Instruction, Operand};
use crate::types::{Kind, Type};

const SPACES: &[&str] = &["global", "shared", "shared::cta", "local", "const"];
const SCOPES: &[&str] = &["cta", "gpu", "sys"];

fn is_cache_hint(modifier: &str) -> bool {
    // The last takes one more operand.
    let is_level = modifier.starts_with("L1") || modifier.starts_with("L2");
    ["ca", "cg", "cs", "lu", "wb", "wt", "nc", "weak"].contains(&modifier)
        || is_level && modifier != "L2::cache_hint"
}

/// PTX keeps an address of shared memory in 32 bits. Those are the low bits of the real address,
/// and any shared variable is near enough to supply the rest.
fn shared_pointer(e: &mut Emitter, low_bits: &Value) -> Value {
    e.global("@__heddle_shared_anchor = linkonce_odr addrspace(3) global i8 undef");
    let anchor = e.value(Type::U64, "ptrtoint ptr addrspace(3) @__heddle_shared_anchor to i64");
    let anchor_bits = e.reinterpret(&anchor, Type::U32);
    let distance = e.binary("sub", low_bits, &anchor_bits);
    let distance = e.cast("sext", &distance, Type::U64);
    let address = e.binary("add", &anchor, &distance);
    e.reinterpret(&address, Type::POINTER)
}

fn take_pointer(e: &mut Emitter, i: &mut Instruction, name: &str) -> Result<Value> {
    if i.take_any(SPACES).is_some_and(|space| space.starts_with("shared")) {
        let low_bits = e.read_register(name, Type::U32)?;
        return Ok(shared_pointer(e, &low_bits));
    }
    e.read_register(name, Type::POINTER)
}

fn moved(e: &mut Emitter, pointer: &Value, bytes: i64) -> Value {
    e.value(Type::POINTER, format_args!("getelementptr i8, {pointer}, i64 {bytes}"))
}

fn take_address(e: &mut Emitter, i: &mut Instruction, operand: &Operand) -> Result<Value> {
    let Operand::Address(base, offset) = operand else { return Err(i.misfit()) };
    let pointer = take_pointer(e, i, base)?;
    Ok(moved(e, &pointer, *offset))
}

/// Takes the memory order, and gives LLVM's name for it.
fn take_order(i: &mut Instruction, allowed: &[&'static str]) -> Option<&'static str> {
    i.take_any(SCOPES);
    if i.take("relaxed") { Some("monotonic") } else { i.take_any(allowed) }
}

pub fn convert_address(e: &mut Emitter, i: &mut Instruction) -> Result {
    i.take_type(|ty| ty == Type::U64)?;
    let [d, Operand::Name(name)] = i.operands()? else { return Err(i.misfit()) };
    if i.take("to") {
        i.take_one(SPACES)?;
    }
    let pointer = take_pointer(e, i, &name)?;
    e.write(&d, &pointer)
}

pub fn access(e: &mut Emitter, i: &mut Instruction) -> Result {
    let (ty, [first, second]) = (i.take_type(|ty| ty != Type::PRED)?, i.operands()?);
    let stores = i.opcode() == "st";
    let (address, data) = if stores { (first, second) } else { (second, first) };
    let parts = match (i.take_any(&["v2", "v4"]), data) {
        (Some(count), Operand::Vector(names)) if count == format!("v{}", names.len()) => {
            names.into_iter().map(Operand::Name).collect()
        }
        (None, Operand::Vector(names)) if names.len() == 1 => vec![Operand::Name(names.concat())],
        (None, data) => vec![data],
        _ => return Err(i.misfit()),
    };
    i.drop_if(is_cache_hint);
    let order = take_order(i, if stores { &["release"] } else { &["acquire"] });
    let volatile = if i.take_any(&["volatile", "cv"]).is_some() { "volatile" } else { "" };
    let (atomic, order, size) = (order.map_or("", |_| "atomic"), order.unwrap_or(""), ty.bits / 8);

    let start = take_address(e, i, &address)?;
    for (part, index) in parts.iter().zip(0..) {
        let place = format!("{} {order}, align {size}", moved(e, &start, index * i64::from(size)));
        if stores {
            let value = e.read(part, ty)?;
            e.line(format_args!("store {atomic} {volatile} {value}, {place}"));
        } else {
            let value = e.value(ty, format_args!("load {atomic} {volatile} {ty}, {place}"));
            e.write(part, &value)?;
        }
    }
    Ok(())
}

pub fn atomic(e: &mut Emitter, i: &mut Instruction) -> Result {
    const OPERATIONS: &[&str] =
        &["add", "and", "or", "xor", "min", "max", "inc", "dec", "exch", "cas"];
    let operation = i.take_one(OPERATIONS)?;
    let ty = i.take_type(|ty| ty.bits >= 32 && (!ty.is_float() || operation == "add"))?;
    let order = take_order(i, &["acquire", "release", "acq_rel"]).unwrap_or("monotonic");
    let count = if operation == "cas" { 2 } else { 1 };
    let (d, address, sources) = if i.opcode() == "red" {
        let (address, sources) = i.split(count)?;
        (Operand::Name("_".into()), address, sources)
    } else {
        let (d, mut sources) = i.split(count + 1)?;
        (d, sources.remove(0), sources)
    };
    let (pointer, values) = (take_address(e, i, &address)?, e.read_all(&sources, ty)?);

    let old = if let [expected, new] = &values[..] {
        let failed = if order.starts_with("acq") { "acquire" } else { "monotonic" };
        let pair =
            e.value(ty, format_args!("cmpxchg {pointer}, {expected}, {new} {order} {failed}"));
        e.value(ty, format_args!("extractvalue {{ {ty}, i1 }} {}, 0", pair.name))
    } else {
        let operation = match (operation, ty.kind) {
            ("add", Kind::Float) => "fadd",
            ("min", Kind::Unsigned) => "umin",
            ("max", Kind::Unsigned) => "umax",
            ("inc", _) => "uinc_wrap",
            ("dec", _) => "udec_wrap",
            ("exch", _) => "xchg",
            _ => operation,
        };
        e.value(ty, format_args!("atomicrmw {operation} {pointer}, {} {order}", values[0]))
    };
    e.write(&d, &old)
}

/// Fences, and the hints that need no code.
pub fn order(e: &mut Emitter, i: &mut Instruction) -> Result {
    if !["membar", "fence"].contains(&&i.opcode()[..]) {
        i.drop_if(|modifier| {
            is_cache_hint(modifier) || SPACES.contains(&modifier) || modifier == "u32"
        });
        return i.operands::<1>().map(drop);
    }
    i.take_any(&["sc", "acq_rel", "acquire", "release"]);
    let scope = if i.take_one(&["cta", "gl", "gpu", "sys"])? == "cta" { "cta" } else { "sys" };
    i.operands::<0>().map(|_| e.perform(&format!("llvm.nvvm.membar.{scope}"), &[]))
}
