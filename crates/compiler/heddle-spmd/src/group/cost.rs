//! The cost model: estimated cycles for each work-item in a region's hottest code.
//!
//! More parts hide the latency of a dependent chain and share loads between rows or columns, until
//! the registers run out, too many lanes idle, or the code takes too long to compile. The figures
//! are the target's `Costs`.

use heddle_ir::{
    BinaryOp, Block, CastOp, EntitySet, Op, SecondaryMap, Space, Terminator, Type, UnaryOp, Value,
};
use rustc_hash::FxHashMap;

use crate::Target;
use crate::analysis::{
    Analyzed, Cluster, Lanes, Pattern, Probe, Shape, Weights, Window, clusters, in_vectors,
    weight_of,
};
use crate::target::Costs;
use crate::vectorize::{Gang, combining_op};

/// What one copy of some instructions costs.
#[derive(Clone, Copy, Default)]
struct Tally {
    arithmetic: f64,
    memory: f64,
    /// The registers held at the fullest point.
    registers: f64,
    /// Those that hold values from before the code, which are only ever read.
    invariants: f64,
}

/// How often a gang repeats an instruction.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Copies {
    One,
    PerRow,
    PerColumn,
    PerPart,
}

impl Copies {
    const ALL: [Copies; 4] = [Copies::One, Copies::PerRow, Copies::PerColumn, Copies::PerPart];

    fn of(shape: Shape) -> Copies {
        match (shape.x(), shape.y()) {
            (Some(_), Some(_)) => Copies::One,
            (Some(_), None) => Copies::PerRow,
            (None, Some(0)) => Copies::PerColumn,
            (None, _) => Copies::PerPart,
        }
    }

    fn count(self, gang: Gang) -> f64 {
        [1, gang.rows(), gang.columns, gang.parts() as u32][self as usize].into()
    }
}

/// A region's costs for gangs made of one kind of part.
pub struct Model {
    target: Target,
    costs: &'static Costs,
    part: Gang,
    tallies: [Tally; 4],
    /// The accesses that are gathers unless the gang transposes.
    column_walks: f64,
    /// The longest dependent chain in one trip.
    chain: f64,
    /// How long a trip of a loop must wait for the one before.
    recurrence: f64,
    is_loop: bool,
    /// The share of the blocks that run under masks.
    divergence: f64,
    /// The instructions that each part adds to the code.
    size: f64,
}

/// The blocks of the loop with the most work, without those of its inner loops and those
/// that only run when a fast path declines.
fn hottest_blocks(code: &Analyzed) -> Vec<Block> {
    let (function, loops) = (code.function, &code.structure.loops);
    let weights = Weights::new(code);
    let mut work = FxHashMap::default();
    let mut fallbacks = EntitySet::new();
    for block in code.blocks() {
        let own: u64 =
            function[block].insts.iter().map(|&inst| weight_of(&function[inst].op)).sum();
        let is_fallback = code.structure.dominators.parent(block).is_some_and(|parent| {
            let declined = match &function[parent].terminator {
                Terminator::Branch(test, edges) => {
                    function[*test].op == Op::Surely && edges[1].target == block
                }
                _ => false,
            };
            let is_within = code.uniformity.lanes(block) != Lanes::ALL
                || loops
                    .innermost(block)
                    .is_some_and(|inner| fallbacks.contains(loops.all[inner].header));
            declined || (fallbacks.contains(parent) && is_within)
        });
        if is_fallback {
            fallbacks.insert(block);
        } else {
            *work.entry(loops.innermost(block)).or_insert(0) += own * weights.frequency(block);
        }
    }
    let hottest =
        work.into_iter().max_by_key(|&(this, work)| (work, this)).and_then(|(this, _)| this);
    code.blocks()
        .filter(|&block| loops.innermost(block) == hottest && !fallbacks.contains(block))
        .collect()
}

