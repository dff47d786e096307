//! Loads through a `Window`, where the lanes turn out to lie within one.

use heddle_ir::{BinaryOp, CastOp, IntCmp, Op, Type, Value};

use super::Vectorizer;
use super::mask::Mask;
use crate::analysis::{Cluster, STEPS_PER_LANE, Window};

impl Vectorizer<'_, '_> {
    /// For each part, which must be one row, the vector of each member.
    pub(super) fn windows(
        &mut self,
        cluster: &Cluster,
        window: &Window,
        mask: &Mask,
    ) -> Vec<Vec<Value>> {
        let parts = (0..self.gang.parts()).map(|part| {
            let (steps, span) = self.steps_from_first(window, part);
            let fits = self.fits_window(cluster, window, [steps, span], mask.parts[part]);
            self.either(fits, |this, fits| match fits {
                true => this.load_window(cluster, window, [steps, span], part),
                false => this.scattered(cluster, mask, part),
            })
        });
        parts.collect()
    }

    /// How far each lane's index is from the first lane's, and in every lane how far the last is.
    fn steps_from_first(&mut self, window: &Window, part: usize) -> (Value, Value) {
        let (indices, width) = (self.part(window.index, part), self.gang.width());
        let first = self.shuffle([indices; 2], width, |_| 0);
        let steps = self.b.binary(BinaryOp::Sub, indices, first);
        (steps, self.shuffle([steps; 2], width, |_| width - 1))
    }

    /// All lanes must be on, so that the window lies between two places that may be read.
    fn fits_window(
        &mut self,
        cluster: &Cluster,
        window: &Window,
        [steps, span]: [Value; 2],
        active: Value,
    ) -> Value {
        let most = self.gang.width() * STEPS_PER_LANE - 1 - last_place(cluster) / window.step;
        let limit = self.b.binary_imm(BinaryOp::UMin, span, most.into());
        let (beyond, off) = (self.b.compare(IntCmp::UGt, steps, limit), self.b.not(active));
        let strays = self.any_of(&[off, beyond]);
        self.b.not(strays)
    }

    fn load_window(
        &mut self,
        cluster: &Cluster,
        window: &Window,
        [steps, span]: [Value; 2],
        part: usize,
    ) -> Vec<Value> {
        let (width, access) = (self.gang.width(), self.cluster_access(cluster));
        let element =
            Type::int(8 * cluster.element_bytes as u32).expect("a window's elements are words");
        let start = self.lane_of(cluster.root, self.gang.first_segment(part));
        let [firsts, last] =
            [steps, span].map(|it| self.b.binary_imm(BinaryOp::Mul, it, window.step.into()));
        let start = self.b.offset_imm(start, cluster.lowest_offset());
        let end = self.slice(last, 0, 1);
        let end = self.b.binary_imm(BinaryOp::Add, end, last_place(cluster).into());
        let end = self.b.cast(CastOp::ZExt, end, Type::I64);
        let vectors = (0..window.vectors()).map(|vector| {
            let skipped = i64::from(vector * width);
            let place = |lane| skipped + i64::from(lane) - i64::from(last_place(cluster));
            let places = self.lane_constants(Type::I32.with_lanes(width), place);
            let wanted = self.b.compare(IntCmp::SLe, places, last);
            // Even a load with no lane on is slow if its memory is far away, or is not there.
            let skipped = self.b.binary_imm(BinaryOp::UMin, end, skipped);
            let address = self.b.offset(start, skipped, cluster.element_bytes);
            self.b.push(Op::Load(access), element.with_lanes(width), &[address, wanted])
        });
        let vectors: Vec<Value> = vectors.collect();
        let table = self.concatenate(&vectors);
        let ty = self.b.ty(table);
        let members = cluster.members.iter().zip(cluster.places()).map(|(&(load, _), place)| {
            let lanes = self.b.binary_imm(BinaryOp::Add, firsts, place.into());
            let lanes = self.shuffle([lanes; 2], ty.lanes, |lane| lane % width);
            let picked = self.b.push(Op::Permute, ty, &[table, lanes]);
            let picked = self.slice(picked, 0, width);
            self.b.cast(CastOp::Bitcast, picked, self.code.function[load].ty)
        });
        members.collect()
    }
}

fn last_place(cluster: &Cluster) -> u32 {
    cluster.places().into_iter().max().unwrap_or(0)
}
