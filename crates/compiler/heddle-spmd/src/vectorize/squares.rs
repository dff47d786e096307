//! Transposes the lanes' blocks in *squares*, whose rows are 16 bytes long.
//!
//! Shuffles that keep within each 16 bytes of a vector are the quick ones, and a load or a store
//! reaches any 16 bytes of a register for little. So each vector takes one row from every square.

use heddle_ir::{Access, Type, Value};

use super::Vectorizer;
use crate::Target;

const ROW_BYTES: u32 = 16;

/// The elements in a row of a square, if blocks of this type should go by squares.
pub fn square_side(block: Type, width: u32, target: Target) -> Option<u32> {
    let side = ROW_BYTES / block.element().bytes();
    // Where any lanes can be picked from two whole registers at once, long blocks are loaded whole.
    let goes_whole =
        target.abilities().permutes_wide_pairs && width > 2 * side && block.lanes > side;
    let fits = matches!(side, 2 | 4) && width >= side && block.lanes > side / 2;
    (fits && !goes_whole).then_some(side)
}

impl Vectorizer<'_, '_> {
    /// A vector for each of the `side` places in the blocks from `first` on.
    pub(super) fn load_squares(
        &mut self,
        addresses: &[Value],
        block: Type,
        first: u32,
        side: u32,
        access: Access,
    ) -> Vec<Value> {
        let length = side.min(block.lanes - first);
        let vectors = (0..side as usize).map(|row| {
            let rows = addresses.iter().skip(row).step_by(side as usize).map(|&address| {
                let address = self.b.offset_imm(address, (first * block.element().bytes()).into());
                let loaded = self.b.load(block.with_lanes(length), address, access);
                match length {
                    1 => self.splat(loaded, side),
                    _ => self.shuffle([loaded; 2], side, |place| place.min(length - 1)),
                }
            });
            let rows: Vec<Value> = rows.collect();
            self.concatenate(&rows)
        });
        let vectors = vectors.collect();
        self.transpose_squares(vectors)
    }

    /// The inverse of `load_squares`.
    pub(super) fn store_squares(
        &mut self,
        addresses: &[Value],
        letters: &[Value],
        first: u32,
        side: u32,
        access: Access,
    ) {
        let offset = first * self.b.ty(letters[0]).element().bytes();
        let mut padded = letters.to_vec();
        padded.resize(side as usize, letters[0]);
        let vectors = self.transpose_squares(padded);
        for (lane, &address) in (0..).zip(addresses) {
            let vector = vectors[(lane % side) as usize];
            let row = self.slice(vector, lane - lane % side, letters.len() as u32);
            let address = self.b.offset_imm(address, offset.into());
            self.b.store(address, row, access);
        }
    }

    /// Takes a vector for each row of the squares, and gives one for each column.
    fn transpose_squares(&mut self, mut vectors: Vec<Value>) -> Vec<Value> {
        let (side, lanes) = (vectors.len() as u32, self.b.ty(vectors[0]).lanes);
        for _ in 0..side.ilog2() {
            let (upper, lower) = vectors.split_at(vectors.len() / 2);
            let halves =
                upper.iter().zip(lower).flat_map(|(&a, &b)| [([a, b], 0), ([a, b], side / 2)]);
            let zipped = halves.map(|(pair, half)| {
                self.shuffle(pair, lanes, |l| l - l % side + half + l % side / 2 + l % 2 * lanes)
            });
            vectors = zipped.collect();
        }
        vectors
    }
}
