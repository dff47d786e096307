//! The cost model: how wide a region's gang is, and how many vectors it interleaves.
//!
//! It estimates the cycles per work-item in the region's hottest code for each gang that tiles the
//! box. More parts hide the latency of a dependent chain and share loads between rows or columns,
//! until the registers run out or the code takes too long to compile.

use heddle_ir::{BinaryOp, Block, EntitySet, Function, Op, Query, SecondaryMap, UnaryOp, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Target;
use crate::analysis::{Analyzed, Pattern, Scope, Shape, Weights, clusters, weight_of};
use crate::passes::SHARED_ARENA_LANES;
use crate::vectorize::Gang;

const MOST_PARTS: u32 = 16;

/// One vector, or one warp, for a box of which only the first `reach` positions matter.
pub fn narrowest_gang(extent: [u32; 3], reach: [u32; 3], in_warps: bool, target: Target) -> Gang {
    let fitting =
        |axis: usize| reach[axis].next_power_of_two().min(1 << extent[axis].trailing_zeros());
    let row_width = target.lanes().min(fitting(0));
    if in_warps {
        return Gang { row_width, columns: extent[0] / row_width, ..Gang::SINGLE };
    }
    let part_rows = if row_width == 1 { 1 } else { (target.lanes() / row_width).min(fitting(1)) };
    Gang { row_width, part_rows, ..Gang::SINGLE }
}

/// The cheapest gang made of `narrow` parts, or of single lanes.
pub fn choose_gang(function: &Function, narrow: Gang, extent: [u32; 3], target: Target) -> Gang {
    let code = Analyzed::new(function, Scope { extent: [extent[0], extent[1], 1] });
    let model = Model::new(&code, narrow, target);
    let shares_arena = code.insts().any(|inst| function[inst].op == Op::Query(Query::GangLane));
    let most_lanes = if shares_arena { SHARED_ARENA_LANES } else { u32::MAX };
    let tilings = |part: Gang| {
        let counts = move |axis: usize| {
            (1..=MOST_PARTS)
                .filter(move |n| (extent[axis] / part.extent()[axis]).is_multiple_of(*n))
        };
        counts(0)
            .flat_map(move |columns| counts(1).map(move |bands| Gang { columns, bands, ..part }))
    };
    let candidates = tilings(narrow).chain(tilings(Gang::SINGLE)).filter(|gang| {
        gang.parts() as u32 <= MOST_PARTS && gang.parts() as u32 * gang.width() <= most_lanes
    });
    let costs = candidates.map(|gang| (model.cost(gang), gang));
    costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(narrow, |(_, gang)| gang)
}

/// The instructions that differ between work-items in the same way.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// Cycles on the arithmetic ports, and on those for memory, as vectors and as scalars.
    vector: [f64; 2],
    scalar: [f64; 2],
    /// Registers held at the fullest point.
    registers: f64,
}

/// Indexed by whether a value differs between columns, then between rows.
type Tallies = [[Tally; 2]; 2];

struct Model {
    target: Target,
    all: Tallies,
    /// The longest dependent chain that the next trip, or the next gang, must wait for.
    latency: f64,
    is_loop: bool,
    /// The accesses that are gathers unless the gang transposes.
    column_walks: f64,
    /// The share of the work that lanes do or skip by their data.
    divergence: f64,
    size: f64,
}

impl Model {
    fn new(code: &Analyzed, narrow: Gang, target: Target) -> Model {
        let function = code.function;
        let weights = Weights::new(function, &code.structure);
        let own_work = |block: Block| {
            let work: u64 =
                function[block].insts.iter().map(|&inst| weight_of(&function[inst].op)).sum();
            // A masked loop after its unmasked copy makes about one trip.
            let is_masked = code.uniformity.lanes(block) != crate::analysis::Lanes::ALL;
            work * weights.frequency(block) / (1 + u64::from(is_masked))
        };
        let loops = &code.structure.loops;
        let mut work_by_loop = FxHashMap::default();
        code.blocks().for_each(|block| {
            *work_by_loop.entry(loops.innermost(block)).or_insert(0) += own_work(block)
        });
        let hottest = work_by_loop
            .into_iter()
            .max_by_key(|&(this, work)| (work, this))
            .and_then(|(this, _)| this);
        let blocks: Vec<Block> =
            code.blocks().filter(|&block| loops.innermost(block) == hottest).collect();

        let masked = blocks
            .iter()
            .filter(|&&block| code.uniformity.lanes(block) != crate::analysis::Lanes::ALL);
        let mut model = Model {
            target,
            all: Tallies::default(),
            latency: 0.0,
            column_walks: 0.0,
            is_loop: hottest.is_some(),
            divergence: masked.count() as f64 / blocks.len() as f64,
            size: code.insts().filter(|&inst| !code.shape(inst).is_uniform()).count() as f64,
        };
        for &block in &blocks {
            model.count_arithmetic(code, block);
            model.count_memory(code, block, narrow);
        }
        model.count_registers(code, &blocks);
        model.latency = model.chain(code, &blocks);
        model
    }

