//! Emits a warp's matrix product as a register-blocked one.
//!
//! The sums stay in the vectors in which the lanes hold them. The factors go to scratch memory, in
//! an order in which all that one of those vectors needs for a term lies side by side. A loop over
//! the terms then loads such runs, spreads them over the lanes, and multiplies. A factor that
//! several products of a block have in common is stored once.

use heddle_ir::{
    Access, Args, BinaryOp, CastOp, Factor, IntCmp, Op, PlaceBit, Product, SlotData, Space,
    TernaryOp, Type, Value,
};
use rustc_hash::FxHashMap;

use super::Vectorizer;
use super::staged::Staged;

/// Holds the factors of several products, and stays in the first-level cache.
const SCRATCH_BYTES: u32 = 16 << 10;

impl Vectorizer<'_, '_> {
    /// The parts of one result. The first result of a product computes them all.
    pub(super) fn product(&mut self, value: Value, product: Product, sum: u8) -> Args {
        if self.products.firsts[&value] == value {
            self.products.sums = self.multiply(product, &self.code.function[value].args[1..]);
        }
        let parts = self.gang.parts();
        self.products.sums[usize::from(sum) * parts..][..parts].into()
    }

    fn multiply(&mut self, product: Product, operands: &[Value]) -> Vec<Value> {
        let ([first, second, sums], width) = (product.split(operands), self.gang.width() as usize);
        let is_exact = first.iter().chain(second).all(|&element| self.is_short(element));
        let step = if is_exact { TernaryOp::MulAdd } else { TernaryOp::Fma };
        if self.products.staged_bytes + self.bytes(first) + self.bytes(second) > SCRATCH_BYTES {
            self.products.forget_factors();
        }
        let staged = [0, 1].map(|index| {
            let key = (product.factors()[index], Args::from([first, second][index]));
            let known = self.products.staged.get(&key).cloned();
            let staged = known.unwrap_or_else(|| self.stage(key.0, &key.1));
            self.products.staged.entry(key).or_insert(staged).clone()
        });

        // Sums that need the same loads go into one block. A block fills half the registers, which
        // leaves the rest for the factors.
        let mut sums = self.vectors(sums);
        let mut numbers: Vec<usize> = (0..sums.len()).collect();
        numbers.sort_by_key(|&number| staged.each_ref().map(|it| it.index(number * width, 0)));
        let target = self.surroundings.target;
        let registers_each =
            (self.b.ty(sums[0]).bits() * width as u32).div_ceil(target.vector_bits);
        for block in
            numbers.chunks((target.abilities().vector_registers / 2 / registers_each) as usize)
        {
            self.add_terms(&mut sums, block, &staged, product.terms(), step);
        }
        sums
    }

    /// Whether an element was widened from a half or a byte. The product of two such is exact, so
    /// it need not be fused where that is slow.
    fn is_short(&self, element: Value) -> bool {
        let function = self.code.function;
        let source = || function[function[element].args[0]].ty;
        match function[element].op {
            Op::Cast(CastOp::FloatResize) => source() == Type::F16,
            Op::Cast(CastOp::SignedToFloat | CastOp::UnsignedToFloat) => source() == Type::I8,
            _ => false,
        }
    }

    fn vectors(&mut self, elements: &[Value]) -> Vec<Value> {
        elements.iter().flat_map(|&element| self.parts(element)).collect()
    }

    /// The bytes that these elements take for a whole warp.
    fn bytes(&self, elements: &[Value]) -> u32 {
        (elements.len() * Product::LANES) as u32 * self.code.function[elements[0]].ty.bytes()
    }

    fn allocate_scratch(&mut self, bytes: u32) -> Value {
        let data = SlotData { size: SCRATCH_BYTES.into(), align: 64 };
        let slot = *self.products.scratch.get_or_insert_with(|| self.b.function.slots.push(data));
        let (start, offset) =
            (self.b.push(Op::SlotAddr(slot), Type::PTR, &[]), self.products.staged_bytes);
        self.products.staged_bytes += bytes;
        self.b.offset_imm(start, offset.into())
    }

