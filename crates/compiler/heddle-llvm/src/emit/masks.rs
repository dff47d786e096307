//! Computes with masks as integer lanes, on CPUs without mask registers.
//!
//! Comparisons give, and blends take, lanes as wide as the data. LLVM would pack them into narrower
//! lanes for each `and` and at the end of each block, and unpack them again. This runs after
//! `instcombine`, which would undo it, and hides where the lanes came from, since the code
//! generator would undo it too.

use llvm_sys::LLVMIntPredicate::LLVMIntSLT;
use rustc_hash::FxHashMap;

use super::spread_bits::spread_bit;
use crate::raw::Opcode::*;
use crate::raw::{Builder, ModuleRef, Type, Value};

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

fn is_mask(value: Value) -> bool {
    value.ty().is_vector() && value.ty().scalar() == value.context().int(1)
}

/// Whether a mask is made of other masks, and so is replaced by the same in wide lanes.
fn is_logic(mask: Value) -> bool {
    let reorders = || {
        mask.is(LLVMShuffleVector)
            && mask.operand(0).ty() == mask.ty()
            && spread_bit(mask).is_none()
    };
    is_mask(mask)
        && (reorders()
            || matches!(
                mask.opcode(),
                Some(LLVMPHI | LLVMAnd | LLVMOr | LLVMXor | LLVMSelect | LLVMFreeze)
            ))
}

impl Widener {
    fn run(&mut self, function: Value) {
        let masks: Vec<Value> = function.instructions().filter(|&value| is_mask(value)).collect();
        let phis: Vec<Value> = masks.iter().copied().filter(|mask| mask.is(LLVMPHI)).collect();
        // Taken now, so that the uses that this pass adds are not among them.
        let uses: Vec<(Value, Value)> = (masks.iter())
            .flat_map(|&mask| mask.users().map(move |user| (mask, user)))
            .filter(|&(mask, user)| {
                !is_logic(user) && (is_logic(mask) || user.block() != mask.block())
            })
            .collect();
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
        uses.into_iter().for_each(|(mask, user)| self.use_wide(mask, user));
        for replaced in masks.into_iter().filter(|&mask| is_logic(mask)) {
            replaced.replace_uses_with(replaced.ty().poison());
            replaced.erase();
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
        let wide = match mask.is_instruction() {
            true if is_logic(mask) => self.logic(mask),
            true => self.leaf(mask),
            false => self.b.resize(mask, self.wide_type(mask), true),
        };
        *self.wide.entry(mask).or_insert(wide)
    }

    /// Leaves are frozen, so a choice between masks may become plain logic.
    fn logic(&mut self, mask: Value) -> Value {
        let widen = |operand: Value| if is_mask(operand) { self.wide(operand) } else { operand };
        let args: Vec<Value> = mask.operands().map(widen).collect();
        let b = &self.b;
        b.insert_before(mask);
        match (mask.opcode(), &args[..]) {
            (Some(LLVMShuffleVector), &[x, y]) => {
                b.shuffle(x, y, mask.shuffle_mask().map(|lane| lane.unwrap_or(0) as u32))
            }
            (Some(opcode), &[x, y]) => b.binary(opcode, x, y),
            (_, &[test, x, y]) if !test.ty().is_vector() => b.select(test, x, y),
            (_, &[test, x, y]) if y.is_zero() => b.binary(LLVMAnd, test, x),
            (_, &[test, x, y]) if x == x.ty().all_ones() => b.binary(LLVMOr, test, y),
            (_, &[test, x, y]) => {
                let other = b.binary(LLVMAnd, b.binary(LLVMXor, test, test.ty().all_ones()), y);
                b.binary(LLVMOr, b.binary(LLVMAnd, test, x), other)
            }
            _ => args[0],
        }
    }

    fn leaf(&self, mask: Value) -> Value {
        let (b, ty) = (&self.b, self.wide_type(mask));
        let next = mask.later_instructions().find(|&later| later != mask);
        b.insert_before(next.unwrap_or(mask.block().terminator()));
        let wide = match spread_bit(mask) {
            Some(bit) => b.splat(b.resize(b.freeze(bit), ty.scalar(), true), ty.lanes()),
            None => b.freeze(b.resize(mask, ty, true)),
        };
        if ty.lanes() * ty.scalar().int_bits() != self.vector_bits {
            return wide;
        }
        let floats = b.bitcast(wide, b.context.float().vector(self.vector_bits / 32));
        b.bitcast(b.apply("llvm.arithmetic.fence", &[floats]), ty)
    }

    fn use_wide(&mut self, mask: Value, user: Value) {
        if user.operands().all(|operand| operand != mask) {
            return;
        }
        let wide = self.wide(mask);
        let (b, ty) = (&self.b, user.ty());
        b.insert_before(user);
        // The code generator can no longer see that each lane is all ones or none.
        let is_as_wide = ty.is_vector()
            && !ty.scalar().is_pointer()
            && b.module.layout().bits(ty.scalar()) == wide.ty().scalar().int_bits();
        let kept =
            |value: Value| b.bitcast(b.binary(LLVMAnd, wide, b.bitcast(value, wide.ty())), ty);
        match user.opcode() {
            Some(LLVMSExt) => user.replace_uses_with(b.resize(wide, ty, true)),
            Some(LLVMSelect) if is_as_wide && user.operand(2).is_zero() => {
                user.replace_uses_with(kept(b.freeze(user.operand(1))));
            }
            _ => {
                let narrow = b.compare(LLVMIntSLT, wide, wide.ty().zero());
                for (index, _) in (0..).zip(user.operands()).filter(|&(_, it)| it == mask) {
                    user.set_operand(index, narrow);
                }
            }
        }
    }
}