/// The instructions that one part needs for a block of the region.
fn code_size(code: &Analyzed, block: Block, part: Gang, costs: &Costs) -> f64 {
    let of_instruction = |&inst: &Value| match code.function[inst].op {
        Op::Atomic(..) if combining_op(code, inst).is_some() => 1.0,
        Op::Atomic(..) | Op::CompareExchange(_) | Op::Call(_) | Op::CallHost(_)
            if part.width() > 1 =>
        {
            costs.code_size.loop_over_lanes
        }
        _ => (!code.shape(inst).is_uniform()).into(),
    };
    // No gather instruction takes narrow elements or blocks, so each lane gets code of its own.
    let is_spelled_out = |cluster: &&Cluster| {
        cluster.pattern == Pattern::Scattered
            && (cluster.element_bytes < 4 || cluster.block_length().is_some())
    };
    let spelled_out = clusters(code, block, part.row_width).iter().filter(is_spelled_out).count();
    code.function[block].insts.iter().map(of_instruction).sum::<f64>()
        + f64::from(spelled_out as u32 * part.width()) * costs.code_size.access_per_lane
}

/// The instructions of a block, with the members of each cluster at its anchor.
fn in_emitted_order(code: &Analyzed, block: Block, width: u32) -> Vec<Value> {
    let mut in_place = FxHashMap::<Value, Vec<Value>>::default();
    for cluster in clusters(code, block, width) {
        let members = cluster.members.iter().map(|&(member, _)| member);
        in_place.extend(members.clone().map(|member| (member, Vec::new())));
        in_place.insert(cluster.anchor(), members.collect());
    }
    let insts = code.function[block].insts.iter();
    insts.flat_map(|inst| in_place.remove(inst).unwrap_or_else(|| vec![*inst])).collect()
}

impl Model {
    pub fn new(code: &Analyzed, part: Gang, target: Target) -> Model {
        let blocks = hottest_blocks(code);
        let masked = blocks.iter().filter(|&&block| code.uniformity.lanes(block) != Lanes::ALL);
        let mut model = Model {
            target,
            costs: target.costs(),
            part,
            tallies: Default::default(),
            column_walks: 0.0,
            chain: 0.0,
            recurrence: 0.0,
            is_loop: code.structure.loops.innermost(blocks[0]).is_some(),
            divergence: masked.count() as f64 / blocks.len() as f64,
            size: code.blocks().map(|block| code_size(code, block, part, target.costs())).sum(),
        };
        let mut gathers = EntitySet::new();
        for &block in &blocks {
            model.count_arithmetic(code, block);
            model.count_memory(code, block, &mut gathers);
        }
        model.count_registers(code, &blocks);
        (model.chain, model.recurrence) = model.latencies(code, &blocks, &gathers);
        model
    }

    fn is_scalar(&self) -> bool {
        self.part.width() == 1
    }

    /// The registers that a part fills with elements of this size.
    fn registers(&self, bits: u32) -> f64 {
        (bits * self.part.width()).div_ceil(self.target.vector_bits.max(64)).into()
    }

    fn gather(&self) -> f64 {
        self.costs.memory.gather_per_lane * f64::from(self.part.width())
    }

