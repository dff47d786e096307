//! The module being written, and the function in it that is being written.

use std::collections::BTreeMap;
use std::fmt::{Display, Write};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::value::Value;
use crate::syntax::{Signature, Storage, Type, Variable};

#[derive(Default)]
pub struct Emitter {
    /// The module's variables.
    pub objects: FxHashMap<String, Object>,
    /// The module's functions, each with LLVM's name for it.
    pub functions: FxHashMap<String, (String, Rc<Signature>)>,
    pub frame: Frame,
    /// What the code needs declared, by name.
    declarations: BTreeMap<String, String>,
}

/// A variable or parameter in memory.
#[derive(Clone)]
pub struct Object {
    /// A generic pointer.
    pub address: Value,
    pub storage: Storage,
    pub bytes: u64,
    pub element_bytes: u32,
    /// Whether its name stands for the handle that it holds, as that of a `.texref` does.
    pub is_reference: bool,
}

/// All that belongs to one function.
#[derive(Default)]
pub struct Frame {
    pub is_kernel: bool,
    /// Whether loads and stores must be made each time, and where they stand.
    pub pins_accesses: bool,
    /// The present instruction's predicate. Writes of registers and branches depend on it.
    pub guard: Option<Value>,
    /// Ends each instruction, and says where in the source it stands.
    pub location: String,
    /// The block that `ret` goes to. An `asm` statement has none.
    pub exit: Option<u32>,
    pub objects: FxHashMap<String, Object>,
    /// The objects whose addresses it has cut to 32 bits.
    pub shortened: Vec<String>,
    /// The number of each label's block.
    pub labels: FxHashMap<String, u32>,
    pub target_lists: FxHashMap<String, Vec<String>>,
    pub prototypes: FxHashMap<String, Rc<Signature>>,
    pub(super) register_numbers: FxHashMap<String, usize>,
    pub(super) registers: Vec<Register>,
    /// The *stretches* of code that the present place is sure to come after, outermost first. Each
    /// starts at a label or with a guarded instruction, and has the number of its first block.
    pub(super) stretches: Vec<u32>,
    /// The number of the block that is being written.
    pub(super) block: u32,
    /// Within a guarded instruction, the registers that it has changed, and their values before.
    pub(super) overwritten: Vec<(usize, Value)>,
    pub(super) stores: Vec<Store>,
    pub(super) slots: String,
    pub(super) body: String,
    count: u32,
}

pub(super) struct Register {
    pub ty: Type,
    /// The type of what its variable keeps.
    pub held: Type,
    /// The variable of the module, if it outlasts an `asm` statement.
    pub lasting: Option<String>,
    /// Its value, and the stretch in which that was written or loaded.
    pub known: Option<(Value, u32)>,
    pub is_loaded: bool,
    /// How often it is written, where a guarded write counts twice.
    pub writes: u32,
}

/// A write of a register, which needs code only if that register is ever loaded.
pub(super) struct Store {
    /// Where in the body it belongs.
    pub at: usize,
    pub register: usize,
    pub value: Value,
}

impl Object {
    pub fn of(variable: &Variable, address: Value) -> Object {
        let &Variable { storage, ty, length, is_reference, .. } = variable;
        let (bytes, element_bytes) = (variable.bytes(), ty.bytes() * length);
        Object { address, storage, bytes, element_bytes, is_reference }
    }
}

impl Frame {
    pub fn note_short_address(&mut self, object: &str) {
        if !self.shortened.iter().any(|known| known == object) {
            self.shortened.push(object.into());
        }
    }
}

impl Emitter {
    pub fn fresh(&mut self) -> u32 {
        self.frame.count += 1;
        self.frame.count
    }

    pub fn line(&mut self, text: impl Display) {
        _ = writeln!(self.frame.body, "  {text}{}", self.frame.location);
    }

    pub fn value(&mut self, ty: Type, text: impl Display) -> Value {
        let name = format!("%v{}", self.fresh());
        self.line(format_args!("{name} = {text}"));
        Value { ty, name }
    }

    /// The address of new bytes on the stack.
    pub fn allocate(&mut self, bytes: u64, align: u64) -> Value {
        let name = format!("%v{}", self.fresh());
        _ = writeln!(self.frame.slots, "  {name} = alloca [{bytes} x i8], align {align}");
        Value { ty: Type::POINTER, name }
    }

    /// The first declaration of a name is the one that counts.
    pub fn declare(&mut self, name: &str, text: impl FnOnce() -> String) {
        if !self.declarations.contains_key(name) {
            self.declarations.insert(name.into(), text());
        }
    }

    pub fn declarations(&self) -> String {
        self.declarations.values().flat_map(|text| [text, "\n"]).collect()
    }

    pub fn object(&self, name: &str) -> Option<&Object> {
        let is_hidden = self.frame.register_numbers.contains_key(name);
        self.frame.objects.get(name).or_else(|| self.objects.get(name)).filter(|_| !is_hidden)
    }

    pub fn is_object(&self, name: &str) -> bool {
        self.object(name).is_some()
    }

    /// The address of an object or a function, unless a register hides its name.
    pub fn address_of(&self, name: &str) -> Option<Value> {
        let function =
            || Some(Value { ty: Type::POINTER, name: self.functions.get(name)?.0.clone() });
        let found = self.object(name).map(|object| object.address.clone()).or_else(function);
        found.filter(|_| !self.frame.register_numbers.contains_key(name))
    }

    /// The address and the size of each object in this space whose address was cut short.
    pub fn short_objects(&self, storage: Storage) -> Vec<(Value, u64)> {
        let all = self.frame.shortened.iter().filter_map(|name| self.object(name));
        all.filter(|it| it.storage == storage).map(|it| (it.address.clone(), it.bytes)).collect()
    }
}
