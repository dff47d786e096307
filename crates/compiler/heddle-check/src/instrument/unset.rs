//! Follows the unset parts of a vector or struct from local memory to where they are used.
//!
//! Reading such a value whole is no fault, and neither is copying it. So each value that may come
//! from such a read gets a [`Doubt`], which is computed beside it and kept beside it in memory; see
//! `watch::unset`. It becomes a finding when it decides a branch or an address, or leaves the
//! group other than as part of a copy.

use heddle_ir::image::ImageOp;
use heddle_ir::{
    BinaryOp, Block, Builder, CastOp, EntitySet, FloatCmp, Function, Inst, IntCmp, Meeting, Op,
    Product, Query, SecondaryMap, Terminator, Type, Value, WarpOp,
};

use super::hook_call::call;
use super::survey::Survey;
use crate::sites::{COMPUTED, PASSING_PLACES};

/// The hooks take a value's doubt in pieces of this many bytes.
const PIECE: u32 = 4;

#[derive(Clone, Copy)]
struct Doubt {
    /// An integer as wide as the value, which marks the bits that are unset.
    bits: Value,
    /// An `i32` that names the read which they came from. It means nothing if there are none.
    origin: Value,
}

pub fn follow(function: &mut Function, survey: &Survey, is_kernel: bool) {
    let doubtful = doubtful_values(function, survey, is_kernel);
    let builder = Builder::new(function, Function::ENTRY);
    Follower { b: builder, survey, doubtful, doubts: SecondaryMap::new(), sums: Vec::new() }
        .run(is_kernel);
}

fn doubtful_values(function: &Function, survey: &Survey, is_kernel: bool) -> EntitySet<Value> {
    let mut found = EntitySet::new();
    if !is_kernel {
        found.extend(function.params().iter().copied());
    }
    let graph = function.graph();
    let blocks = graph.order().iter().map(|&block| &function[block]);
    let values = blocks.flat_map(|block| block.params.iter().chain(&block.insts).copied());
    let values: Vec<Value> = values.filter(|&value| survey.needed.contains(value)).collect();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &value in &values {
            let Inst { op, ty, args, .. } = &function[value];
            let any_found = |values: &[Value]| values.iter().any(|&value| found.contains(value));
            let is_doubtful = match op {
                Op::Load(_) => !survey.is_global(function, value),
                Op::Call(_) => *ty != Type::VOID,
                Op::Warp(WarpOp::Shuffle, _) => found.contains(args[1]),
                Op::Warp(WarpOp::Product(..), _) => any_found(args),
                Op::Param => any_found(&survey.incoming[value]),
                _ => op.is_pure() && any_found(args),
            };
            changed |= is_doubtful && found.insert(value);
        }
    }
    found
}

fn bits_type(ty: Type) -> Type {
    Type::int(ty.bits()).unwrap_or(Type::I64)
}

struct Follower<'a> {
    b: Builder<'a>,
    survey: &'a Survey,
    doubtful: EntitySet<Value>,
    doubts: SecondaryMap<Value, Option<Doubt>>,
    /// The doubts of the latest matrix product's results.
    sums: Vec<Doubt>,
}

