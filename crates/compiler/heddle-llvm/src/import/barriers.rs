//! Imports PTX's barriers, which have a number and may count the threads that come.

use heddle_ir::abi::NUMBERED_BARRIERS;
use heddle_ir::{
    Access, Arrival, AtomicOp, BinaryOp, CastOp, GlobalData, IntCmp, Language, Op, Ordering, Space,
    Type, Value,
};

use super::body::FunctionImport;
use super::program::Reason;
use crate::primitive::Tally;

/// Barriers count whole warps.
const WARP_SIZE: u64 = Language::Cuda.usual_warp_size() as u64;

const TALLY: Access =
    Access { ordering: Some(Ordering::Relaxed), ..Access::plain(Space::Local, 4) };

impl FunctionImport<'_> {
    /// Without a count, the barrier is for the whole block.
    pub fn numbered_barrier(
        &mut self,
        arrival: Arrival,
        number: Value,
        count: Option<Value>,
    ) -> Result<(), Reason> {
        let known_number = self.b.function.bits_of(number);
        if let Some(number) = known_number.filter(|&number| number >= NUMBERED_BARRIERS.into()) {
            let last = NUMBERED_BARRIERS - 1;
            return Err(format!("there is no barrier {number}: they are numbered 0 to {last}"));
        }
        match count.and_then(|count| self.b.function.bits_of(count)) {
            Some(0) if !arrival.waits => {
                return Err("arriving at a barrier needs a thread count above zero".into());
            }
            Some(count) if !count.is_multiple_of(WARP_SIZE) => {
                return Err(format!(
                    "a barrier's thread count must be a multiple of {WARP_SIZE}, and {count} is not"
                ));
            }
            _ => {}
        }
        if arrival.waits && arrival.aligned && known_number == Some(0) && count.is_none() {
            self.b.push(Op::Barrier, Type::VOID, &[]);
        } else {
            let count = count.unwrap_or_else(|| self.b.int(Type::I32, 0));
            self.b.push(Op::NumberedBarrier(arrival), Type::VOID, &[number, count]);
        }
        Ok(())
    }

    /// `bar.red`. Each barrier has a tally, which its threads clear, add to and read, passing the
    /// barrier after each step. PTX lets no other kind of arrival mix with these.
    pub fn voting_barrier(
        &mut self,
        arrival: Arrival,
        number: Value,
        count: Option<Value>,
        tally: Tally,
        vote: Value,
    ) -> Result<Value, Reason> {
        let (place, zero) = (self.tally_of(number), self.b.int(Type::I32, 0));
        // All are for it if none is against.
        let counted = if matches!(tally, Tally::All) { self.b.not(vote) } else { vote };
        let counted = self.b.cast(CastOp::ZExt, counted, Type::I32);
        self.b.store(place, zero, TALLY);
        self.numbered_barrier(arrival, number, count)?;
        self.b.push(
            Op::Atomic(AtomicOp::Apply(BinaryOp::Add), TALLY),
            Type::I32,
            &[place, counted],
        );
        self.numbered_barrier(arrival, number, count)?;
        let total = self.b.load(Type::I32, place, TALLY);
        self.numbered_barrier(arrival, number, count)?;
        Ok(match tally {
            Tally::Count => total,
            Tally::All => self.b.compare(IntCmp::Eq, total, zero),
            Tally::Any => self.b.compare(IntCmp::Ne, total, zero),
        })
    }

    fn tally_of(&mut self, number: Value) -> Value {
        let globals = &mut self.program.module.globals;
        let tallies = *self.program.tallies.get_or_insert_with(|| {
            globals.push(GlobalData {
                name: "barrier.tallies".into(),
                space: Space::Local,
                size: u64::from(NUMBERED_BARRIERS * Type::I32.bytes()),
                align: TALLY.align,
                bytes: Vec::new(),
                relocations: Vec::new(),
            })
        });
        let first = self.at_entry(Op::GlobalAddr(tallies));
        let index = self.b.binary_imm(BinaryOp::And, number, (NUMBERED_BARRIERS - 1).into());
        let index = self.b.cast(CastOp::ZExt, index, Type::I64);
        self.b.offset(first, index, Type::I32.bytes().into())
    }
}
