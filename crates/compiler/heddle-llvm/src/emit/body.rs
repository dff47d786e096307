//! Walks a function and sends each instruction to its family.

use heddle_ir::{
    self as ir, Edge, EntitySet, Flags, FuncId, Op, PrimaryMap, SecondaryMap, Terminator,
};
use heddle_spmd::Abilities;
use smallvec::SmallVec;

use super::lines::Lines;
use super::poison::possible_poison;
use super::types::llvm_type;
use crate::pairs::{self, FLOAT_TESTS, INT_TESTS};
use crate::raw::{Block, Builder, FUNCTION, ModuleRef, Type, Value};
use crate::target::Instructions;

/// The size of `Body::spare`.
pub const SPARE_BYTES: u64 = 256;

/// What is wrong with the IR that was given.
pub type Fault = String;

pub struct Body<'a> {
    pub source: &'a ir::Function,
    pub b: Builder,
    pub instructions: &'static Instructions,
    pub abilities: &'static Abilities,
    is_optimized: bool,
    /// Stack that the lanes that are off may read and write.
    pub spare: Value,
    pub possible_poison: EntitySet<ir::Value>,
    functions: &'a PrimaryMap<FuncId, Value>,
    values: SecondaryMap<ir::Value, Option<Value>>,
    blocks: SecondaryMap<ir::Block, Option<Block>>,
    slots: PrimaryMap<ir::Slot, Value>,
}

pub fn emit(
    module: ModuleRef,
    source: &ir::Function,
    functions: &PrimaryMap<FuncId, Value>,
    id: FuncId,
    instructions: &'static Instructions,
    is_optimized: bool,
    lines: Option<&Lines>,
) -> Result<(), Fault> {
    let (function, graph) = (functions[id], source.graph());
    let mut body = Body {
        source,
        b: Builder::new(module),
        instructions,
        abilities: instructions.level.abilities(),
        is_optimized,
        spare: module.context().pointer().zero(),
        possible_poison: possible_poison(source),
        functions,
        values: SecondaryMap::new(),
        blocks: SecondaryMap::new(),
        slots: PrimaryMap::new(),
    };
    for &block in graph.order() {
        body.start_block(function, block);
    }
    let scope = lines.map(|lines| (lines, lines.describe(function, source)));
    for &block in graph.order() {
        body.b.append_to(body.block(block));
        for &value in &source[block].insts {
            if let Some((lines, scope)) = scope {
                body.b.locate(lines.location(scope, source, source[value].location));
            }
            body.values[value] = Some(body.translate(&source[value])?);
        }
        body.terminate(&source[block].terminator)?;
    }
    Ok(())
}

