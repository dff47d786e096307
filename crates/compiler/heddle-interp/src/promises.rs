//! Checks the promises that flags make, but for those against wrapping, which `arithmetic` checks.
//!
//! A promise about a result binds only those who use the result, so a broken one gives junk. The
//! promises about a call or a parameter always bind, so a broken one is an error.

use heddle_ir::{Flags, Inst, Op, Type, Value};

use crate::aliases::{Aliases, UNRESTRICTED};
use crate::arithmetic::signed;
use crate::thread::Thread;
use crate::{Bits, Error, float};

impl Thread<'_> {
    /// Starts to follow the pointers of the outermost call, unless each `NO_ALIAS` parameter is
    /// the only way into its object.
    pub fn watch_aliases(&mut self) {
        let function = self.frame().code.function;
        let is_pointer = |param: &Value| function[*param].ty == Type::PTR;
        let pointers = || function.params().iter().copied().filter(is_pointer);
        let is_restricted = |param: &Value| function[*param].flags.contains(Flags::NO_ALIAS);
        let address = |param| self.frame().lane(param, 0) as u64;
        let has_rival = |param: Value| {
            let others = pointers().filter(|&other| other != param).map(address);
            let variables = self.item.iter().flat_map(|item| item.group.program_variables());
            others.chain(variables).any(|other| self.may_share_object(address(param), other))
        };
        if !pointers().filter(is_restricted).any(has_rival) {
            return;
        }
        self.aliases = Some(Aliases::default());
        for (param, number) in pointers().zip(2..) {
            let origin = if is_restricted(&param) { number << 64 } else { UNRESTRICTED };
            self.frame_mut().lanes_mut(param)[0] |= origin;
        }
    }

    /// Whether one lane's result keeps the promises of its instruction.
    pub fn keeps_promises(&self, inst: &Inst, lane: usize, result: Bits) -> bool {
        let frame = self.frame();
        let operand = |&arg: &Value| (frame.code.function[arg].ty, frame.lane(arg, lane));
        if inst.flags.contains(Flags::IN_BOUNDS) && matches!(inst.op, Op::Offset(_)) {
            return self.may_share_object(operand(&inst.args[0]).1 as u64, result as u64);
        }
        if inst.flags.contains(Flags::FAR_FROM_WRAP) && matches!(inst.op, Op::Cast(_)) {
            let (ty, bits) = operand(&inst.args[0]);
            // Half of the margin that `SMALL_OBJECT_BYTES` leaves is the passes' to spend.
            let wrap_point: u128 = 1 << (ty.bits() - 1);
            return signed(ty, bits).unsigned_abs() < wrap_point - (wrap_point >> 8);
        }
        let is_ruled_out = |(ty, bits): (Type, Bits)| {
            let number = float::read(ty, bits);
            inst.flags.contains(Flags::NO_NANS) && number.is_nan()
                || inst.flags.contains(Flags::NO_INFINITIES) && number.is_infinite()
        };
        // The operand that a `Select` does not choose may be anything.
        let operands = if inst.op == Op::Select { &[] } else { &inst.args[..] };
        let all = operands.iter().map(operand).chain([(inst.ty, result)]);
        !all.filter(|(ty, _)| ty.is_float()).any(is_ruled_out)
    }

    /// Refuses an instruction that learns from other threads within an `ISOLATED` call.
    pub fn check_isolation(&self, value: Value) -> Result<(), Error> {
        let code = self.frame().code;
        let op = &code.function[value].op;
        let is_atomic = op.access().is_some_and(|access| !access.is_plain());
        if matches!(op, Op::Fence(_)) || is_atomic && code.used.contains(value) {
            return Err(Error::NotIsolated(op.to_string()));
        }
        Ok(())
    }
}
