//! Finds which integers of a function are addresses, and where those come from.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::clean::flow::Numbering;
use crate::clean::ptx::conventions::is_from_ptx;
use crate::clean::ptx::markers::Marker;
use crate::clean::ptx::zeros::share_no_bit;
use crate::raw::Opcode::*;
use crate::raw::{AttributeSite, Value};

pub const SHARED_SPACE: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// Zero or undefined, as a register is before its first write.
    Zero,
    /// Too narrow or too much computed to be an address.
    Number,
    /// 64 bits from outside the function, which may be either.
    Opaque,
    /// Computed from a pointer.
    Address(Origin),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Origin {
    pub memory: Memory,
    /// The pointer that numbers were added to, if it is always the same.
    pub start: Option<Value>,
    /// Whether only the low 32 bits are the address's.
    pub is_short: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Memory {
    Private,
    Shared,
    /// Any other variable of the program.
    Variable,
    /// What the host has passed to the kernel.
    Passed,
    Unknown,
}

/// What is left of an address that was computed in some other way than by adding numbers.
const OBSCURE: Class =
    Class::Address(Origin { memory: Memory::Unknown, start: None, is_short: false });

pub struct Origins {
    classes: FxHashMap<Value, Class>,
    /// The objects whose addresses get out of sight, and so may be part of any number.
    exposed: FxHashSet<(Memory, Option<Value>)>,
    /// Whether a whole 64-bit address in private or shared memory gets out of sight.
    exposes_own_memory: bool,
    /// In PTX, an opaque number that is added to an address is usually an offset within its
    /// object. In other code it may well be the distance to another object.
    is_from_ptx: bool,
}

impl Origins {
    pub fn of(function: Value) -> Origins {
        let numbering = Numbering::new(function);
        let blocks = numbering.graph.order().iter().map(|&block| numbering.blocks[block]);
        let instructions: Vec<Value> = blocks.flat_map(|block| block.instructions()).collect();
        let mut origins = Origins {
            classes: FxHashMap::default(),
            exposed: FxHashSet::default(),
            exposes_own_memory: false,
            is_from_ptx: is_from_ptx(function),
        };
        // The class of a phi only ever rises, so this ends.
        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            for &integer in instructions.iter().filter(|value| value.ty().is_int()) {
                let class = origins.derive(integer);
                is_settled &= origins.classes.insert(integer, class) == Some(class);
            }
        }
        instructions.into_iter().for_each(|user| origins.note_exposed(user));
        origins
    }

    pub fn class(&self, value: Value) -> Class {
        match value.is_instruction() {
            true => self.classes.get(&value).copied().unwrap_or(Class::Zero),
            false => self.derive(value),
        }
    }

    /// Whether the numbers that were added cannot have led into another kind of memory, or
    /// into another object that LLVM can tell from this one.
    pub fn stays_in_its_object(&self, origin: Origin) -> bool {
        if matches!(origin.memory, Memory::Passed | Memory::Unknown) {
            return !self.exposes_own_memory;
        }
        let own = origin.start.map(|start| self.object(start));
        let is_own = |object: Option<Value>| own.is_some() && object == own;
        self.exposed.iter().all(|&(memory, object)| memory != origin.memory || is_own(object))
    }

    /// Of a sum or difference that is an address moved by a number, those two operands.
    pub fn as_moved(&self, value: Value) -> Option<(Value, Value)> {
        let opcode = value.opcode().filter(|it| matches!(it, LLVMAdd | LLVMSub | LLVMOr))?;
        let (a, b) = (value.operand(0), value.operand(1));
        let moves = |address: Value, by: Value| match (self.class(address), self.class(by)) {
            (Class::Opaque | Class::Address(_), Class::Zero | Class::Number) => true,
            (Class::Address(it), Class::Opaque) => self.is_from_ptx && it.memory == Memory::Passed,
            _ => false,
        };
        match opcode {
            LLVMAdd if moves(b, a) => Some((b, a)),
            LLVMOr if !share_no_bit(a, b) => None,
            _ => moves(a, b).then_some((a, b)),
        }
    }

    fn derive(&self, value: Value) -> Class {
        if value.is_zero() || value.is_undefined() {
            return Class::Zero;
        }
        let bits = value.ty().int_bits();
        let from_outside = if bits == 64 { Class::Opaque } else { Class::Number };
        let Some(opcode) = value.opcode() else {
            return if value.is_constant() { Class::Number } else { from_outside };
        };
        if let Some((address, _)) = self.as_moved(value) {
            return self.class(address);
        }
        let integers = || value.operands().filter(|it| it.ty().is_int()).map(|it| self.class(it));
        let is_address = |class: Class| matches!(class, Class::Address(_));
        match opcode {
            LLVMPHI => integers().fold(self.class(value), join),
            LLVMSelect => join(self.class(value.operand(1)), self.class(value.operand(2))),
            LLVMICmp => Class::Number,
            LLVMPtrToInt => resized(Class::Address(self.origin(value.operand(0))), bits),
            LLVMTrunc | LLVMZExt | LLVMSExt => resized(self.class(value.operand(0)), bits),
            LLVMSub if self.is_distance(value) => Class::Number,
            _ if integers().any(is_address) => OBSCURE,
            LLVMMul | LLVMShl | LLVMLShr | LLVMAShr | LLVMUDiv | LLVMSDiv | LLVMURem | LLVMSRem => {
                Class::Number
            }
            LLVMAdd | LLVMSub | LLVMAnd | LLVMOr | LLVMXor | LLVMFreeze => {
                integers().fold(Class::Number, join)
            }
            _ => from_outside,
        }
    }

    /// Whether it is the difference of two addresses with one start.
    fn is_distance(&self, difference: Value) -> bool {
        match [0, 1].map(|index| self.class(difference.operand(index))) {
            [Class::Address(a), Class::Address(b)] => a == b && a.start.is_some(),
            _ => false,
        }
    }

    fn origin(&self, pointer: Value) -> Origin {
        let object = pointer.base();
        let memory = match (Marker::of(object), object.function_of_param()) {
            (Some(marker), _) => match self.class(object.operand(0)) {
                _ if marker == Marker::Shared => Memory::Shared,
                Class::Address(origin) => origin.memory,
                _ if is_passed(object.operand(0)) => Memory::Passed,
                _ => Memory::Unknown,
            },
            _ if object.is(LLVMAlloca) => Memory::Private,
            _ if object.is_variable() && object.ty().address_space() == SHARED_SPACE => {
                Memory::Shared
            }
            _ if object.is_variable() => Memory::Variable,
            _ if is_passed(object) => Memory::Passed,
            _ => Memory::Unknown,
        };
        Origin { memory, start: Some(pointer), is_short: false }
    }

    fn note_exposed(&mut self, user: Value) {
        let is_followed = user.is(LLVMICmp)
            || user.is(LLVMSub) && self.is_distance(user)
            || Marker::of(user).is_some();
        let carried = match self.classes.get(&user) {
            Some(Class::Address(origin)) => Some(origin.memory),
            _ => None,
        };
        for operand in user.operands().filter(|operand| !is_followed && operand.ty().is_int()) {
            if let Class::Address(Origin { memory, start, is_short }) = self.class(operand)
                && matches!(memory, Memory::Private | Memory::Shared | Memory::Variable)
                && carried != Some(memory)
            {
                self.exposed.insert((memory, start.map(|start| self.object(start))));
                self.exposes_own_memory |= memory != Memory::Variable && !is_short;
            }
        }
    }

    /// The object that a pointer is based on, seen through markers too.
    fn object(&self, pointer: Value) -> Value {
        let (mut object, mut seen) = (pointer.base(), FxHashSet::default());
        // Around a loop, a marker may be its own start.
        while Marker::of(object).is_some()
            && seen.insert(object)
            && let Class::Address(Origin { start: Some(start), .. }) = self.class(object.operand(0))
        {
            object = start.base();
        }
        object
    }
}