    fn count_arithmetic(&mut self, code: &Analyzed, block: Block) {
        let (function, width) = (code.function, f64::from(self.part.width()));
        let Costs { arithmetic: cost, memory, .. } = self.costs;
        for &value in &function[block].insts {
            let (inst, shape) = (&function[value], code.shape(value));
            let bits =
                inst.args.iter().map(|&arg| function[arg].ty.bits()).fold(inst.ty.bits(), u32::max);
            let registers = self.registers(bits);
            if let Op::Atomic(_, access) | Op::CompareExchange(access) = inst.op {
                let each = match access.space {
                    Space::Local => memory.local_update,
                    _ => memory.locked_update,
                };
                if !self.is_scalar() && combining_op(code, value).is_some() {
                    self.tallies[Copies::One as usize].memory += each + memory.combine_updates;
                } else {
                    // Lanes that share an address go round a loop of retries one by one.
                    let may_collide = matches!(inst.op, Op::CompareExchange(_))
                        && self.is_loop
                        && code.shape(inst.args[0]).x().is_none_or(|stride| stride == 0);
                    let retries =
                        if may_collide { memory.retries_per_lane * (width - 1.0) } else { 0.0 };
                    self.tallies[Copies::PerPart as usize].memory += each * width * (1.0 + retries);
                }
                continue;
            }
            self.tallies[Copies::of(shape) as usize].arithmetic += match inst.op {
                ref op if in_vectors(op).is_some() => 0.0,
                Op::Offset(_) | Op::Cast(CastOp::SExt) if inst.ty.bits() == 64 => cost.address,
                _ if shape.is_affine() => cost.affine,
                Op::Binary(BinaryOp::FDiv) | Op::Unary(UnaryOp::Sqrt) => {
                    (cost.float_division_per_bit * f64::from(bits) * width)
                        .max(cost.float_division_least)
                }
                Op::Binary(op) if op.is_division() => {
                    cost.integer_division + cost.integer_division_per_lane * width
                }
                Op::Math(_) => cost.math_function * registers,
                Op::IntCmp(_) | Op::FloatCmp(_) | Op::Select => {
                    cost.compare + cost.compare_per_further_register * (registers - 1.0)
                }
                _ if inst.op.is_pure() => cost.simple * registers,
                Op::Set(_) | Op::Fence(_) | Op::Prefetch | Op::Surely => cost.bookkeeping,
                _ if self.is_scalar() => cost.serial,
                _ => cost.serial_per_lane * width,
            };
        }
        if code.divergent_condition(block).is_some() {
            self.tallies[Copies::PerPart as usize].arithmetic +=
                if self.is_scalar() { cost.scalar_branch } else { cost.masked_branch };
        }
    }

    fn count_memory(&mut self, code: &Analyzed, block: Block, gathers: &mut EntitySet<Value>) {
        let cost = &self.costs.memory;
        for cluster in clusters(code, block, self.part.row_width) {
            let (members, root) = (cluster.members.len() as f64, code.shape(cluster.root));
            let is_masked = !self.is_scalar() && code.uniformity.lanes(block) != Lanes::ALL;
            let each = match (cluster.is_store, is_masked) {
                (false, false) => cost.load,
                (false, true) if self.target.abilities().has_mask_registers => cost.load,
                (false, true) => cost.masked_load,
                (true, true)
                    if !self.target.has_quick_masked_stores(cluster.element_bytes as u32) =>
                {
                    cost.slow_masked_store
                }
                (true, _) => cost.store,
            };
            let registers = self.registers(8 * cluster.element_bytes as u32);
            let is_contiguous = root.y().is_some()
                && root.y() == root.x().map(|x| x.wrapping_mul(self.part.row_width.into()));
            let pieces =
                if is_contiguous { 1.0 } else { 2.0 * f64::from(self.part.part_rows) - 1.0 };
            let cycles = match cluster.pattern {
                Pattern::Single if root.y() == Some(0) => each,
                // This is counted for each row, not for each part.
                Pattern::Single => each * pieces / f64::from(self.part.part_rows),
                Pattern::Run(step) => each * (registers * step.abs() as f64).max(pieces),
                Pattern::Scattered if cluster.walks_columns(code) => {
                    self.column_walks += 1.0;
                    0.0
                }
                Pattern::Scattered
                    if let Some(window) = Window::of(code, &cluster, self.target)
                        && self.part.part_rows == 1 =>
                {
                    let (results, table) =
                        (self.registers(32), f64::from(window.vectors()) * self.registers(32));
                    cost.window_test
                        + table * (cost.masked_load + cost.window_pick * members * results)
                }
                // A probe is taken to fail as often as it succeeds.
                Pattern::Scattered
                    if self.part.part_rows == 1
                        && Probe::of(code, &cluster, self.target).is_some() =>
                {
                    cost.window_test + members * self.gather() / 2.0
                }
                Pattern::Scattered if cluster.block_length().is_some() => {
                    // Addresses at known distances need not be taken out of a vector.
                    let lanes = match root.is_affine() && !is_masked {
                        true if root.y() == Some(0) => each * f64::from(self.part.row_width),
                        true => each * f64::from(self.part.width()),
                        false => self.gather(),
                    };
                    lanes + cost.transpose_member * members * registers
                }
                Pattern::Scattered => {
                    gathers.extend(cluster.members.iter().map(|&(member, _)| member));
                    members * self.gather() * (cluster.element_bytes as f64 / 4.0).max(1.0).sqrt()
                }
            };
            // A guess costs its test, and fails more often the longer the row is.
            let guessing = cluster.guess.as_ref().map_or(0.0, |_| {
                cost.guess_test
                    + self.gather() * f64::from(self.part.row_width) * cost.guess_failure_per_lane
            });
            let distinct = Shape(root.0.map(|stride| stride.filter(|&stride| stride == 0)));
            self.tallies[Copies::of(distinct) as usize].memory += cycles + guessing;
        }
    }

