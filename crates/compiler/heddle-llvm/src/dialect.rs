//! Completes nvcc's dialect where clang's plugin cannot.

use heddle_ir::{PerDimension, Primitive};
use rustc_hash::FxHashMap;

use crate::Module;
use crate::raw::{Builder, Opcode, Value};

/// Each is declared as three `unsigned`s.
const INDICES: [(&str, PerDimension); 4] = [
    ("threadIdx", PerDimension::LocalId),
    ("blockIdx", PerDimension::GroupId),
    ("blockDim", PerDimension::LocalSize),
    ("gridDim", PerDimension::GroupCount),
];
const SHARED_SPACE: u32 = 3;

impl Module<'_> {
    /// Turns the uses of `threadIdx` and its kin into calls of primitives.
    pub fn read_built_in_indices(&mut self) {
        for (name, query) in INDICES {
            let Some(variable) = self.raw.variable(name) else { continue };
            let builder = Builder::new(self.raw);
            Index { builder, query, copies: FxHashMap::default() }.replace(variable, 0);
        }
    }

    /// clang asks PTX for the handle of a texture or surface reference. Here the variable holds it.
    pub fn load_handles_of_references(&mut self) {
        let asks = |function: &Value| function.name().starts_with("llvm.nvvm.texsurf.handle");
        let builder = Builder::new(self.raw);
        for call in Vec::from_iter(self.raw.functions().filter(asks).flat_map(Value::calls)) {
            builder.insert_before(call);
            call.replace_uses_with(builder.load(call.ty(), call.operand(0)));
            call.erase();
        }
    }

    /// Calls of host functions go to one that stops the kernel, but still have their own types.
    pub fn retype_calls_of_host(&mut self) {
        let Some(stand_in) = self.raw.function("__heddle_other_side") else { return };
        let builder = Builder::new(self.raw);
        for call in stand_in.calls() {
            builder.insert_before(call);
            builder.call(stand_in, &[]);
            if !call.ty().is_void() {
                call.replace_uses_with(call.ty().poison());
            }
            call.erase();
        }
    }

    /// A cast of a float to 8 or 16 bits saturates at 32 bits, and keeps the low ones.
    pub fn cast_floats_through_words(&mut self) {
        let builder = Builder::new(self.raw);
        for name in ["llvm.fptosi.sat", "llvm.fptoui.sat"] {
            let casts = self.raw.functions().filter(|function| function.name().starts_with(name));
            let is_narrow = |cast: &Value| cast.ty().is_int() && cast.ty().int_bits() < 32;
            for cast in Vec::from_iter(casts.flat_map(Value::calls).filter(is_narrow)) {
                let (number, word) = (cast.operand(0), builder.context.int(32));
                builder.insert_before(cast);
                let whole = builder.intrinsic(name, &[word, number.ty()], &[number]);
                cast.replace_uses_with(builder.resize(whole, cast.ty(), false));
                cast.erase();
            }
        }
    }

    /// In a whole program, only an `extern __shared__` array without a size is the launch's dynamic
    /// memory. Any other such declaration is a definition.
    pub fn define_sized_shared_variables(&mut self) {
        for variable in self.raw.variables().filter(|variable| variable.is_declaration()) {
            let ty = variable.value_type();
            let has_size = ty.is_sized() && self.raw.layout().size(ty) > 0;
            if has_size && variable.ty().address_space() == SHARED_SPACE {
                variable.set_initializer(ty.poison());
            }
        }
    }
}

struct Index {
    builder: Builder,
    query: PerDimension,
    /// The thread's own copy, in each function that needs an address.
    copies: FxHashMap<Value, Value>,
}

impl Index {
    /// `address` is a constant that points `offset` bytes into the variable.
    fn replace(&mut self, address: Value, offset: u64) {
        let mut users: Vec<Value> = address.users().collect();
        users.dedup();
        for user in users {
            if user.is_instruction() {
                self.replace_in(user, address, offset);
            } else if user.is(Opcode::LLVMAddrSpaceCast) {
                self.replace(user, offset);
            } else if user.is(Opcode::LLVMGetElementPtr) {
                let (_, step) = self.builder.module.layout().decompose(user);
                self.replace(user, offset.wrapping_add_signed(step));
            }
        }
    }

    fn replace_in(&mut self, user: Value, address: Value, offset: u64) {
        let word = self.builder.context.int(32);
        if user.is(Opcode::LLVMLoad) && user.ty() == word && [0, 4, 8].contains(&offset) {
            self.builder.insert_before(user);
            user.replace_uses_with(self.coordinate(offset / 4));
            return user.erase();
        }
        let own = self.address_of_copy(user.block().function(), offset);
        for (position, operand) in (0..).zip(user.operands()) {
            if operand == address {
                user.set_operand(position, own);
            }
        }
    }

    fn address_of_copy(&mut self, function: Value, offset: u64) -> Value {
        let copy = self.copies.get(&function).copied().unwrap_or_else(|| self.copy(function));
        self.copies.insert(function, copy);
        self.builder.insert_before(copy.later_instructions().next().expect("a block has an end"));
        self.at(copy, offset)
    }

    fn copy(&self, function: Value) -> Value {
        let builder = &self.builder;
        builder.insert_before(function.instructions().next().expect("the function has a use"));
        let copy = builder.alloca(builder.context.int(32).array(3));
        // The address may be returned. Inlining ends the life only of what has no such mark.
        builder.apply("llvm.lifetime.start", &[copy]);
        for axis in 0..3 {
            builder.store(self.coordinate(axis), self.at(copy, 4 * axis));
        }
        copy
    }

    fn at(&self, copy: Value, offset: u64) -> Value {
        let context = self.builder.context;
        self.builder.offset(context.int(8), copy, context.int(64).int(offset))
    }

    fn coordinate(&self, axis: u64) -> Value {
        let (word, wide) = (self.builder.context.int(32), self.builder.context.int(64));
        let primitive = Primitive::PerDimension(self.query).symbol();
        let value = self.builder.call_named(&primitive, wide, &[word.int(axis)]);
        self.builder.resize(value, word, false)
    }
}
