//! Walks a function and sends each instruction to its family.

use heddle_ir::{self as ir, CastOp, Location, Op, Space};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::parts::{Part, Values, parts};
use super::program::{ModuleImport, Reason};
use super::variables;
use crate::Error;
use crate::clean::Numbering;
use crate::raw::{Opcode, Type, Value};

pub struct FunctionImport<'a> {
    pub program: &'a mut ModuleImport,
    pub source: Value,
    pub numbering: &'a Numbering,
    pub b: ir::Builder<'a>,
    pub values: FxHashMap<Value, Values>,
    pub spaces: FxHashMap<Value, Space>,
    pub result_pointer: Option<ir::Value>,
}

pub fn import(program: &mut ModuleImport, source: Value) -> Result<ir::Function, Error> {
    let numbering = Numbering::new(source);
    let mut function = ir::Function::new(source.name(), &[], ir::Type::VOID);
    function.location = source.absolute_position().map(|at| Location {
        file: program.file(at.file),
        line: at.line,
        column: 1,
    });
    // Each block keeps its number.
    for _ in 1..numbering.blocks.len() {
        function.add_block();
    }
    let mut body = FunctionImport {
        program,
        source,
        numbering: &numbering,
        b: ir::Builder::new(&mut function, ir::Function::ENTRY),
        values: FxHashMap::default(),
        spaces: FxHashMap::default(),
        result_pointer: None,
    };
    body.receive_arguments().map_err(|why| Error::at(source.position(), why))?;
    for &block in numbering.graph.order() {
        body.b.block = block;
        body.b.location = None;
        for instruction in numbering.blocks[block].instructions() {
            body.b.location = body.program.location(instruction).or(body.b.location);
            let values = body
                .translate(instruction)
                .map_err(|why| Error::at(instruction.position().or(source.position()), why))?;
            if !instruction.ty().is_void() {
                body.values.insert(instruction, values);
            }
        }
    }
    Ok(function)
}