    /// Finds the fullest point of the blocks, taken as one straight line that repeats.
    fn count_registers(&mut self, code: &Analyzed, blocks: &[Block]) {
        let function = code.function;
        let mut inside = EntitySet::new();
        inside.extend(
            blocks
                .iter()
                .flat_map(|&b| function[b].params.iter().chain(&function[b].insts))
                .copied(),
        );
        let is_shared = |value: Value| code.shape(value).y() == Some(0);
        let registers = |value: Value| match &function[value] {
            inst if code.shape(value).is_affine() || inst.ty == Type::PTR => 0.0,
            inst if inst.ty == Type::I1 => {
                if self.target.abilities().has_mask_registers {
                    0.0
                } else {
                    self.registers(32)
                }
            }
            // A load that feeds one instruction is folded into it.
            inst if matches!(inst.op, Op::Load(_))
                && code.uses(value) == 1
                && !is_shared(value) =>
            {
                0.0
            }
            inst => self.registers(inst.ty.bits()),
        };
        // Each pair counts the values of each part, then those that rows share.
        let (mut now, mut fullest, mut invariant) = ([0.0; 2], [0.0; 2], [0.0; 2]);
        let mut live = EntitySet::new();
        for &block in blocks.iter().rev() {
            let leaving = (None, function[block].terminator.operands().collect());
            let steps = (in_emitted_order(code, block, self.part.row_width).into_iter().rev())
                .map(|inst| (Some(inst), function[inst].args.to_vec()));
            let params = function[block].params.iter().map(|&param| (Some(param), Vec::new()));
            for (defined, operands) in [leaving].into_iter().chain(steps).chain(params) {
                if let Some(value) = defined.filter(|&value| live.remove(value)) {
                    now[usize::from(is_shared(value))] -= registers(value);
                }
                for operand in operands.into_iter().filter(|&operand| live.insert(operand)) {
                    let counts = if inside.contains(operand) { &mut now } else { &mut invariant };
                    counts[usize::from(is_shared(operand))] += registers(operand);
                }
                if 2.0 * now[0] + now[1] > 2.0 * fullest[0] + fullest[1] {
                    fullest = now;
                }
            }
        }
        for (index, copies) in [Copies::PerPart, Copies::PerColumn].into_iter().enumerate() {
            let tally = &mut self.tallies[copies as usize];
            (tally.registers, tally.invariants) = (fullest[index], invariant[index]);
        }
    }

