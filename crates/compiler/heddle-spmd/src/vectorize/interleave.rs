//! Turns records that lie one after another into a vector for each field, and back.

use heddle_ir::Value;

use super::Vectorizer;

/// With this many fields or fewer, picking each from all vectors takes the fewest shuffles.
const MOST_PICKED: u32 = 3;

impl Vectorizer<'_, '_> {
    /// From vectors that hold `a0 b0 c0 a1 b1 c1 ...` to one vector for each letter.
    pub(super) fn deinterleave(&mut self, vectors: &[Value]) -> Vec<Value> {
        let (count, lanes) = (vectors.len() as u32, self.b.ty(vectors[0]).lanes);
        if count % 2 == 1 && count > MOST_PICKED {
            return self.deinterleave_by_rotation(vectors);
        }
        if count % 2 == 1 {
            let letters = 0..count;
            return letters
                .map(|letter| self.pick(vectors, |lane| lane * count + letter))
                .collect();
        }
        let [even, odd] = [0, 1].map(|parity| {
            let pairs = vectors.chunks(2).map(|pair| [pair[0], pair[1]]);
            let half: Vec<_> =
                pairs.map(|pair| self.shuffle(pair, lanes, |l| 2 * l + parity)).collect();
            self.deinterleave(&half)
        });
        even.into_iter().zip(odd).flat_map(<[Value; 2]>::from).collect()
    }

    /// The inverse of `deinterleave`.
    pub(super) fn interleave(&mut self, letters: &[Value]) -> Vec<Value> {
        let (count, lanes) = (letters.len() as u32, self.b.ty(letters[0]).lanes);
        if count % 2 == 1 && count > MOST_PICKED {
            return self.interleave_by_rotation(letters);
        }
        if count % 2 == 1 {
            let source = |element: u32| element % count * lanes + element / count;
            return (0..count)
                .map(|v| self.pick(letters, |lane| source(v * lanes + lane)))
                .collect();
        }
        let [even, odd] = [0, 1].map(|parity| {
            let half: Vec<Value> = letters.iter().copied().skip(parity).step_by(2).collect();
            self.interleave(&half)
        });
        let halves = even.into_iter().zip(odd).flat_map(|pair| [(pair, 0), (pair, lanes / 2)]);
        halves
            .map(|(pair, at)| self.shuffle(pair.into(), lanes, |l| at + l / 2 + l % 2 * lanes))
            .collect()
    }

    /// An odd count has no factor in common with the length, so the elements of one letter all lie
    /// in different lanes. Blends bring them into one vector, and one shuffle puts them in order.
    fn deinterleave_by_rotation(&mut self, vectors: &[Value]) -> Vec<Value> {
        let (count, lanes) = (vectors.len() as u32, self.b.ty(vectors[0]).lanes);
        let mut by_first_letter = vectors.to_vec();
        for (index, &vector) in (0..).zip(vectors) {
            by_first_letter[(index * lanes % count) as usize] = vector;
        }
        let unordered = self.rotate_columns(by_first_letter, 1);
        let ordered = (0..).zip(unordered).map(|(letter, vector)| {
            self.shuffle([vector; 2], lanes, |lane| (lane * count + letter) % lanes)
        });
        ordered.collect()
    }

    /// The inverse of `deinterleave_by_rotation`.
    fn interleave_by_rotation(&mut self, letters: &[Value]) -> Vec<Value> {
        let (count, lanes) = (letters.len() as u32, self.b.ty(letters[0]).lanes);
        let unordered = (0..).zip(letters).map(|(letter, &vector)| {
            let mut sources = vec![0; lanes as usize];
            (0..lanes).for_each(|lane| sources[((lane * count + letter) % lanes) as usize] = lane);
            self.shuffle([vector; 2], lanes, |place| sources[place as usize])
        });
        let unordered = unordered.collect();
        let by_first_letter = self.rotate_columns(unordered, -1);
        (0..count).map(|index| by_first_letter[(index * lanes % count) as usize]).collect()
    }

    /// Moves each lane `l` on by `l` vectors in this direction, round the end. Each bit of the
    /// distance takes one blend for each vector.
    fn rotate_columns(&mut self, mut vectors: Vec<Value>, direction: i64) -> Vec<Value> {
        let (count, lanes) = (vectors.len() as u32, self.b.ty(vectors[0]).lanes);
        for bit in 0..count.min(lanes).next_power_of_two().ilog2() {
            let blended = (0..count).map(|index| {
                let from = (i64::from(index) - (direction << bit)).rem_euclid(count.into());
                let pair = [vectors[index as usize], vectors[from as usize]];
                self.shuffle(pair, lanes, |lane| lane + lanes * ((lane % count) >> bit & 1))
            });
            vectors = blended.collect();
        }
        vectors
    }

    /// One vector whose lanes are chosen from those of all `vectors` in a row.
    fn pick(&mut self, vectors: &[Value], of: impl Fn(u32) -> u32) -> Value {
        let lanes = self.b.ty(vectors[0]).lanes;
        let mut picked = self.shuffle([vectors[0]; 2], lanes, |lane| of(lane) % lanes);
        for (index, &vector) in (1..).zip(&vectors[1..]) {
            let from =
                |lane| if of(lane) / lanes == index { lanes + of(lane) % lanes } else { lane };
            picked = self.shuffle([picked, vector], lanes, from);
        }
        picked
    }
}
