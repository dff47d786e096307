//! Accesses through a `Probe`: one run, or one load for all, where the addresses allow it.

use heddle_ir::{Args, BinaryOp, CastOp, IntCmp, Type, Value};

use super::Vectorizer;
use super::mask::Mask;
use crate::analysis::{Cluster, Probe};

impl Vectorizer<'_, '_> {
    /// For one part, which must be one row, the vector of each member that loads.
    pub(super) fn probed(
        &mut self,
        cluster: &Cluster,
        probe: &Probe,
        mask: &Mask,
        part: usize,
    ) -> Vec<Value> {
        let are_neighbours = self.steps_evenly(probe.value, probe.step, mask, part);
        self.either(are_neighbours, |this, are_neighbours| match cluster.members[..] {
            _ if are_neighbours => this.whole_run(cluster, part),
            [(load, offset)] if !cluster.is_store => {
                let are_equal = this.steps_evenly(probe.value, 0, mask, part);
                this.either(are_equal, |this, are_equal| match are_equal {
                    true => vec![this.load_for_all(load, cluster.root, offset, part)],
                    false => this.scattered(cluster, mask, part),
                })
            }
            _ => this.scattered(cluster, mask, part),
        })
    }

    /// Whether all lanes are on, and each has `step` more than the one before.
    fn steps_evenly(&mut self, value: Value, step: i64, mask: &Mask, part: usize) -> Value {
        let mut lanes = self.part(value, part);
        if self.b.ty(lanes).element() == Type::PTR {
            lanes = self.b.cast(CastOp::Bitcast, lanes, Type::I64);
        }
        let first = self.shuffle([lanes; 2], self.gang.width(), |_| 0);
        let steps = self.lane_constants(self.b.ty(lanes), |lane| step * i64::from(lane));
        let expected = self.b.binary(BinaryOp::Add, first, steps);
        let (off, astray) =
            (self.b.not(mask.parts[part]), self.b.compare(IntCmp::Ne, lanes, expected));
        let fails = self.any_of(&[off, astray]);
        self.b.not(fails)
    }

    fn whole_run(&mut self, cluster: &Cluster, part: usize) -> Vec<Value> {
        let root = self.lane_of(cluster.root, self.gang.first_segment(part));
        let all = self.b.int(self.mask_type(), 1);
        let run = self.run(cluster, cluster.members.len() as i64, root, all);
        if !cluster.is_store {
            return self.load_run(&run);
        }
        let stored: Args = cluster.members.iter().map(|&(it, _)| self.stored(it, part)).collect();
        self.store_run(&run, &stored);
        Vec::new()
    }

    fn load_for_all(&mut self, load: Value, root: Value, offset: i64, part: usize) -> Value {
        let root = self.lane_of(root, self.gang.first_segment(part));
        let address = self.b.offset_imm(root, offset);
        let scalar = self.b.load(self.code.function[load].ty, address, self.access_of(load));
        self.splat(scalar, self.gang.width())
    }
}