    /// Plays the blocks with unlimited units: when the first trip ends, and how much later each next.
    fn latencies(
        &self,
        code: &Analyzed,
        blocks: &[Block],
        gathers: &EntitySet<Value>,
    ) -> (f64, f64) {
        let (function, latency) = (code.function, &self.costs.latency);
        let mut ready = SecondaryMap::<Value, f64>::new();
        let mut trip = || {
            let mut end: f64 = 0.0;
            for &block in blocks {
                for &value in
                    function[block].insts.iter().filter(|&&value| !code.shape(value).is_affine())
                {
                    let inst = &function[value];
                    let start = inst.args.iter().map(|&arg| ready[arg]).fold(0.0, f64::max);
                    ready[value] = start
                        + match inst.op {
                            _ if gathers.contains(value) => latency.gather_factor * self.gather(),
                            Op::Binary(BinaryOp::FDiv)
                            | Op::Unary(UnaryOp::Sqrt | UnaryOp::Rsqrt) => latency.float_division,
                            Op::Binary(op) if op.is_division() => latency.integer_division,
                            Op::Load(_) => latency.load,
                            Op::Binary(BinaryOp::Mul) => latency.integer_product,
                            Op::IntCmp(_) | Op::FloatCmp(_) if !self.is_scalar() => {
                                latency.vector_compare
                            }
                            Op::Offset(_) | Op::Cast(CastOp::Bitcast | CastOp::SExt) => 0.0,
                            _ if inst.ty.is_float() => latency.float,
                            _ => latency.integer,
                        };
                    end = end.max(ready[value]);
                }
                for edge in function[block].terminator.edges() {
                    let times: Vec<f64> = edge.args.iter().map(|&arg| ready[arg]).collect();
                    function[edge.target]
                        .params
                        .iter()
                        .zip(times)
                        .for_each(|(&param, time)| ready[param] = ready[param].max(time));
                }
            }
            end
        };
        let first = trip();
        (first, if self.is_loop { ([(); 4].map(|()| trip())[3] - first) / 4.0 } else { 0.0 })
    }

    pub fn cost(&self, gang: Gang) -> f64 {
        let costs = self.costs;
        let total = |of: fn(&Tally) -> f64| {
            Copies::ALL
                .iter()
                .zip(&self.tallies)
                .map(|(copies, tally)| copies.count(gang) * of(tally))
                .sum::<f64>()
        };
        let (parts, width, bands) =
            (gang.parts() as f64, f64::from(gang.width()), f64::from(gang.bands));
        let column_walk = if gang.transposes() {
            width / bands + bands.log2()
        } else {
            costs.memory.column_per_lane * width
        };
        let available = if self.is_scalar() {
            costs.registers.scalar
        } else {
            f64::from(self.target.abilities().vector_registers) - costs.registers.reserved_vectors
        };
        let excess = total(|tally| tally.registers) - available;
        let invariants = total(|tally| tally.invariants);
        let reloads = (excess + invariants).clamp(0.0, invariants) * costs.registers.reload;
        let spills = reloads
            + excess.max(0.0)
                * if self.is_loop { costs.registers.spill_in_loop } else { costs.registers.spill };
        let arithmetic = costs.arithmetic.loop_step + total(|tally| tally.arithmetic) + spills;
        let memory = total(|tally| tally.memory) + self.column_walks * parts * column_walk + spills;
        let throughput =
            arithmetic.max(memory) + costs.overlap.unhidden_share * arithmetic.min(memory);
        // Short trips overlap, so that only what one passes to the next is waited for.
        let windows = throughput / costs.overlap.window;
        let exposed = if self.is_loop { windows - 1.0 } else { windows };
        let latency = self.recurrence.max(self.chain * exposed.clamp(0.0, 1.0));
        // A smooth maximum: each limit begins to show as it nears the other.
        let cycles = (throughput.powi(3) + latency.powi(3)).cbrt();

        let lanes = parts * width;
        // Interleaved single lanes lose their branches, and pay for every access to be guarded.
        let idle = if self.is_scalar() {
            parts - 1.0
        } else {
            costs.divergence.per_doubling * lanes.log2() + costs.divergence.per_part * parts
        };
        let budget =
            if self.is_loop { costs.code_size.budget_for_loop } else { costs.code_size.budget };
        let compile_time = 1.0 + self.size * parts / budget;
        cycles / lanes * (1.0 + self.divergence * idle) * compile_time
    }
}