impl Body<'_> {
    fn start_block(&mut self, function: Value, block: ir::Block) {
        self.blocks[block] = Some(function.add_block());
        self.b.append_to(self.block(block));
        if block != ir::Function::ENTRY {
            for &param in &self.source[block].params {
                self.values[param] = Some(self.b.phi(self.ty(self.source[param].ty)));
            }
            return;
        }
        for (&param, value) in self.source.params().iter().zip(function.params()) {
            self.values[param] = Some(value);
        }
        self.spare = self.b.alloca(self.b.context.int(128).array(SPARE_BYTES / 16));
        for slot in self.source.slots.values() {
            let object = self.b.alloca(self.b.context.int(8).array(slot.size));
            object.set_align(slot.align);
            self.slots.push(object);
        }
    }

    fn block(&self, block: ir::Block) -> Block {
        self.blocks[block].expect("a reachable block has been started")
    }

    /// A block that follows the current one.
    pub fn add_block(&self) -> Block {
        let block = self.b.block().function().add_block();
        block.move_after(self.b.block());
        block
    }

    pub fn ty(&self, ty: ir::Type) -> Type {
        llvm_type(self.b.context, ty)
    }

    pub fn get(&self, value: ir::Value) -> Result<Value, Fault> {
        let inst = &self.source[value];
        let constant = |bits| self.constant(inst.ty.element(), bits);
        Ok(match &inst.op {
            // Neither `undef` nor `poison` is an ordinary value, and zero costs next to nothing.
            Op::Undef | Op::Const(0) => self.ty(inst.ty).zero(),
            &Op::Const(bits) => self.ty(inst.ty).splat(constant(bits)),
            Op::ConstLanes(lanes) => {
                Value::vector(&lanes.iter().copied().map(constant).collect::<Vec<_>>())
            }
            _ => {
                self.values[value].ok_or_else(|| format!("{value} is used before it is defined"))?
            }
        })
    }

    fn constant(&self, ty: ir::Type, bits: u64) -> Value {
        let bits = self.b.context.int(ty.bits()).int(bits);
        match ty {
            ir::Type::PTR => bits.constant_pointer(self.ty(ty)),
            _ => bits.constant_bitcast(self.ty(ty)),
        }
    }

    fn translate(&self, inst: &ir::Inst) -> Result<Value, Fault> {
        let args: SmallVec<[Value; 4]> =
            inst.args.iter().map(|&arg| self.get(arg)).collect::<Result<_, _>>()?;
        let (b, ty) = (&self.b, self.ty(inst.ty));
        let invalid = || format!("cannot emit {:?} with {} operands", inst.op, args.len());
        let result = match (&inst.op, &args[..]) {
            (&Op::Unary(op), &[a]) => self.unary(op, a, inst.flags),
            (&Op::Binary(op), &[a, c]) if op.is_division() => Some(self.divide(op, inst, a, c)?),
            (&Op::Binary(op), &[a, c]) => self.binary(op, inst, a, c),
            (Op::Ternary(ir::TernaryOp::MulAdd), &[x, y, z]) => {
                Some(self.multiply_add([x, y, z], inst.flags))
            }
            (Op::Ternary(_), [_, _, _]) => self.intrinsic(&inst.op, &args, inst.flags),
            (Op::IntCmp(test), &[a, c]) => {
                pairs::theirs(INT_TESTS, test).map(|t| b.compare(t, a, c))
            }
            (Op::FloatCmp(test), &[a, c]) => pairs::theirs(FLOAT_TESTS, test)
                .map(|test| self.relax(b.compare_floats(test, a, c), inst.flags)),
            (&Op::Cast(op), &[a]) => Some(self.cast(op, a, ty)),
            (Op::Select, &[condition, if_true, if_false]) => {
                Some(b.select(condition, if_true, if_false))
            }
            (&Op::Offset(scale), &[pointer, index]) => Some(self.offset(pointer, index, scale)),
            (Op::Math(name), [_, ..]) => Some(self.math(name, &args)),

            (&Op::SlotAddr(slot), []) => self.slots.get(slot).copied(),
            (&Op::Load(access), [_] | [_, _]) => {
                Some(self.load(inst, access, args.get(1).copied())?)
            }
            (&Op::Store(access), &[_, value, ..]) => {
                Some(self.store(inst, access, value, args.get(2).copied())?)
            }
            (&Op::Atomic(op, access), &[pointer, operand]) => {
                self.atomic(op, access, pointer, operand)
            }
            (&Op::CompareExchange(access), &[pointer, expected, new]) => {
                Some(self.compare_exchange(access, [pointer, expected, new]))
            }
            (&Op::Fence(ordering), []) => Some(self.fence(ordering)),
            (Op::Prefetch, &[pointer]) => Some(self.prefetch(pointer)),
            (Op::MemCopy | Op::MemFill, &[to, from, size]) => {
                Some(self.copy_or_fill(to, from, size))
            }
            (&Op::Call(callee), _) => {
                self.functions.get(callee).map(|&callee| b.call(callee, &args))
            }
            (Op::CallHost(name), _) => Some(self.call_host(name, ty, &args)),

            (Op::Splat, &[a]) => Some(self.splat(a, inst.ty.lanes)),
            (Op::Extract, &[vector, lane]) => Some(self.extract(vector, lane)),
            (Op::Shuffle(lanes), &[a, c]) => {
                // Left to combine shuffles that no pass has tidied, the code generator takes long,
                // and can tie its graph into a cycle if they begin at neighbouring loads.
                let apart =
                    |it: Value| match self.is_optimized || it.is_constant() || !it.ty().is_vector()
                    {
                        true => it,
                        false => self.hide(it),
                    };
                let first = apart(a);
                Some(self.shuffle(first, if c == a { first } else { apart(c) }, lanes))
            }
            (Op::Permute, &[vector, lanes]) => Some(self.permute(vector, lanes)),
            (&Op::Reduce(op), &[vector]) => self.reduce(op, vector),
            (Op::MaskBits, &[mask]) => Some(self.mask_bits(mask)),
            _ => None,
        };
        result.ok_or_else(invalid)
    }

    /// Gives a float instruction the licences among the flags. Contraction has been decided, so
    /// LLVM gets to do more of it only as a part of fast math.
    pub fn relax(&self, result: Value, mut flags: Flags) -> Value {
        if !flags.contains(Flags::REASSOCIATE) {
            flags -= Flags::CONTRACT;
        }
        result.set_fast_math(pairs::fast_math(flags));
        result
    }

    fn call_host(&self, name: &str, result: Type, args: &[Value]) -> Value {
        // C expects a `bool` to fill its register's low bits.
        let widen = |&arg: &Value| match arg.ty() == self.b.context.int(1) {
            true => self.b.resize(arg, self.b.context.int(32), false),
            false => arg,
        };
        let call = self.b.call_named(name, result, &args.iter().map(widen).collect::<Vec<_>>());
        call.add_attribute(FUNCTION, "nounwind");
        call
    }

    fn terminate(&self, terminator: &Terminator) -> Result<(), Fault> {
        match terminator {
            Terminator::Jump(edge) => drop(self.b.jump(self.follow(edge)?)),
            Terminator::Branch(condition, [first, second]) => {
                let (here, if_true) = (self.b.block(), self.follow(first)?);
                // A phi has one value for each source block.
                let if_false = if first.target == second.target {
                    let detour = self.add_block();
                    self.b.append_to(detour);
                    self.b.jump(self.follow(second)?);
                    self.b.append_to(here);
                    detour
                } else {
                    self.follow(second)?
                };
                let branch = self.b.branch(self.get(*condition)?, if_true, if_false);
                if self.source[*condition].flags.contains(Flags::LIKELY) {
                    self.expect_taken(branch);
                }
            }
            Terminator::Return(result) => self.b.ret(result.map(|it| self.get(it)).transpose()?),
            Terminator::Stop => {
                let result = self.ty(self.source.result);
                self.b.ret((!result.is_void()).then(|| result.zero()));
            }
            Terminator::Resume(..) => return Err("cannot emit Resume".into()),
        }
        Ok(())
    }

    /// Passes the edge's arguments from the current block, and gives its target.
    fn follow(&self, edge: &Edge) -> Result<Block, Fault> {
        for (&param, &arg) in self.source[edge.target].params.iter().zip(&edge.args) {
            let (phi, value) = (self.get(param)?, self.get(arg)?);
            if edge.target == ir::Function::ENTRY {
                return Err("an edge leads to the entry".into());
            }
            phi.add_incoming(self.b.block(), value);
        }
        Ok(self.block(edge.target))
    }

    pub fn expect_taken(&self, branch: Value) {
        let context = self.b.context;
        let [taken, other] = [200, 1].map(|weight| context.int(32).int(weight));
        let weights = context.node(&[context.metadata_text("branch_weights"), taken, other]);
        branch.set_metadata("prof", weights);
    }

    /// Chooses between two computations of which only one runs, and most often the first.
    pub fn either(
        &self,
        condition: Value,
        usual: impl FnOnce() -> Value,
        otherwise: impl FnOnce() -> Value,
    ) -> Value {
        let [join, second, first] = [(); 3].map(|()| self.add_block());
        self.expect_taken(self.b.branch(condition, first, second));
        self.b.append_to(first);
        let first = (usual(), self.b.block());
        self.b.jump(join);
        self.b.append_to(second);
        let second = (otherwise(), self.b.block());
        self.b.jump(join);
        self.b.append_to(join);
        if first.0.ty().is_void() {
            return first.0;
        }
        let phi = self.b.phi(first.0.ty());
        [first, second].into_iter().for_each(|(value, from)| phi.add_incoming(from, value));
        phi
    }
}
