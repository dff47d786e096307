//! Permutes the bits of the index that numbers the lanes of several vectors, as a transposition
//! does. Each bit that moves from the vector's number into the lane's costs a shuffle a vector.

use heddle_ir::Value;

use super::Vectorizer;

impl Vectorizer<'_, '_> {
    /// The two lists name the same bits, from the lowest: as they are, and as they shall be.
    pub(super) fn reorder<Bit: Copy + PartialEq>(
        &mut self,
        mut vectors: Vec<Value>,
        from: &[Bit],
        to: &[Bit],
    ) -> Vec<Value> {
        let (width, mut bits) = (self.b.ty(vectors[0]).lanes, from.to_vec());
        let lane_bits = width.ilog2() as usize;
        let stays = |bit: &Bit| to[..lane_bits].contains(bit);
        let leaving = (0..lane_bits).filter(|&at| !stays(&from[at]));
        let coming = (lane_bits..from.len()).filter(|&at| stays(&from[at]));
        for (inner, outer) in leaving.zip(coming) {
            vectors = self.exchange_bits(&vectors, 1 << inner, 1 << (outer - lane_bits));
            bits.swap(inner, outer);
        }
        let old_index = |index: u32| -> u32 {
            let each = bits.iter().enumerate().filter_map(|(old, bit)| {
                to.iter().position(|other| other == bit).map(|new| (index >> new & 1) << old)
            });
            each.sum()
        };
        let sorted = (0..vectors.len() as u32).map(|number| {
            let vector = vectors[(old_index(number * width) / width) as usize];
            self.shuffle([vector; 2], width, old_index)
        });
        sorted.collect()
    }

    /// Exchanges one bit of the lane's number with one of the vector's. Each is given as a mask.
    fn exchange_bits(&mut self, vectors: &[Value], inner: u32, outer: usize) -> Vec<Value> {
        let width = self.b.ty(vectors[0]).lanes;
        let exchanged = (0..vectors.len()).map(|number| {
            let pair = [vectors[number & !outer], vectors[number | outer]];
            let own = if number & outer == 0 { 0 } else { inner };
            let source = |lane: u32| if lane & inner == 0 { 0 } else { width };
            self.shuffle(pair, width, |lane| source(lane) + (lane & !inner | own))
        });
        exchanged.collect()
    }
}
