//! Repeats the computation of an address with pointers, beside the one with integers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::origins::{Class, Origin, Origins, is_passed};
use crate::clean::ptx::markers::Marker;
use crate::raw::Opcode::*;
use crate::raw::{Builder, Type, Value};

const GLOBAL_SPACE: u32 = 1;
/// The constants that may lie between an index and an access. With the distance that a marker
/// allows, they stay within the margin that `abi::SMALL_OBJECT_BYTES` leaves.
const NEAR: u64 = 1 << 22;

/// What is made of an address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Aspect {
    Whole,
    /// Of one in shared memory, the pointer that it starts from, and the 32 bits that are added.
    Start,
    Distance,
}

pub struct Rebuilder<'a> {
    b: &'a Builder,
    origins: &'a Origins,
    function: Value,
    made: FxHashMap<(Value, Aspect), Value>,
    /// The sums that are in bounds for all their uses, since an access follows in their own block.
    in_bounds: FxHashSet<Value>,
}

impl<'a> Rebuilder<'a> {
    pub fn new(b: &'a Builder, origins: &'a Origins, function: Value, users: &[Value]) -> Self {
        let (made, in_bounds) = Default::default();
        let mut rebuilder = Rebuilder { b, origins, function, made, in_bounds };
        for user in users.iter().filter(|&&user| Marker::of(user) == Some(Marker::Accessed)) {
            if let Some((sum, _)) = rebuilder.lone_index(user.operand(0))
                && sum.is_instruction()
                && sum.block() == user.block()
            {
                rebuilder.in_bounds.insert(sum);
            }
        }
        rebuilder
    }

    /// The pointer for a 64-bit address.
    pub fn pointer(&mut self, address: Value) -> Value {
        self.aspect(address, Aspect::Whole)
    }

    /// The same where `user` accesses memory near it.
    pub fn accessed_pointer(&mut self, address: Value, user: Value) -> Value {
        let found = self.lone_index(address).filter(|(sum, _)| !self.in_bounds.contains(sum));
        let Some((sum, constant)) = found else { return self.pointer(address) };
        let (start, by) = self.origins.as_moved(sum).expect("it has an index");
        let (start, (index, scale)) = (self.pointer(start), scaled(by));
        self.b.insert_before(user);
        // A type of its own keeps LLVM from merging it with the same offset for other uses.
        let near = self.b.offset_in_bounds(self.bytes(scale).array(1), start, index);
        self.b.offset(self.bytes(1), near, index.ty().int(constant as u64))
    }

    /// An address as a start plus one extended index, and a small constant. An access there shows
    /// that sum to be in bounds. Of several indices, each may stray.
    fn lone_index(&self, mut address: Value) -> Option<(Value, i64)> {
        let mut constant = 0i64;
        loop {
            let (inner, by) = self.origins.as_moved(address).filter(|_| !address.is(LLVMSub))?;
            let Some(bytes) = by.as_signed() else {
                let is_extended = matches!(scaled(by).0.opcode(), Some(LLVMSExt | LLVMZExt));
                let fits = is_extended && constant.unsigned_abs() < NEAR && self.is_start(inner);
                return fits.then_some((address, constant));
            };
            (address, constant) = (inner, constant.wrapping_add(bytes));
        }
    }

    /// The pointer for the low bits of an address in shared memory, where no distance is large.
    pub fn shared_pointer(&mut self, address: Value, user: Value) -> Value {
        let [start, distance] =
            [Aspect::Start, Aspect::Distance].map(|it| self.aspect(address, it));
        self.b.insert_before(user);
        moved_in_shared_memory(self.b, start, distance)
    }

    /// Whether it is a pointer as the program got it, with nothing added.
    fn is_start(&self, address: Value) -> bool {
        if !address.is(LLVMPtrToInt) {
            return address.is(LLVMLoad) || is_passed(address);
        }
        let pointer = address.operand(0);
        Marker::of(pointer).is_none() || self.is_start(pointer.operand(0))
    }

    fn bytes(&self, count: u64) -> Type {
        let byte = self.b.context.int(8);
        if count == 1 { byte } else { byte.array(count) }
    }

