//! The figures of the cost model, for a core with two vector units, two load ports and one store
//! port. They are in cycles unless they say otherwise, and only their ratios matter.
//!
//! None is the result of a recorded measurement of one instruction. Each is marked as one of:
//!
//! - *ports*: follows from the units and ports above;
//! - *typical*: a round figure for that instruction on recent x86 cores;
//! - *estimate*: a judgement, which only the speed of whole kernels supports.

pub struct Costs {
    pub arithmetic: Arithmetic,
    pub memory: Memory,
    pub latency: Latency,
    pub registers: Registers,
    pub overlap: Overlap,
    pub divergence: IdleLanes,
    pub code_size: CodeSize,
}

/// How long an instruction keeps the arithmetic units busy.
pub struct Arithmetic {
    /// A simple operation, for each register that it fills. *Ports.*
    pub simple: f64,
    /// A comparison or a selection within one register. *Estimate.*
    pub compare: f64,
    /// Each further register of one, whose mask is split and joined. *Estimate.*
    pub compare_per_further_register: f64,
    /// Address arithmetic, most of which an addressing mode absorbs. *Estimate.*
    pub address: f64,
    /// An operation on an affine value, which the more numerous scalar units run. *Estimate.*
    pub affine: f64,
    /// A floating-point division or square root, for each bit: 11 cycles for 512 bits. *Typical.*
    pub float_division_per_bit: f64,
    /// The least that one takes. *Typical.*
    pub float_division_least: f64,
    /// An integer division, which has no vector instruction, before its lanes count. *Estimate.*
    pub integer_division: f64,
    /// What each lane adds to it. *Estimate.*
    pub integer_division_per_lane: f64,
    /// A function of the math library, for each register. *Estimate.*
    pub math_function: f64,
    /// A fence, a prefetch, the test of a fast path or the setting of a variable. *Estimate.*
    pub bookkeeping: f64,
    /// A call or another operation with side effects, in scalar code. *Estimate.*
    pub serial: f64,
    /// The same for each lane of a vector, with the moves out of it and back. *Estimate.*
    pub serial_per_lane: f64,
    /// Combining the masks at a divergent branch. *Estimate.*
    pub masked_branch: f64,
    /// A divergent branch in scalar code, which is hard to predict. *Estimate.*
    pub scalar_branch: f64,
    /// Stepping from one gang or trip to the next. *Estimate.*
    pub loop_step: f64,
}

/// How long an access keeps the load and store ports busy.
pub struct Memory {
    /// One register. *Ports.*
    pub load: f64,
    /// One register. *Ports.*
    pub store: f64,
    /// One register, under a mask that is in a vector register. *Estimate.*
    pub masked_load: f64,
    /// One register, by a blend or behind a test, where masked stores are slow. *Estimate.*
    pub slow_masked_store: f64,
    /// Each 32-bit lane of a gather or a scatter. *Estimate.*
    pub gather_per_lane: f64,
    /// The shuffles that sort one member out of each lane's struct, for each register. *Estimate.*
    pub transpose_member: f64,
    /// Each lane of a walk down columns, if the gang does not transpose it. *Estimate.*
    pub column_per_lane: f64,
    /// The scalar test of a guess that addresses are contiguous. *Estimate.*
    pub guess_test: f64,
    /// The chance that such a guess fails, for each lane of a row. *Estimate.*
    pub guess_failure_per_lane: f64,
    /// The test that scattered lanes lie within a window. *Estimate.*
    pub window_test: f64,
    /// Picking one register of lanes out of a window, for each register of that. *Estimate.*
    pub window_pick: f64,
    /// An atomic update that other threads may see: a locked instruction. *Typical.*
    pub locked_update: f64,
    /// An atomic update of local memory: a plain load and store. *Estimate.*
    pub local_update: f64,
    /// What each further lane adds to a retried compare-and-exchange, as a share of it. *Estimate.*
    pub retries_per_lane: f64,
    /// Combining a gang's operands so that one update does for all. *Estimate.*
    pub combine_updates: f64,
}

/// How long a result keeps its users waiting.
pub struct Latency {
    /// *Typical.*
    pub integer: f64,
    /// *Typical*, between the scalar and the vector instruction.
    pub integer_product: f64,
    /// *Typical.*
    pub integer_division: f64,
    /// *Typical.*
    pub float: f64,
    /// A division, a square root or its reciprocal. *Typical.*
    pub float_division: f64,
    /// A comparison of vectors that gives a mask. *Typical.*
    pub vector_compare: f64,
    /// From the first-level cache. *Typical.*
    pub load: f64,
    /// A gather's, as a multiple of the time that it keeps the ports busy. *Estimate.*
    pub gather_factor: f64,
}