    fn tally(&mut self, shape: Shape) -> &mut Tally {
        &mut self.all[usize::from(!shape.is_affine())][usize::from(if shape.is_affine() {
            shape.y().is_none()
        } else {
            shape.y() != Some(0)
        })]
    }

    fn count_arithmetic(&mut self, code: &Analyzed, block: Block) {
        let lanes = f64::from(self.target.lanes());
        for &value in &code.function[block].insts {
            let (inst, shape) = (&code.function[value], code.shape(value));
            let registers = f64::from(inst.ty.bits().div_ceil(32).max(1));
            let (vector, scalar) = match inst.op {
                Op::Load(access) | Op::Store(access) if access.ordering.is_none() => continue,
                Op::Offset(_) | Op::Cast(heddle_ir::CastOp::SExt) if !shape.is_affine() => {
                    (0.0, 0.0)
                }
                _ if shape.is_affine() => (0.2, 0.2),
                Op::Binary(BinaryOp::FDiv) | Op::Unary(UnaryOp::Sqrt) => {
                    (0.7 * lanes * registers, 4.0)
                }
                Op::Binary(op) if op.is_division() => (lanes * registers, 8.0),
                Op::Math(_) => (40.0 * registers, 40.0),
                Op::Warp(..) | Op::Set(_) | Op::Fence(_) | Op::Prefetch => (0.5, 0.5),
                _ if inst.op.is_pure() => (0.5 * registers, 0.4),
                _ => (3.0 * lanes, 2.0),
            };
            let tally = self.tally(shape);
            tally.vector[0] += vector;
            tally.scalar[0] += scalar;
        }
    }

    fn count_memory(&mut self, code: &Analyzed, block: Block, narrow: Gang) {
        let gather = f64::from(self.target.gather_cost * narrow.width()) / 4.0;
        for cluster in clusters(code, block, narrow.row_width) {
            let members = cluster.members.len() as f64;
            let each = if cluster.is_store { 1.0 } else { 0.5 };
            let registers = (cluster.element_bytes as f64 / 4.0).max(1.0);
            let cycles = match cluster.pattern {
                Pattern::Single => each,
                Pattern::Run(step) => {
                    each * registers * step.abs() as f64 * f64::from(narrow.part_rows)
                }
                Pattern::Scattered if cluster.walks_columns(code) => {
                    self.column_walks += 1.0;
                    0.0
                }
                Pattern::Scattered if cluster.block_length().is_some() => {
                    gather + 3.0 * members * registers
                }
                Pattern::Scattered => members * gather * registers.sqrt(),
            };
            let root = code.shape(cluster.root);
            let is_single = root.x() == Some(0);
            let tally = self.tally(Shape([
                root.x().filter(|_| is_single),
                root.y().filter(|&y| y == 0),
                None,
            ]));
            tally.vector[1] += cycles;
            tally.scalar[1] += members * each;
        }
    }

    /// Finds the fullest point of the blocks, taken as one straight line that repeats.
    fn count_registers(&mut self, code: &Analyzed, blocks: &[Block]) {
        let function = code.function;
        let inside: FxHashSet<Value> = blocks
            .iter()
            .flat_map(|&b| function[b].params.iter().chain(&function[b].insts))
            .copied()
            .collect();
        // A load that feeds one instruction is usually folded into it.
        let mut uses = SecondaryMap::<Value, u32>::new();
        code.insts().flat_map(|inst| &function[inst].args).for_each(|&arg| uses[arg] += 1);
        let registers = |value: Value| match &function[value] {
            inst if code.shape(value).is_affine() || inst.ty == heddle_ir::Type::PTR => 0,
            inst if inst.ty.bits() == 1 && self.target.mask_registers => 0,
            inst if matches!(inst.op, Op::Load(_))
                && uses[value] == 1
                && code.shape(value).y() != Some(0) =>
            {
                0
            }
            inst => inst.ty.bits().div_ceil(32),
        };
        let class = |value: Value| usize::from(code.shape(value).y() != Some(0));
        let mut live = EntitySet::new();
        let (mut now, mut fullest, mut invariant) = ([0; 2], [0; 2], [0; 2]);
        for &block in blocks.iter().rev() {
            let steps = function[block]
                .insts
                .iter()
                .rev()
                .map(|&inst| (Some(inst), function[inst].args.to_vec()));
            let leaving = (None, function[block].terminator.operands().collect());
            let params = function[block].params.iter().map(|&param| (Some(param), Vec::new()));
            for (defined, operands) in [leaving].into_iter().chain(steps).chain(params) {
                if let Some(value) = defined.filter(|&value| live.remove(value)) {
                    now[class(value)] -= registers(value);
                }
                for operand in operands.into_iter().filter(|&operand| live.insert(operand)) {
                    let counts = if inside.contains(&operand) { &mut now } else { &mut invariant };
                    counts[class(operand)] += registers(operand);
                }
                fullest = std::cmp::max_by_key(fullest, now, |counts| counts[0] + 2 * counts[1]);
            }
        }
        for class in 0..2 {
            self.all[1][class].registers = f64::from(fullest[class] + invariant[class]);
        }
    }

