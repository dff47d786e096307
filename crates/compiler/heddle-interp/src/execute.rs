//! Runs the instructions of one thread until it has to wait for another.

use heddle_ir::abi::{HOST_STACK_OVERFLOW, HOST_YIELD};
use heddle_ir::image::HOST_IMAGE;
use heddle_ir::{Access, CastOp, Flags, Inst, Op, Space, Terminator, Type};

use crate::aliases::{UNRESTRICTED, origin};
use crate::arithmetic::{binary, cast, compare, regroup, ternary, unary, wrap};
use crate::frame::{Frame, LaneBits};
use crate::memory::apply_atomic;
use crate::object::Object;
use crate::thread::{Pause, Thread};
use crate::{Bits, Error, float, sleef};

impl<'a> Thread<'a> {
    pub fn run(&mut self) -> Result<Pause, Error> {
        self.run_until_pause().map_err(|error| match (&error, self.promise_breaker.get()) {
            (Error::OutOfBounds { .. }, Some(inst)) => {
                let culprit = format!("{} {:?}", inst.op, inst.flags);
                Error::AfterBrokenPromise { error: error.into(), culprit }
            }
            _ => error,
        })
    }

    fn run_until_pause(&mut self) -> Result<Pause, Error> {
        let language = self.item.as_ref().map(|item| item.group.shared.kernel.language);
        let lockstep = language.is_some_and(|language| language.volatile_is_in_step());
        while let Some(frame) = self.frames.last() {
            let Some(value) = frame.pending() else {
                if self.leave_block()? && std::mem::take(&mut self.has_polled) {
                    return Ok(Pause::Polling);
                }
                continue;
            };
            match frame.code.function[value].op {
                Op::Barrier | Op::NumberedBarrier(_) => return Ok(Pause::Barrier),
                Op::Yield => {
                    self.complete(&[]);
                    return Ok(Pause::Polling);
                }
                Op::Warp(op, meeting) => return Ok(Pause::Warp(op, meeting)),
                Op::Load(access) | Op::Store(access) if access.volatile && lockstep => {
                    return Ok(Pause::Lockstep);
                }
                // A function may wait by calling itself.
                Op::Call(_) if self.has_polled => {
                    self.has_polled = false;
                    return Ok(Pause::Polling);
                }
                _ => self.step()?,
            }
        }
        Ok(Pause::Done)
    }

    fn count_step(&mut self) -> Result<(), Error> {
        self.steps += 1;
        let mut of_launch = 0;
        if let Some(item) = &self.item {
            of_launch = item.group.shared.steps.get() + 1;
            item.group.shared.steps.set(of_launch);
        }
        if self.steps > self.interpreter.max_steps || of_launch > self.interpreter.max_launch_steps
        {
            return Err(Error::TooManySteps);
        }
        Ok(())
    }

    /// Runs a terminator, and tells whether it led back.
    fn leave_block(&mut self) -> Result<bool, Error> {
        self.count_step()?;
        let frame = self.frame_mut();
        let result = match &frame.code.function[frame.block].terminator {
            Terminator::Jump(edge) => return Ok(frame.follow(edge)),
            Terminator::Branch(condition, [yes, no]) => {
                return Ok(frame.follow(if frame.lane(*condition, 0) != 0 { yes } else { no }));
            }
            Terminator::Return(value) => frame.gather(value.as_slice()),
            Terminator::Stop => LaneBits::new(),
            Terminator::Resume(..) => return Err(Error::Unsupported("resume".to_owned())),
        };
        self.frames.pop();
        if !self.frames.is_empty() {
            self.complete(&result);
        }
        Ok(false)
    }

