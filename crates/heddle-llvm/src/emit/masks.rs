//! Carries masks between blocks as integer lanes, on CPUs without mask registers.
//!
//! Comparisons give, and blends take, lanes of 32 bits. LLVM would pack them into narrower lanes
//! at the end of each block and unpack them in the next. This runs after `instcombine`, which
//! would undo it.

use llvm_sys::LLVMIntPredicate::LLVMIntSLT;
use rustc_hash::FxHashMap;

use crate::raw::{Builder, ModuleRef, Opcode, Type, Value};

pub fn widen(module: ModuleRef, vector_bits: u32) {
    for function in module.definitions() {
        Widener { b: Builder::new(module), vector_bits, wide: FxHashMap::default() }.run(function);
    }
}

struct Widener {
    b: Builder,
    vector_bits: u32,
    wide: FxHashMap<Value, Value>,
}

impl Widener {
    fn run(&mut self, function: Value) {
        let bit = self.b.context.int(1);
        let is_mask = |value: &Value| value.ty().is_vector() && value.ty().scalar() == bit;
        let masks: Vec<Value> = function.instructions().filter(is_mask).collect();
        let phis: Vec<Value> =
            masks.iter().copied().filter(|mask| mask.is(Opcode::LLVMPHI)).collect();
        for &phi in &phis {
            self.b.insert_before(phi);
            self.wide.insert(phi, self.b.phi(self.wide_type(phi)));
        }
        for &phi in &phis {
            for (from, mask) in phi.incoming() {
                let wide = self.wide(mask);
                self.wide[&phi].add_incoming(from, wide);
            }
        }
        masks.into_iter().for_each(|mask| self.narrow_where_used(mask));
        for phi in phis {
            phi.replace_uses_with(phi.ty().poison());
            phi.erase();
        }
    }

    /// As wide as fills a register, so that a gang of doubles or of bytes needs no conversion.
    fn wide_type(&self, mask: Value) -> Type {
        let lanes = mask.ty().lanes();
        let bits = (self.vector_bits / lanes.next_power_of_two()).clamp(8, 64);
        self.b.context.int(bits).vector(lanes)
    }

    fn wide(&mut self, mask: Value) -> Value {
        if let Some(&wide) = self.wide.get(&mask) {
            return wide;
        }
        if mask.is_instruction() {
            self.b.insert_before(mask.block().terminator());
        }
        let wide = self.b.resize(mask, self.wide_type(mask), true);
        *self.wide.entry(mask).or_insert(wide)
    }

    fn narrow_where_used(&mut self, mask: Value) {
        let is_far = |user: &Value| {
            !user.is(Opcode::LLVMPHI) && (mask.is(Opcode::LLVMPHI) || user.block() != mask.block())
        };
        for user in mask.users().filter(is_far).collect::<Vec<_>>() {
            let wide = self.wide(mask);
            self.b.insert_before(user);
            let narrow = self.b.compare(LLVMIntSLT, wide, wide.ty().zero());
            for (index, _) in (0..).zip(user.operands()).filter(|&(_, operand)| operand == mask) {
                user.set_operand(index, narrow);
            }
        }
    }
}
