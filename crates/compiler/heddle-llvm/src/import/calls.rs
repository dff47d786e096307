//! Imports calls, and the primitives among them.

use heddle_ir::{self as ir, BinaryOp, CastOp, IntCmp, Op, Query, UnaryOp};
use smallvec::smallvec;

use super::body::FunctionImport;
use super::parts::{Part, Values};
use super::program::Reason;
use crate::primitive::Known;
use crate::raw::{Value, ValueKind};

impl FunctionImport<'_> {
    pub fn call(&mut self, call: Value) -> Result<Values, Reason> {
        let Some(callee) = call.called_function() else {
            return Err(match call.callee().kind() {
                ValueKind::LLVMInlineAsmValueKind => "inline assembly is not supported".into(),
                _ => "calling a variadic function through a pointer is not supported".into(),
            });
        };
        let mismatch = || format!("the call of '{}' does not match its type", callee.source_name());
        match Known::of(callee) {
            Some(_) if !self.fits_signature(call)? => Err(mismatch()),
            Some(Known::Product) => self.product(call),
            Some(primitive) => self.primitive(call, primitive)?.ok_or_else(mismatch),
            None if callee.is_intrinsic() => self.intrinsic(call, callee),
            None if callee.is_declaration() => {
                Err(format!("undefined function '{}'", callee.source_name()))
            }
            None if callee.value_type() != call.call_type() => Err(mismatch()),
            None if callee.is_kernel() => Err("a kernel cannot call itself".into()),
            None => self.call_defined(call, callee),
        }
    }

    /// LLVM checks the calls of its intrinsics, but knows nothing of Heddle's primitives.
    fn fits_signature(&self, call: Value) -> Result<bool, Reason> {
        let Some(primitive) = ir::Primitive::named(&call.callee().name()) else { return Ok(true) };
        let ir::Signature { result, params } = primitive.signature();
        let mut found = Vec::new();
        for value in call.args().into_iter().chain([call]) {
            match self.parts(value.ty())?[..] {
                [] => found.push(ir::Type::VOID),
                [only] => found.push(only.ty),
                [first, ..] if value.ty().is_vector() => {
                    found.push(first.ty.with_lanes(value.ty().lanes()));
                }
                _ => return Ok(false),
            }
        }
        Ok(found == [params, vec![result]].concat())
    }

    /// Gives nothing if the operands do not suit the primitive.
    fn primitive(&mut self, call: Value, primitive: Known) -> Result<Option<Values>, Reason> {
        let args: Values =
            call.args().into_iter().map(|arg| self.scalar(arg)).collect::<Result<_, _>>()?;
        let name = || std::sync::Arc::<str>::from(call.callee().name());
        let op = match (primitive, &args[..]) {
            (Known::Query(query), []) => {
                let answer = self.b.query(query);
                return self.answer(call, answer).map(Some);
            }
            (Known::QueryByDimension(query), &[dimension]) => {
                let answer = self.query_by_dimension(query, dimension);
                return self.answer(call, answer).map(Some);
            }
            (Known::Lane, []) => {
                let [id, size] = [Query::LocalLinearId, Query::WarpSize].map(|q| self.b.query(q));
                let last = self.b.binary_imm(BinaryOp::Sub, size, 1);
                let lane = self.b.binary(BinaryOp::And, id, last);
                return self.answer(call, lane).map(Some);
            }
            (Known::Stop, _) => {
                self.b.terminate(ir::Terminator::Stop);
                self.b.block = self.b.function.add_block();
                return Ok(Some(Values::new()));
            }
            (Known::Barrier, _) => return self.push_call(Op::Barrier, call, &[]).map(Some),
            (Known::NumberedBarrier(arrival), &[number, ref count @ ..]) => {
                self.numbered_barrier(arrival, number, count.first().copied())?;
                return Ok(Some(Values::new()));
            }
            (Known::VotingBarrier(arrival, tally), &[number, ref count @ .., vote]) => {
                let count = count.first().copied();
                let result = self.voting_barrier(arrival, number, count, tally, vote)?;
                return Ok(Some(smallvec![result]));
            }
            (Known::Fence(ordering), []) => Op::Fence(ordering),
            (Known::IsIn(space), [_]) => Op::IsIn(space),
            (Known::Rsqrt, [_]) => Op::Unary(UnaryOp::Rsqrt),
            (Known::Scale, [_, _]) => Op::Binary(BinaryOp::Scale),
            (Known::Warp(op, meeting), _) => Op::Warp(op, meeting),
            (Known::Image(op), _) => Op::Image(op),
            (Known::ImageLevel, &[image, level]) => {
                let level = self.b.cast(CastOp::SExt, level, ir::Type::I64);
                let step = size_of::<ir::image::Descriptor>() as i64;
                return Ok(Some(smallvec![self.b.offset(image, level, step)]));
            }
            (Known::Handle, &[handle]) => {
                let wide = self.b.resize(CastOp::ZExt, handle, ir::Type::I64);
                return Ok(Some(smallvec![self.b.cast(CastOp::Bitcast, wide, ir::Type::PTR)]));
            }
            (Known::Math, [_, ..]) if crate::symbols::sleef_has(&call.callee().name()) => {
                Op::Math(name())
            }
            (Known::Math, _) => return Err(format!("undefined function '{}'", name())),
            (Known::Host, _) => Op::CallHost(name()),
            _ => return Ok(None),
        };
        self.push_call(op, call, &args).map(Some)
    }

    /// CUDA's registers hold 32 bits.
    fn answer(&mut self, call: Value, answer: ir::Value) -> Result<Values, Reason> {
        Ok(smallvec![self.b.resize(CastOp::ZExt, answer, Part::lane(call.ty())?.ty)])
    }

    fn query_by_dimension(&mut self, query: ir::PerDimension, dimension: ir::Value) -> ir::Value {
        let beyond = self.b.int(ir::Type::I64, query.beyond());
        match self.b.function.bits_of(dimension) {
            Some(known @ 0..3) => self.b.query(query.query(known as u8)),
            Some(_) => beyond,
            None => (0..3).fold(beyond, |otherwise, candidate| {
                let is_this = self.b.compare_imm(IntCmp::Eq, dimension, candidate.into());
                let answer = self.b.query(query.query(candidate));
                self.b.select(is_this, answer, otherwise)
            }),
        }
    }
}