    /// Runs the current instruction, which must not be one that waits.
    pub fn step(&mut self) -> Result<(), Error> {
        let value = self.pending();
        let inst = &self.frame().code.function[value];
        if self.frame().is_isolated {
            self.check_isolation(value)?;
        }
        if let Some(access) = inst.op.access() {
            self.has_polled |= !access.is_plain();
            if self.view.is_some() {
                self.check_for_race(&inst.op, access)?;
            }
        } else if let Op::Fence(ordering) = inst.op {
            self.has_polled = true;
            self.view.iter_mut().for_each(|view| view.fence(ordering));
        }
        let frame = self.frame();
        let lanes = |index: usize| frame.lanes(inst.args[index]);
        let operand_type = |index: usize| frame.code.function[inst.args[index]].ty;
        let mut result = LaneBits::new();
        match &inst.op {
            Op::Call(callee) => {
                let (code, junk) = (&self.interpreter.functions[*callee], self.interpreter.junk());
                let mut inner = Frame::new(code, &frame.gather(&inst.args), junk);
                inner.is_isolated = frame.is_isolated || inst.flags.contains(Flags::ISOLATED);
                self.frames.push(inner);
                return self.count_step();
            }
            Op::Set(var) => self.frame_mut().vars[*var] = frame.gather(&inst.args),
            Op::Get(var) => result.extend_from_slice(&frame.vars[*var]),
            Op::Cast(CastOp::Bitcast) if operand_type(0).lanes != inst.ty.lanes => {
                result.extend(regroup(operand_type(0), inst.ty, lanes(0)));
            }
            Op::Shuffle(chosen) => {
                let both = frame.gather(&inst.args);
                result.extend(chosen.iter().map(|&lane| both[lane as usize]));
            }
            Op::Permute => {
                result.extend(lanes(1).iter().map(|&i| lanes(0)[i as usize % lanes(0).len()]));
            }
            Op::Extract => result.extend(lanes(0).get(lanes(1)[0] as usize).copied()),
            Op::Reduce(op) => {
                let combine = |all, &lane| binary(*op, Flags::empty(), inst.ty, all, lane);
                result.extend(lanes(0)[1..].iter().try_fold(lanes(0)[0], combine));
            }
            Op::MaskBits => result.push(lanes(0).iter().rev().fold(0, |bits, on| bits << 1 | on)),
            Op::Store(access) => {
                let ty = operand_type(1);
                for lane in (0..ty.lanes as usize).filter(|&lane| self.is_on(inst, 2, lane)) {
                    let (address, align) = self.place(inst, ty, *access, lane);
                    self.store(ty, address, align, lanes(1)[lane])?;
                }
            }
            _ => {
                for lane in 0..inst.ty.lanes as usize {
                    let bits = self.checked_lane(inst, lane)?;
                    self.frame_mut().lanes_mut(value)[lane] = bits;
                }
                self.frame_mut().next += 1;
                return Ok(());
            }
        }
        self.complete(&result);
        Ok(())
    }

    fn is_on(&self, inst: &Inst, mask_index: usize, lane: usize) -> bool {
        inst.args.get(mask_index).is_none_or(|&mask| self.frame().lane(mask, lane) != 0)
    }

    /// The address of one lane of a load or a store, and the alignment that is promised for it.
    fn place(&self, inst: &Inst, ty: Type, access: Access, lane: usize) -> (Bits, u32) {
        match self.frame().lanes(inst.args[0]) {
            [first] if lane > 0 => (first + lane as Bits * Bits::from(ty.bytes()), 1),
            addresses => (addresses[lane], access.align),
        }
    }

    /// What `compute_lane` gives, or junk if that is unspecified or breaks a promise.
    fn checked_lane(&self, inst: &'a Inst, lane: usize) -> Result<Bits, Error> {
        let mut bits = self.compute_lane(inst, lane)?;
        if !inst.flags.is_empty() {
            bits = bits.filter(|&bits| self.keeps_promises(inst, lane, bits));
            if bits.is_none() {
                self.promise_breaker.set(Some(inst));
            }
        }
        Ok(match bits {
            Some(pointer) if inst.ty.element() == Type::PTR => pointer,
            Some(bits) => wrap(inst.ty, bits),
            None => wrap(inst.ty, self.interpreter.junk()),
        })
    }

