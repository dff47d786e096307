//! Emits the operations that move values between lanes.

use heddle_ir::{BinaryOp, Flags};
use llvm_sys::LLVMIntPredicate::LLVMIntNE;

use super::body::Body;
use crate::pairs;
use crate::raw::Opcode::*;
use crate::raw::Value;
use crate::target::Permutes;

impl Body<'_> {
    fn index(&self, lane: u32) -> Value {
        self.b.context.int(32).int(lane.into())
    }

    /// LLVM, unlike Heddle, has vectors of one lane.
    pub fn as_vector(&self, a: Value) -> Value {
        if a.ty().is_vector() {
            a
        } else {
            self.b.insert(a.ty().vector(1).poison(), a, self.index(0))
        }
    }

    /// Leaves a vector as it is.
    pub fn splat(&self, a: Value, lanes: u32) -> Value {
        if a.ty().is_vector() || lanes == 1 { a } else { self.b.splat(a, lanes) }
    }

    pub fn extract(&self, vector: Value, lane: Value) -> Value {
        let count = vector.ty().lanes().into();
        match vector.ty().is_vector() {
            true => self.b.extract(vector, self.b.binary_imm(LLVMURem, lane, count)),
            false => vector,
        }
    }

    pub fn shuffle(&self, a: Value, b: Value, lanes: &[u32]) -> Value {
        let chosen = self.b.shuffle(self.as_vector(a), self.as_vector(b), lanes.iter().copied());
        if lanes.len() == 1 { self.b.extract(chosen, self.index(0)) } else { chosen }
    }

    /// `count` lanes from `start` on. Those past the end repeat the first ones.
    pub fn slice(&self, a: Value, start: u32, count: u32) -> Value {
        let lanes = a.ty().lanes();
        if start == 0 && count == lanes {
            return a;
        }
        self.shuffle(a, a, &(start..start + count).map(|lane| lane % lanes).collect::<Vec<_>>())
    }

    /// Applies an operation that takes vectors of `width` lanes to vectors of any length.
    pub fn in_pieces(&self, args: &[Value], width: u32, op: impl Fn(&[Value]) -> Value) -> Value {
        let lanes = args[0].ty().lanes();
        let piece =
            |start| op(&args.iter().map(|&a| self.slice(a, start, width)).collect::<Vec<_>>());
        let mut pieces: Vec<Value> = (0..lanes).step_by(width as usize).map(piece).collect();
        while pieces.len() > 1 {
            let both: Vec<u32> = (0..2 * pieces[0].ty().lanes()).collect();
            let join = |pair: &[Value]| self.shuffle(pair[0], pair[pair.len() - 1], &both);
            pieces = pieces.chunks(2).map(join).collect();
        }
        self.slice(pieces[0], 0, lanes)
    }

    pub fn permute(&self, vector: Value, lanes: Value) -> Value {
        let (b, ty) = (&self.b, vector.ty());
        let known = |lane| Some(lanes.member(lane)?.as_int()? as u32 % ty.lanes());
        if lanes.is_constant()
            && let Some(known) = (0..ty.lanes().into()).map(known).collect::<Option<Vec<u32>>>()
        {
            return self.shuffle(vector, vector, &known);
        }
        let bits = b.module.layout().bits(ty.scalar());
        let Some(permutes) = self.instructions.permutes.filter(|_| bits <= 64 && ty.is_vector())
        else {
            let one = |lane: &[Value]| self.extract(vector, lane[0]);
            return self.in_pieces(&[lanes], 1, one);
        };
        let integers = self.reinterpret(vector, b.context.int(bits).vector(ty.lanes()));
        let permute = |table| {
            b.resize(
                self.permute_words(permutes, b.resize(table, lanes.ty(), false), lanes),
                integers.ty(),
                false,
            )
        };
        let mut result = permute(integers);
        if bits == 64 {
            let high = permute(b.binary_imm(LLVMLShr, integers, 32));
            result = b.binary(LLVMOr, result, b.binary_imm(LLVMShl, high, 32));
        }
        self.reinterpret(result, ty)
    }

    fn permute_words(&self, permutes: Permutes, table: Value, lanes: Value) -> Value {
        let is_filled = |&&(width, _): &&(u32, u32)| width <= table.ty().lanes();
        let &(width, most) = permutes.shapes.iter().rfind(is_filled).unwrap_or(&permutes.shapes[0]);
        self.in_pieces(&[lanes], width, |piece| self.look_up(permutes, most, table, piece[0]))
    }

    /// One register of indices into a table of any size. An instruction takes `most` registers.
    fn look_up(&self, permutes: Permutes, most: u32, table: Value, indices: Value) -> Value {
        let (b, size, width) = (&self.b, table.ty().lanes(), indices.ty().lanes());
        if size <= most * width {
            let register = |start| self.slice(table, start, width);
            let registers = Vec::from_iter((0..size).step_by(width as usize).map(register));
            return (permutes.look_up)(b, &registers, indices);
        }
        let [low, high] = [0, size / 2]
            .map(|start| self.look_up(permutes, most, self.slice(table, start, size / 2), indices));
        let high_bit = b.binary_imm(LLVMAnd, indices, (size / 2).into());
        b.select(b.compare(LLVMIntNE, high_bit, indices.ty().zero()), high, low)
    }

    pub fn reduce(&self, op: BinaryOp, vector: Value) -> Option<Value> {
        let lanes = vector.ty().lanes();
        if lanes == 1 {
            return Some(vector);
        }
        let halves = || [0, lanes / 2].map(|start| self.slice(vector, start, lanes / 2));
        // Floats are combined in a fixed order: the upper half onto the lower, again and again.
        let half = match op {
            BinaryOp::FAdd | BinaryOp::FMul => {
                let ([low, high], opcode) = (halves(), pairs::theirs(pairs::OPCODES, &op)?);
                self.b.binary(opcode, low, high)
            }
            BinaryOp::FMin | BinaryOp::FMax => {
                let [low, high] = halves();
                self.extreme(op, low, high, Flags::empty())
            }
            _ => {
                let name = crate::primitive::reduction_name(op)?;
                return Some(self.b.apply(&format!("llvm.vector.reduce.{name}"), &[vector]));
            }
        };
        if lanes.is_multiple_of(2) {
            return self.reduce(op, half);
        }
        let pair = [self.reduce(op, half)?, self.slice(vector, lanes - 1, 1)];
        self.reduce(op, self.shuffle(pair[0], pair[1], &[0, 1]))
    }

    /// Whether every lane of a mask is on.
    pub fn all(&self, mask: Value) -> Value {
        match mask.ty().is_vector() {
            true => self.b.apply("llvm.vector.reduce.and", &[self.b.freeze(mask)]),
            false => mask,
        }
    }

    pub fn any(&self, mask: Value) -> Value {
        self.b.apply("llvm.vector.reduce.or", &[self.b.freeze(mask)])
    }

    pub fn mask_bits(&self, mask: Value) -> Value {
        let bits = self.b.bitcast(mask, self.b.context.int(mask.ty().lanes()));
        self.b.resize(bits, self.b.context.int(64), false)
    }
}