pub struct Registers {
    /// The general registers, less those that hold the stack and loops' state. *Estimate.*
    pub scalar: f64,
    /// The vector registers that are set aside for constants and temporaries. *Estimate.*
    pub reserved_vectors: f64,
    /// Each register too many, to the units and to the ports alike. *Estimate.*
    pub spill: f64,
    /// In a loop, where it is stored and loaded on every trip and upsets the others. *Estimate.*
    pub spill_in_loop: f64,
    /// One whose value never changes, and so is only loaded. *Estimate.*
    pub reload: f64,
}

/// How much a core does at once.
pub struct Overlap {
    /// The cycles of work over which it overlaps one gang or trip with the next. *Estimate.*
    pub window: f64,
    /// The share of the lesser of arithmetic and memory that the greater fails to hide. *Estimate.*
    pub unhidden_share: f64,
}

/// The work that lanes which are off add to masked code, as a share of it.
pub struct IdleLanes {
    /// For each doubling of a gang's lanes. *Estimate.*
    pub per_doubling: f64,
    /// For each of its parts. *Estimate.*
    pub per_part: f64,
}

/// What code costs to compile, in instructions.
pub struct CodeSize {
    /// A loop that runs an operation one lane at a time. *Estimate.*
    pub loop_over_lanes: f64,
    /// Each lane of an access for which there is no gather instruction. *Estimate.*
    pub access_per_lane: f64,
    /// The size at which a region must run twice as fast to be worth compiling. *Estimate.*
    pub budget: f64,
    /// The same where the hottest code is a loop, which has longer to repay it. *Estimate.*
    pub budget_for_loop: f64,
}

/// Intel's cores with AVX2 or AVX-512.
pub const QUICK_GATHERS: Costs = Costs {
    arithmetic: Arithmetic {
        simple: 0.5,
        compare: 0.6,
        compare_per_further_register: 1.0,
        address: 0.05,
        affine: 0.2,
        float_division_per_bit: 0.022,
        float_division_least: 4.0,
        integer_division: 8.0,
        integer_division_per_lane: 0.5,
        math_function: 40.0,
        bookkeeping: 0.5,
        serial: 2.0,
        serial_per_lane: 3.0,
        masked_branch: 1.0,
        scalar_branch: 1.5,
        loop_step: 1.0,
    },
    memory: Memory {
        load: 0.5,
        store: 1.0,
        masked_load: 0.75,
        slow_masked_store: 2.5,
        gather_per_lane: 1.75,
        transpose_member: 3.0,
        column_per_lane: 1.5,
        guess_test: 0.5,
        guess_failure_per_lane: 1.0 / 1024.0,
        window_test: 4.0,
        window_pick: 0.75,
        locked_update: 20.0,
        local_update: 2.0,
        retries_per_lane: 0.05,
        combine_updates: 4.0,
    },
    latency: Latency {
        integer: 1.0,
        integer_product: 5.0,
        integer_division: 30.0,
        float: 4.0,
        float_division: 18.0,
        vector_compare: 3.0,
        load: 5.0,
        gather_factor: 1.5,
    },
    registers: Registers {
        scalar: 12.0,
        reserved_vectors: 3.0,
        spill: 1.0,
        spill_in_loop: 3.0,
        reload: 1.0,
    },
    overlap: Overlap { window: 40.0, unhidden_share: 0.25 },
    divergence: IdleLanes { per_doubling: 0.1, per_part: 0.02 },
    code_size: CodeSize {
        loop_over_lanes: 40.0,
        access_per_lane: 3.0,
        budget: 1500.0,
        budget_for_loop: 6000.0,
    },
};

/// AMD's cores, whose gathers are microcoded, and SSE2, which loads each lane by itself.
pub const SLOW_GATHERS: Costs =
    Costs { memory: Memory { gather_per_lane: 2.5, ..QUICK_GATHERS.memory }, ..QUICK_GATHERS };

/// Arm's cores, which load each lane by itself and have 31 general registers. No kernel has been
/// timed on one, so the other figures are those of x86.
pub const ARM: Costs =
    Costs { registers: Registers { scalar: 24.0, ..SLOW_GATHERS.registers }, ..SLOW_GATHERS };
