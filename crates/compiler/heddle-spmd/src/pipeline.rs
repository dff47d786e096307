//! The passes in their order.

use heddle_ir::{Function, Kernel, Module};

use crate::group::{
    Setting, Tuned, Versions, answer_queries, dispatch, new_group_function, vectorize_trips,
};
use crate::layout::Layout;
use crate::memory::GroupMemory;
use crate::passes::*;
use crate::trace::Trace;
use crate::{Error, Facts, GroupProgram, GroupSize, PassObserver, Target};

/// Compiles one kernel of a module for launches with these facts.
pub fn compile(
    source: &Module,
    kernel: &Kernel,
    facts: Facts,
    target: Target,
    observer: Option<PassObserver>,
) -> Result<GroupProgram, Error> {
    let (mut module, entry) = extract_kernel(source, kernel);
    let (m, mut memory) = (&mut module, GroupMemory::default());
    let mut trace = Trace::new(observer, entry);

    // All that work-items do together is moved into the kernel's own function.
    trace.module("extract-kernel", m, |_| ())?;
    let fields =
        &trace.module("expand-images", m, |m| expand_images(m, entry, kernel, &facts.images))?;
    trace.module("recognize-global-ids", m, |m| {
        if kernel.language.has_regular_grids()
            || matches!(facts.group_size, GroupSize::Merged { .. })
        {
            m.functions.values_mut().for_each(recognize_global_ids);
        }
    })?;
    trace.module("mark-isolated-calls", m, mark_isolated_calls)?;
    trace.module("flatten-calls", m, |m| flatten_calls(m, entry))?;
    let is_lone = facts.group_size == GroupSize::Exact([1; 3]) && target.tune;
    trace.module("split-records", m, |m| is_lone.then(|| split_records(m)))?;
    trace.module("place-variables", m, |m| place_variables(m, &mut memory))?;
    trace.module("pass-implicit-arguments", m, |m| pass_implicit_arguments(m, entry))?;
    trace.kernel("count-barriers", m, |f| count_barriers(f, kernel.warp_size, &mut memory))?;

    // The kernel is specialized for the launch. From `simplify` on it is normalized.
    let layout = &Layout::new(&m.functions[entry], kernel, facts, target);
    let scope = layout.scope();
    trace.kernel("mark-indices", m, |f| facts.small_objects.then(|| mark_indices(f)))?;
    trace.kernel("specialize", m, |f| specialize(f, kernel, layout, facts.strides))?;
    trace.kernel("simplify", m, tidy)?;
    trace.kernel("unroll-barrier-loops", m, |f| target.tune.then(|| unroll_barrier_loops(f)))?;
    trace.kernel("align-barriers", m, |f| align_barriers(f, scope))?;
    trace.kernel("budget-waits", m, budget_waits)?;
    trace.kernel("finish-reads", m, |f| finish_reads(f, scope))?;
    let reconverges = kernel.language.lanes_reconverge();
    trace.kernel("converge-lanes", m, |f| {
        reconverges.then(|| converge_lanes(f, kernel.warp_size))
    })?;
    let mut mailboxes = Mailboxes::default();
    trace.kernel("meet-lanes", m, |f| meet_lanes(f, layout, &mut mailboxes, &mut memory))?;
    trace.kernel("place-private", m, |f| place_private(f, layout, &mut memory))?;
    trace.kernel("count-chunks", m, |f| target.tune.then(|| count_chunks(f, scope)))?;
    trace.kernel("split-inductions", m, |f| split_inductions(f, scope))?;
    trace.kernel("prefetch-ahead", m, |f| target.tune.then(|| prefetch_ahead(f, scope)))?;
    let cuts = trace.kernel("place-cuts", m, |f| place_cuts(f, scope))?;

    // It is cut into stages.
    let mut group = new_group_function(&m.functions[entry]);
    let whole = std::mem::replace(&mut m.functions[entry], group.clone());
    let mut regions = form_regions(whole, &cuts, scope);
    trace.parts("form-regions", m, regions.functions())?;
    meet_lanes_in_regions(&mut regions, layout, &mut mailboxes, &mut memory);
    trace.parts("meet-lanes-in-regions", m, regions.functions())?;
    let mut stages = carry_values(&regions, layout, &mut group, &mut memory)?;
    trace.parts("carry-values", m, stages.functions())?;
    suspend_waits(&mut stages, &mailboxes, layout, &mut group, &mut memory)?;
    trace.parts("suspend-waits", m, stages.functions())?;
    hoist_updates(&mut stages);
    trace.parts("hoist-updates", m, stages.functions())?;

    // Each stage is tuned for the target.
    let setting = Setting { kernel, fields, layout, target };
    let mut versions = Versions::of_all(&stages, setting);
    let mut tune = |name: &'static str, pass: &dyn Fn(&mut Tuned)| {
        versions.iter_mut().filter_map(|it| it.tuned.as_mut()).for_each(pass);
        trace.parts(name, m, versions.iter().map(Versions::latest))
    };
    tune("copy-guarded", &|it| {
        it.declines = copy_guarded(&mut it.function, it.whole, it.row_width)
    })?;
    tune("hold-sums", &|it| hold_sums(&mut it.function, it.scope))?;
    tune("peel-loops", &|it| peel_loops(&mut it.function, it.scope))?;
    tune("copy-branches", &|it| copy_branches(&mut it.function, it.scope))?;
    tune("unroll-row-walks", &|it| unroll_row_walks(&mut it.function, it.scope, it.row_width))?;

    // The stages become vector code, in one function for the group.
    let memory_size = memory.finish()?;
    let vectorize = |f: &mut Function| {
        *f = group;
        dispatch(f, &stages, &versions, &memory, setting)
    };
    let mut regions = trace.kernel("vectorize", m, vectorize)?;
    trace.kernel("vectorize-trips", m, |f| vectorize_trips(f, &mut regions, target))?;
    trace.kernel("answer-queries", m, |f| answer_queries(f, memory_size))?;
    Ok(GroupProgram { module, entry, memory_size, regions })
}