    /// Stores a factor to scratch memory. From the lowest, the bits of an element's index are:
    /// those that tell a sum's lane, the other bits of the sum that already tell the factor's lane,
    /// the term's, and the rest. So the terms are evenly spaced, and few shuffles are needed.
    fn stage(&mut self, factor: Factor, elements: &[Value]) -> Staged {
        let (vectors, start) =
            (self.vectors(elements), self.allocate_scratch(self.bytes(elements)));
        let lane_bits = self.gang.width().ilog2() as u8;
        let bits: Vec<PlaceBit> = factor.bits().collect();
        let mut order = bits.clone();
        order.sort_by_key(|bit| match *bit {
            PlaceBit::Sum(number) if number < lane_bits => (0, number),
            PlaceBit::Sum(_) if bits[..lane_bits.into()].contains(bit) => (1, 0),
            PlaceBit::Term(number) => (2, number),
            PlaceBit::Sum(_) => (3, 0),
        });
        for (number, vector) in (0..).zip(self.reorder(vectors, &bits, &order)) {
            let ty = self.b.ty(vector);
            let address = self.b.offset_imm(start, number * i64::from(ty.bytes() * ty.lanes));
            self.b.store(address, vector, Access::plain(Space::Private, ty.bytes()));
        }
        let in_run = (0..lane_bits).filter(|&number| bits.contains(&PlaceBit::Sum(number)));
        Staged { start, order, run: 1 << in_run.count() }
    }

    /// Emits the loop over the terms, for the vectors of sums whose numbers are in `block`.
    fn add_terms(
        &mut self,
        sums: &mut [Value],
        block: &[usize],
        staged: &[Staged; 2],
        terms: usize,
        step: TernaryOp,
    ) {
        let (ty, header) = (self.b.ty(sums[0]), self.b.function.add_block());
        let mut starts: Args = block.iter().map(|&number| sums[number]).collect();
        starts.push(self.b.int(Type::I64, 0));
        self.b.jump(header, &starts);
        self.b.block = header;
        let mut carried: Args =
            block.iter().map(|_| self.b.function.add_param(header, ty)).collect();
        let term = self.b.function.add_param(header, Type::I64);

        let mut loaded = FxHashMap::default();
        for (&number, sum) in block.iter().zip(&mut carried) {
            let [first, second] = [0, 1].map(|factor| {
                let index = staged[factor].index(number * ty.lanes as usize, 0);
                let load = || self.load_term(&staged[factor], index, term, ty);
                *loaded.entry((factor, index)).or_insert_with(load)
            });
            *sum = self.b.push(Op::Ternary(step), ty, &[first, second, *sum]);
            sums[number] = *sum;
        }

        let (next, after) =
            (self.b.binary_imm(BinaryOp::Add, term, 1), self.b.function.add_block());
        let more = self.b.compare_imm(IntCmp::ULt, next, terms as i64);
        self.b.continue_if(more, after);
        carried.push(next);
        self.b.jump(header, &carried);
        self.b.block = after;
    }

    /// What each lane of a vector multiplies for a term. The run of the first term is at `index`.
    fn load_term(&mut self, staged: &Staged, index: usize, term: Value, ty: Type) -> Value {
        let bytes = |elements: usize| elements as i64 * i64::from(ty.bytes());
        let of_term = self.b.offset(staged.start, term, bytes(staged.index(0, 1)));
        let address = self.b.offset_imm(of_term, bytes(index));
        let access = Access::plain(Space::Private, ty.bytes());
        let run = self.b.load(ty.with_lanes(staged.run), address, access);
        self.shuffle([run; 2], ty.lanes, |lane| staged.index(lane as usize, 0) as u32)
    }
}