    /// One lane of an operation that does not move values between lanes.
    fn compute_lane(&self, inst: &Inst, lane: usize) -> Result<Option<Bits>, Error> {
        let (frame, ty) = (self.frame(), inst.ty);
        let arg = |index: usize| frame.lane(inst.args[index], lane);
        let args = || (0..inst.args.len()).map(arg);
        let operand_type = || frame.code.function[inst.args[0]].ty;
        let unsupported = || Error::Unsupported(inst.op.to_string());
        let item = || self.item.as_ref().ok_or_else(unsupported);
        let holds = |object: &Object| object.range.contains(&(arg(0) as u64));
        Ok(Some(match &inst.op {
            Op::Unary(op) => unary(*op, ty, arg(0)),
            Op::Binary(op) => return Ok(binary(*op, inst.flags, ty, arg(0), arg(1))),
            Op::Ternary(op) => ternary(*op, ty, arg(0), arg(1), arg(2)),
            Op::IntCmp(test) => {
                let ty = operand_type();
                compare(*test, ty, wrap(ty, arg(0)), wrap(ty, arg(1))).into()
            }
            Op::FloatCmp(test) => float::compare(*test, operand_type(), arg(0), arg(1)).into(),
            Op::Cast(op) => return Ok(cast(*op, inst.flags, operand_type(), ty, arg(0))),
            Op::Select => arg(if arg(0) != 0 { 1 } else { 2 }),
            Op::Offset(scale) => {
                let distance = (arg(1) as u64).wrapping_mul(*scale as u64);
                origin(arg(0)) | Bits::from((arg(0) as u64).wrapping_add(distance))
            }
            Op::Math(name) => {
                sleef::call(name, ty, &args().collect::<LaneBits>()).ok_or_else(unsupported)?
            }
            Op::Splat => arg(0),
            Op::Surely | Op::Fence(_) | Op::Prefetch => 0,

            Op::SlotAddr(slot) => frame.slots[*slot].range.start.into(),
            Op::GlobalAddr(global) => UNRESTRICTED | Bits::from(item()?.group.address_of(*global)),
            Op::Query(query) => item()?.answer(*query).ok_or_else(unsupported)?.into(),
            Op::IsIn(Space::Private) => self.slots().any(holds).into(),
            Op::IsIn(_) => item()?.group.local_objects().any(holds).into(),

            Op::Load(_) if !self.is_on(inst, 1, lane) => return Ok(None),
            Op::Load(access) => {
                let (address, align) = self.place(inst, ty, *access, lane);
                self.load(ty, address, align)?
            }
            Op::Atomic(op, access) => {
                self.update(ty, arg(0), *access, |old| apply_atomic(*op, ty, old, arg(1)))?
            }
            Op::CompareExchange(access) => {
                let expected = wrap(ty, arg(1));
                self.update(ty, arg(0), *access, |old| if old == expected { arg(2) } else { old })?
            }
            Op::MemCopy => return self.copy(arg(0), arg(1), arg(2) as u64).map(|()| None),
            Op::MemFill => return self.fill(arg(0), arg(1) as u8, arg(2) as u64).map(|()| None),
            Op::Image(op) => self.image(*op, &args().collect::<LaneBits>())?,
            Op::CallHost(name) if **name == *HOST_IMAGE => {
                return self.image_on_host(&args().collect::<LaneBits>()).map(|()| None);
            }
            Op::CallHost(name) if **name == *HOST_YIELD => 0,
            Op::CallHost(name) if **name == *HOST_STACK_OVERFLOW => {
                return Err(Error::StackOverflow);
            }
            Op::CallHost(name) => {
                let operands: Vec<u64> = args().map(|bits| bits as u64).collect();
                (self.interpreter.host)(name, &operands).ok_or_else(unsupported)?.into()
            }
            _ => return Err(unsupported()),
        }))
    }
}