    fn chain(&self, code: &Analyzed, blocks: &[Block]) -> f64 {
        let function = code.function;
        // When each value is ready. In a loop, only what the last trip passed on holds a trip back.
        let mut ready = SecondaryMap::<Value, Option<f64>>::new();
        let carried =
            function[blocks[0]].params.iter().filter(|&&param| !code.shape(param).is_affine());
        carried.for_each(|&param| ready[param] = Some(0.0));
        let mut longest: f64 = 0.0;
        for &block in blocks {
            for &value in &function[block].insts {
                let inst = &function[value];
                let start = inst.args.iter().filter_map(|&arg| ready[arg]).reduce(f64::max);
                let start =
                    start.or((!self.is_loop && !code.shape(value).is_affine()).then_some(0.0));
                let slow = inst.ty.is_float()
                    || matches!(inst.op, Op::FloatCmp(_) | Op::Load(_) | Op::Binary(BinaryOp::Mul));
                ready[value] = start.map(|start| start + if slow { 4.0 } else { 1.0 });
                if !self.is_loop {
                    longest = longest.max(ready[value].unwrap_or(0.0));
                }
            }
            for edge in function[block].terminator.edges() {
                for (&param, &arg) in function[edge.target].params.iter().zip(&edge.args) {
                    longest = longest.max(ready[arg].unwrap_or(0.0));
                    ready[param] = ready[param].into_iter().chain(ready[arg]).reduce(f64::max);
                }
            }
        }
        longest
    }

    /// Estimated cycles for each work-item.
    fn cost(&self, gang: Gang) -> f64 {
        let parts = gang.parts() as f64;
        let (mut ports, mut registers) = ([1.0, 0.0], 0.0);
        for (by_column, by_row) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let tally = self.all[by_column][by_row];
            // Scalars are computed for each row, vectors for each band of rows.
            let rows = if by_column == 0 { gang.rows() } else { gang.bands };
            let copies = f64::from([1, gang.columns][by_column] * [1, rows][by_row]);
            let cycles = if gang.width() == 1 { tally.scalar } else { tally.vector };
            ports = [0, 1].map(|port| ports[port] + copies * cycles[port]);
            registers += copies * tally.registers;
        }
        let available =
            if gang.width() == 1 { 12.0 } else { f64::from(self.target.vector_registers) - 3.0 };
        if gang.width() > 1 {
            let (width, bands) = (f64::from(gang.width()), f64::from(gang.bands));
            let each = if gang.transposes() { width / bands + bands.log2() } else { 1.5 * width };
            ports[1] += self.column_walks * parts * each;
        }
        // A spill costs a store and a load on every trip, and upsets the allocation of the rest.
        let spills = (registers - available).max(0.0) * if self.is_loop { 3.0 } else { 1.0 };
        ports = ports.map(|cycles| cycles + spills);
        let throughput = ports[0].max(ports[1]) + 0.25 * ports[0].min(ports[1]);
        // Without a loop, the core overlaps successive gangs as far as its window reaches.
        let overlap = if self.is_loop {
            1.0 - 0.5 * self.divergence * f64::from(gang.width() == 1)
        } else {
            (throughput / 40.0).min(1.0)
        };
        let cycles = (throughput.powi(3) + (self.latency * overlap).powi(3)).cbrt();

        let lanes = parts * f64::from(gang.width());
        let idle_lanes = 1.0
            + self.divergence * if gang.width() == 1 { 0.5 * parts } else { 0.25 + 0.06 * parts };
        let compile_time = 1.0 + self.size * parts / if self.is_loop { 6000.0 } else { 1500.0 };
        cycles / lanes * idle_lanes * compile_time
    }
}