/// Whether the host gave the kernel this very value, alone or in a struct.
pub fn is_passed(value: Value) -> bool {
    let (param, in_struct) =
        if value.is(LLVMLoad) { (value.operand(0).base(), true) } else { (value, false) };
    let Some(kernel) = param.function_of_param().filter(|it| it.is_kernel()) else { return false };
    let index = kernel.params().iter().position(|&other| other == param);
    index.is_some_and(|at| kernel.has_attribute(AttributeSite::param(at), "byval") == in_struct)
}

fn join(a: Class, b: Class) -> Class {
    use Class::*;
    match (a, b) {
        (Zero, other) | (other, Zero) => other,
        (Address(a), Address(b)) if a.memory == b.memory => Address(Origin {
            memory: a.memory,
            start: a.start.filter(|_| a.start == b.start),
            is_short: a.is_short || b.is_short,
        }),
        (Address(_), _) | (_, Address(_)) => OBSCURE,
        (Number, Number) => Number,
        _ => Opaque,
    }
}

fn resized(class: Class, bits: u32) -> Class {
    match class {
        Class::Address(origin) if origin.memory == Memory::Shared && bits == 32 => {
            Class::Address(Origin { is_short: true, ..origin })
        }
        Class::Address(_) if bits == 64 => class,
        Class::Address(_) => OBSCURE,
        _ => Class::Number,
    }
}