impl FunctionImport<'_> {
    /// Translates an instruction or a constant expression.
    fn translate(&mut self, value: Value) -> Result<Values, Reason> {
        use Opcode::*;
        let unsupported = || format!("this construct is not supported: {}", value.text().trim());
        let opcode = value.opcode().ok_or_else(unsupported)?;
        match opcode {
            LLVMPHI => {
                let parts = self.parts(value.ty())?;
                Ok(parts.iter().map(|p| self.b.function.add_param(self.b.block, p.ty)).collect())
            }
            LLVMRet | LLVMBr | LLVMSwitch | LLVMUnreachable => {
                self.terminate(value, opcode).map(|()| Values::new())
            }
            LLVMAdd | LLVMSub | LLVMMul | LLVMUDiv | LLVMSDiv | LLVMURem | LLVMSRem | LLVMShl
            | LLVMLShr | LLVMAShr | LLVMAnd | LLVMOr | LLVMXor => self.integer(value, opcode),
            LLVMFNeg | LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFDiv | LLVMFRem => {
                self.float(value, opcode)
            }
            LLVMICmp => self.compare_integers(value),
            LLVMFCmp => self.compare_floats(value),
            LLVMTrunc | LLVMZExt | LLVMSExt | LLVMFPToUI | LLVMFPToSI | LLVMUIToFP | LLVMSIToFP
            | LLVMFPTrunc | LLVMFPExt | LLVMPtrToInt | LLVMPtrToAddr | LLVMIntToPtr => {
                self.convert(value, opcode)
            }
            LLVMAddrSpaceCast | LLVMFreeze => self.get(value.operand(0)),
            LLVMBitCast => self.bitcast(value),
            LLVMSelect => self.select(value),
            LLVMExtractElement => self.extract_element(value),
            LLVMInsertElement => self.insert_element(value),
            LLVMShuffleVector => self.shuffle(value),
            LLVMExtractValue => self.extract_member(value),
            LLVMInsertValue => self.insert_member(value),
            LLVMAlloca => self.allocate(value),
            LLVMGetElementPtr => self.address(value),
            LLVMLoad => self.load(value),
            LLVMStore => self.store(value),
            LLVMAtomicRMW => self.atomic(value),
            LLVMAtomicCmpXchg => self.compare_exchange(value),
            LLVMFence => Ok(self.fence(value)),
            LLVMCall => self.call(value),
            _ => Err(unsupported()),
        }
    }

    pub fn parts(&self, ty: Type) -> Result<SmallVec<[Part; 4]>, Reason> {
        parts(self.program.layout, ty)
    }

    pub fn get(&mut self, value: Value) -> Result<Values, Reason> {
        if let Some(known) = self.values.get(&value) {
            return Ok(known.clone());
        }
        if value.is_variable() {
            let global = self.program.globals.get(&value).copied();
            let address =
                self.at_entry(Op::GlobalAddr(global.ok_or_else(|| variables::undefined(value))?));
            self.values.insert(value, smallvec![address]);
            return Ok(smallvec![address]);
        }
        if value.is_undefined() || value.is_zero() {
            let op = if value.is_undefined() { Op::Undef } else { Op::Const(0) };
            let parts = self.parts(value.ty())?;
            return Ok(parts
                .iter()
                .map(|part| self.b.function.intern(op.clone(), part.ty))
                .collect());
        }
        if let Some(count) = value.ty().member_count().filter(|_| value.member(0).is_some()) {
            let mut all = Values::new();
            for member in (0..count).filter_map(|index| value.member(index)) {
                all.extend(self.get(member)?);
            }
            return Ok(all);
        }
        match variables::number(value) {
            Some(bits) => Ok(smallvec![self.number(Part::lane(value.ty())?.ty, bits)]),
            None => self.translate(value),
        }
    }

    /// The only part of a scalar.
    pub fn scalar(&mut self, value: Value) -> Result<ir::Value, Reason> {
        match self.get(value)?[..] {
            [only] => Ok(only),
            _ => Err(format!("a scalar is needed in place of {}", value.ty().text())),
        }
    }

    pub fn number(&mut self, ty: ir::Type, bits: u128) -> ir::Value {
        let low = self.b.function.constant(ty, bits as u64);
        if bits >> 64 == 0 || ty != ir::Type::I128 {
            return low;
        }
        let high = self.b.function.constant(ty, (bits >> 64) as u64);
        let high = self.b.binary_imm(ir::BinaryOp::Shl, high, 64);
        self.b.binary(ir::BinaryOp::Or, high, low)
    }

    /// An address that holds throughout the function.
    pub fn at_entry(&mut self, op: Op) -> ir::Value {
        self.b.function.append(ir::Function::ENTRY, ir::Inst::new(op, ir::Type::PTR, &[]))
    }

    /// Applies `lane` to the first parts of the operands, then to the second, and so on. A scalar
    /// operand goes with every lane.
    pub fn each_lane(
        &mut self,
        operands: impl IntoIterator<Item = Value>,
        mut lane: impl FnMut(&mut Self, &[ir::Value]) -> ir::Value,
    ) -> Result<Values, Reason> {
        let operands: SmallVec<[Values; 3]> =
            operands.into_iter().map(|operand| self.get(operand)).collect::<Result<_, _>>()?;
        let count = operands.iter().map(Values::len).max().unwrap_or(0);
        let args = |index: usize| -> Values {
            operands.iter().map(|parts| parts[index.min(parts.len() - 1)]).collect()
        };
        Ok((0..count).map(|index| lane(self, &args(index))).collect())
    }

    /// Clears the bits that an integer of an odd width does not have.
    pub fn wrap(&mut self, value: ir::Value, part: Part) -> ir::Value {
        if !part.is_odd() {
            return value;
        }
        let mask = self.number(part.ty, u128::MAX >> (128 - part.bits));
        self.b.binary(ir::BinaryOp::And, value, mask)
    }

    /// Fills the bits that an integer of an odd width does not have with its sign.
    pub fn spread_sign(&mut self, value: ir::Value, part: Part) -> ir::Value {
        if !part.is_odd() {
            return value;
        }
        let unused = i64::from(part.ty.bits() - part.bits);
        let raised = self.b.binary_imm(ir::BinaryOp::Shl, value, unused);
        self.b.binary_imm(ir::BinaryOp::AShr, raised, unused)
    }

    /// The same bits as another type of the same size.
    pub fn reinterpret(&mut self, value: ir::Value, ty: ir::Type) -> ir::Value {
        if self.b.ty(value) == ty { value } else { self.b.cast(CastOp::Bitcast, value, ty) }
    }
}