impl Follower<'_> {
    fn run(mut self, is_kernel: bool) {
        let order = self.b.function.graph().order().to_vec();
        for &block in &order[1..] {
            for param in self.b.function[block].params.clone() {
                if self.doubtful.contains(param) {
                    let types = [bits_type(self.b.ty(param)), Type::I32];
                    let [bits, origin] = types.map(|ty| self.b.function.add_param(block, ty));
                    self.doubts[param] = Some(Doubt { bits, origin });
                }
            }
        }
        for block in order {
            self.b.block = block;
            let insts = std::mem::take(&mut self.b.function[block].insts);
            if block == Function::ENTRY && !is_kernel {
                for (index, param) in self.b.function.params().to_vec().into_iter().enumerate() {
                    let place = self.passing_place(index);
                    self.doubts[param] = Some(self.fetch(place, self.b.ty(param)));
                }
            }
            for value in insts {
                self.b.location = self.b.function[value].location;
                self.instruction(value);
            }
            self.terminator(block);
        }
    }

    fn keep(&mut self, value: Value) {
        self.b.function[self.b.block].insts.push(value);
    }

    fn instruction(&mut self, value: Value) {
        let Inst { op, ty, args, .. } = self.b.function[value].clone();
        let is_doubtful = self.doubtful.contains(value);
        if !self.survey.needed.contains(value) || op.is_pure() && !is_doubtful {
            return self.keep(value);
        }
        let used = match op {
            Op::Store(_) => vec![args[0]],
            Op::Warp(WarpOp::Shuffle, _) => vec![args[0], args[2]],
            Op::Image(ImageOp::Write { .. }) => args[..args.len() - 4].to_vec(),
            Op::Call(_) | Op::Warp(WarpOp::Product(..), _) => Vec::new(),
            _ if op.is_pure() => Vec::new(),
            _ => args.to_vec(),
        };
        used.into_iter().for_each(|operand| self.use_value(operand));
        match op {
            Op::Call(_) => args.iter().enumerate().for_each(|(index, &arg)| self.pass(index, arg)),
            Op::CallHost(_) => args.iter().for_each(|&arg| self.use_pointee(arg)),
            // A colour counts as a vector that is copied to global memory.
            Op::Image(ImageOp::Write { .. }) => {
                args[args.len() - 4..].iter().for_each(|&bits| self.deposit(args[0], bits, true));
            }
            _ => {}
        }
        if let Op::Warp(WarpOp::Product(product, 0), _) = op {
            self.sums = if is_doubtful { self.multiplied(product, &args) } else { Vec::new() };
        }
        self.keep(value);
        self.doubts[value] = match op {
            Op::Store(_) if self.doubtful.contains(args[1]) => {
                self.deposit(args[0], args[1], self.survey.notes.may_be_unset(args[0]));
                None
            }
            Op::MemCopy => {
                call(&mut self.b, "copy_unset", Type::VOID, &args);
                None
            }
            _ if !is_doubtful => None,
            Op::Load(_) => Some(self.fetch(args[0], ty)),
            Op::Call(_) => {
                let place = self.passing_place(0);
                Some(self.fetch(place, ty))
            }
            Op::Warp(WarpOp::Product(_, sum), _) => self.sums.get(usize::from(sum)).copied(),
            Op::Warp(..) => Some(self.shuffled(&op, &args)),
            _ => Some(self.result_of(&op, ty, &args)),
        };
    }

    fn terminator(&mut self, block: Block) {
        let mut terminator = std::mem::take(&mut self.b.function[block].terminator);
        match terminator {
            Terminator::Branch(condition, _) => self.use_value(condition),
            Terminator::Return(Some(result)) => self.pass(0, result),
            _ => {}
        }
        for edge in terminator.edges_mut() {
            let params = self.b.function[edge.target].params.clone();
            for (param, arg) in params.into_iter().zip(edge.args.clone()) {
                if self.doubtful.contains(param) {
                    let doubt = self.doubt(arg);
                    edge.args.extend([doubt.bits, doubt.origin]);
                }
            }
        }
        self.b.terminate(terminator);
    }

    fn doubt(&mut self, value: Value) -> Doubt {
        self.doubts[value].unwrap_or_else(|| self.no_doubt(self.b.ty(value)))
    }

    fn no_doubt(&mut self, ty: Type) -> Doubt {
        Doubt { bits: self.b.int(bits_type(ty), 0), origin: self.b.int(Type::I32, 0) }
    }

    fn is_any(&mut self, bits: Value) -> Value {
        self.b.compare_imm(IntCmp::Ne, bits, 0)
    }

    /// Packing and unpacking keep track of each bit. Any other result is unset as a whole.
    fn result_of(&mut self, op: &Op, ty: Type, args: &[Value]) -> Doubt {
        use BinaryOp::*;
        let is_sure = |operand: usize| !self.doubtful.contains(args[operand]);
        match *op {
            Op::Cast(CastOp::Bitcast) => self.doubt(args[0]),
            Op::Cast(cast @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)) => {
                let Doubt { bits, origin } = self.doubt(args[0]);
                Doubt { bits: self.b.cast(cast, bits, ty), origin }
            }
            Op::Binary(shift @ (Shl | LShr | AShr)) if is_sure(1) => {
                let Doubt { bits, origin } = self.doubt(args[0]);
                Doubt { bits: self.b.binary(shift, bits, args[1]), origin }
            }
            Op::Binary(logic @ (And | Or)) => {
                // A bit that is known to be 0, or 1 for `or`, decides the result alone.
                let [first, second] = [(0, 1), (1, 0)].map(|(this, other)| {
                    let (Doubt { bits, origin }, theirs) =
                        (self.doubt(args[this]), self.doubt(args[other]));
                    let passing = if logic == And { args[other] } else { self.b.not(args[other]) };
                    let undecided = self.b.binary(Or, passing, theirs.bits);
                    Doubt { bits: self.b.binary(And, bits, undecided), origin }
                });
                self.either(first, second)
            }
            Op::Select => {
                let [yes, no] = [args[1], args[2]].map(|arg| self.doubt(arg));
                let chosen = Doubt {
                    bits: self.b.select(args[0], yes.bits, no.bits),
                    origin: self.b.select(args[0], yes.origin, no.origin),
                };
                let by_condition = self.computed_from(ty, &args[..1]);
                self.either(by_condition, chosen)
            }
            _ => self.computed_from(ty, args),
        }
    }

    fn either(&mut self, first: Doubt, second: Doubt) -> Doubt {
        let is_first = self.is_any(first.bits);
        Doubt {
            bits: self.b.binary(BinaryOp::Or, first.bits, second.bits),
            origin: self.b.select(is_first, first.origin, second.origin),
        }
    }

    fn computed_from(&mut self, ty: Type, operands: &[Value]) -> Doubt {
        let (mut is_unset, mut origin) = (self.b.bool(false), self.b.int(Type::I32, 0));
        for &operand in operands {
            if let Some(doubt) = self.doubts[operand] {
                let is_this = self.is_any(doubt.bits);
                is_unset = self.b.binary(BinaryOp::Or, is_unset, is_this);
                origin = self.b.select(is_this, doubt.origin, origin);
            }
        }
        Doubt {
            bits: self.b.resize(CastOp::SExt, is_unset, bits_type(ty)),
            origin: self.b.binary_imm(BinaryOp::Or, origin, COMPUTED.into()),
        }
    }

    fn shuffled(&mut self, shuffle: &Op, args: &[Value]) -> Doubt {
        let Doubt { bits, origin } = self.doubt(args[1]);
        let [bits, origin] = [bits, origin]
            .map(|own| self.b.push(shuffle.clone(), self.b.ty(own), &[args[0], own, args[2]]));
        Doubt { bits, origin }
    }

    /// The same product, with NaNs for what is unset and zeros for the rest, shows which sums are
    /// spoiled. They are blamed on any unset read that the warp brings.
    fn multiplied(&mut self, product: Product, args: &[Value]) -> Vec<Doubt> {
        let (ty, mut marks) = (self.b.ty(args[1]), vec![args[0]]);
        let [nan, zero] = [-1, 0].map(|bits| self.b.int(ty, bits));
        for &element in &args[1..] {
            let bits = self.doubt(element).bits;
            let is_unset = self.is_any(bits);
            marks.push(self.b.select(is_unset, nan, zero));
        }
        let among_all = |op: WarpOp| Op::Warp(op, Meeting::Named);
        let own = self.computed_from(Type::I32, &args[1..]).origin;
        let origin =
            self.b.push(among_all(WarpOp::Reduce(BinaryOp::UMax)), Type::I32, &[args[0], own]);
        let each = (0..product.sums() as u8).map(|sum| {
            let mark = self.b.push(among_all(WarpOp::Product(product, sum)), ty, &marks);
            let is_unset = self.b.push(Op::FloatCmp(FloatCmp::Unordered), Type::I1, &[mark, mark]);
            Doubt { bits: self.b.cast(CastOp::SExt, is_unset, bits_type(ty)), origin }
        });
        each.collect()
    }

    fn use_value(&mut self, value: Value) {
        if let Some(Doubt { bits, origin }) = self.doubts[value] {
            let is_unset = self.is_any(bits);
            let operands = [is_unset, origin].map(|v| self.b.cast(CastOp::ZExt, v, Type::I64));
            call(&mut self.b, "use_unset", Type::VOID, &operands);
        }
    }

    /// The host reads what `printf` has put into a private buffer.
    fn use_pointee(&mut self, operand: Value) {
        let base = self.survey.base(operand);
        if let Op::SlotAddr(slot) = self.b.function[base].op {
            let size = self.b.int(Type::I64, self.b.function.slots[slot].size as i64);
            call(&mut self.b, "use_memory", Type::VOID, &[base, size]);
        }
    }

    /// The address and size of each piece of a value in memory, with its first bit.
    fn pieces(&mut self, address: Value, ty: Type) -> Vec<(Value, Value, i64)> {
        let size = self.b.int(Type::I64, ty.bytes().min(PIECE).into());
        let offsets = (0..ty.bytes()).step_by(PIECE as usize).map(i64::from);
        offsets.map(|offset| (self.b.offset_imm(address, offset), size, offset * 8)).collect()
    }

    fn fetch(&mut self, address: Value, ty: Type) -> Doubt {
        let mut doubt = self.no_doubt(ty);
        for (address, size, first_bit) in self.pieces(address, ty) {
            let both = call(&mut self.b, "load_unset", Type::I64, &[address, size]);
            let origin = self.b.binary_imm(BinaryOp::LShr, both, 32);
            let [bits, origin] = [both, origin].map(|v| self.b.cast(CastOp::Trunc, v, Type::I32));
            let bits = self.b.resize(CastOp::ZExt, bits, bits_type(ty));
            doubt = if first_bit == 0 {
                Doubt { bits, origin }
            } else {
                let bits = self.b.binary_imm(BinaryOp::Shl, bits, first_bit);
                self.either(doubt, Doubt { bits, origin })
            };
        }
        doubt
    }

    fn deposit(&mut self, address: Value, value: Value, is_copy: bool) {
        let Doubt { bits, origin } = self.doubt(value);
        let origin = self.b.cast(CastOp::ZExt, origin, Type::I64);
        let is_copy = self.b.int(Type::I64, is_copy.into());
        for (address, size, first_bit) in self.pieces(address, self.b.ty(value)) {
            let bits = if first_bit == 0 {
                bits
            } else {
                self.b.binary_imm(BinaryOp::LShr, bits, first_bit)
            };
            let bits = self.b.resize(CastOp::ZExt, bits, Type::I64);
            call(&mut self.b, "store_unset", Type::VOID, &[address, size, bits, origin, is_copy]);
        }
    }

    /// Hands over the doubt of an argument, or of a result as if it were the first.
    fn pass(&mut self, index: usize, value: Value) {
        let place = self.passing_place(index);
        self.deposit(place, value, false);
    }

    fn passing_place(&mut self, index: usize) -> Value {
        let first = self.b.function.constant(Type::PTR, PASSING_PLACES + 16 * index as u64);
        let item = self.b.query(Query::LocalLinearId);
        self.b.offset(first, item, 1 << 32)
    }
}