    fn aspect(&mut self, address: Value, aspect: Aspect) -> Value {
        if let Some(&made) = self.made.get(&(address, aspect)) {
            return made;
        }
        let context = self.b.context;
        let ty = if aspect == Aspect::Distance { context.int(32) } else { context.pointer() };
        let made = match (self.origins.class(address), aspect) {
            _ if address.is_zero() || address.is_undefined() => ty.zero(),
            // A computed start must be followed: it may be from an earlier trip, or another branch.
            (Class::Address(Origin { start: Some(start), .. }), Aspect::Start)
                if !start.is_instruction() =>
            {
                self.generic(start)
            }
            (Class::Number, Aspect::Whole) => self.leaf(address),
            (Class::Address(origin), Aspect::Whole) if origin.is_short => self.leaf(address),
            _ => self.follow(address, aspect, ty),
        };
        self.made.insert((address, aspect), made);
        made
    }

    fn follow(&mut self, address: Value, aspect: Aspect, ty: Type) -> Value {
        if let Some((from, by)) = self.origins.as_moved(address) {
            let from = self.aspect(from, aspect);
            return self.moved(address, aspect, from, by);
        }
        match (address.opcode(), aspect) {
            (Some(LLVMPHI), _) => {
                self.b.insert_before(address);
                let phi = self.b.phi(ty);
                self.made.insert((address, aspect), phi);
                for (block, incoming) in address.incoming() {
                    phi.add_incoming(block, self.aspect(incoming, aspect));
                }
                phi
            }
            (Some(LLVMSelect), _) => {
                let [yes, no] = [1, 2].map(|index| self.aspect(address.operand(index), aspect));
                self.b.insert_before(address);
                self.b.select(address.operand(0), yes, no)
            }
            (Some(LLVMPtrToInt), Aspect::Whole | Aspect::Start) => self.generic(address.operand(0)),
            (_, Aspect::Whole) => self.leaf(address),
            (Some(LLVMTrunc | LLVMZExt | LLVMSExt), _) => self.aspect(address.operand(0), aspect),
            // What is left is the distance of a start from itself, or lies in unreachable code.
            _ => ty.zero(),
        }
    }

    fn moved(&mut self, address: Value, aspect: Aspect, from: Value, by: Value) -> Value {
        let (b, subtracts) = (self.b, address.is(LLVMSub));
        self.insert_after(address);
        match aspect {
            Aspect::Start => from,
            Aspect::Distance => {
                let by = b.resize(by, from.ty(), false);
                b.binary(if subtracts { LLVMSub } else { LLVMAdd }, from, by)
            }
            Aspect::Whole => {
                let (index, scale) = scaled(by);
                let index =
                    if subtracts { b.binary(LLVMSub, index.ty().zero(), index) } else { index };
                match self.in_bounds.contains(&address) {
                    true => b.offset_in_bounds(self.bytes(scale), from, index),
                    false => b.offset(self.bytes(scale), from, index),
                }
            }
        }
    }

    fn generic(&self, pointer: Value) -> Value {
        self.insert_after(pointer);
        self.b.pointer_cast(pointer, self.b.context.pointer())
    }

    /// The host can only pass addresses of global memory.
    fn leaf(&self, address: Value) -> Value {
        self.insert_after(address);
        let space = if is_passed(address) { GLOBAL_SPACE } else { 0 };
        let pointer = self.b.cast(LLVMIntToPtr, address, self.b.context.pointer_in(space));
        self.b.pointer_cast(pointer, self.b.context.pointer())
    }

    fn insert_after(&self, value: Value) {
        let is_place = |instruction: &Value| !instruction.is(LLVMPHI);
        let next = match value.is_instruction() {
            true => value.later_instructions().find(is_place),
            false if value.is_constant() => return,
            false => self.function.instructions().next(),
        };
        self.b.insert_before(next.expect("a block has an end"));
    }
}

pub fn moved_in_shared_memory(b: &Builder, start: Value, distance: Value) -> Value {
    b.offset_in_bounds(b.context.int(8), start, b.resize(distance, b.context.int(64), true))
}

/// A number of bytes as an index and the size of its steps.
fn scaled(bytes: Value) -> (Value, u64) {
    let constant = || bytes.operand(1).as_int();
    let scale = match bytes.opcode() {
        Some(LLVMMul) => constant().filter(|factor| (1..1 << 24).contains(factor)),
        Some(LLVMShl) => constant().filter(|&by| by < 24).map(|by| 1 << by),
        _ => None,
    };
    scale.map_or((bytes, 1), |scale| (bytes.operand(0), scale))
}
