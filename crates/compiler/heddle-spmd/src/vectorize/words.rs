//! Packs the narrow members of a cluster into *words*, the units that are accessed and shuffled.
//!
//! Shifts part a word much faster than shuffles part bytes, and LLVM takes seconds over a
//! transposition of bytes.

use heddle_ir::{BinaryOp, CastOp, Op, Type, Value};

use super::Vectorizer;
use crate::analysis::Cluster;

/// How the elements of one lane make words.
#[derive(Clone, Copy)]
pub struct Words {
    pub ty: Type,
    pub count: u32,
    element: Type,
    per_word: u32,
}

impl Vectorizer<'_, '_> {
    /// For a cluster that spans this many elements. Only those without gaps are packed.
    pub(super) fn words(&self, cluster: &Cluster, elements: u32) -> Words {
        let (element, bytes) = (self.element_type(cluster), cluster.element_bytes as u32);
        let per_word = if bytes >= 4 || cluster.members.len() as u32 != elements {
            1
        } else if elements.is_power_of_two() && elements * bytes <= 8 {
            elements
        } else {
            (1 << elements.trailing_zeros()).min(4 / bytes)
        };
        let ints = Type::int(element.bits()).zip(Type::int(element.bits() * per_word));
        let (element, ty) = ints.filter(|_| per_word > 1).unwrap_or((element, element));
        Words { ty, count: elements / per_word, element, per_word }
    }

    /// From a vector for each word to a vector for each member.
    pub(super) fn unpack(&mut self, cluster: &Cluster, words: Words, all: &[Value]) -> Vec<Value> {
        let members = cluster.members.iter().zip(cluster.places()).map(|(&(load, _), place)| {
            let mut vector = all[(place / words.per_word) as usize];
            if words.per_word > 1 {
                let shift = place % words.per_word * words.element.bits();
                let shifted = self.b.binary_imm(BinaryOp::LShr, vector, shift.into());
                vector = self.b.cast(CastOp::Trunc, shifted, words.element);
            }
            self.b.cast(CastOp::Bitcast, vector, self.code.function[load].ty)
        });
        members.collect()
    }

    /// The inverse of `unpack`. Words in gaps are undefined.
    pub(super) fn pack(&mut self, cluster: &Cluster, words: Words, values: &[Value]) -> Vec<Value> {
        let mut all = vec![None; words.count as usize];
        for (place, &value) in cluster.places().into_iter().zip(values) {
            let mut vector = self.b.cast(CastOp::Bitcast, value, words.element);
            if words.per_word > 1 {
                let shift = place % words.per_word * words.element.bits();
                let wide = self.b.cast(CastOp::ZExt, vector, words.ty);
                vector = self.b.binary_imm(BinaryOp::Shl, wide, shift.into());
            }
            let word = &mut all[(place / words.per_word) as usize];
            *word = Some(word.map_or(vector, |rest| self.b.binary(BinaryOp::Or, rest, vector)));
        }
        let gap = self.b.function.undef(words.ty.with_lanes(self.b.ty(values[0]).lanes));
        all.into_iter().map(|word| word.unwrap_or(gap)).collect()
    }

    /// The members' own type if they agree on one, else an integer of their size.
    fn element_type(&self, cluster: &Cluster) -> Type {
        let function = self.code.function;
        let mut types = cluster.members.iter().map(|&(member, _)| match function[member].op {
            Op::Store(_) => function[function[member].args[1]].ty,
            _ => function[member].ty,
        });
        let first = types.next().unwrap_or(Type::I8);
        let agree = types.all(|ty| ty == first);
        Type::int(first.bits()).filter(|_| !agree).unwrap_or(first)
    }
}
