//! The entry points. A plan keeps its own buffers, so it asks for no work area.

use heddle_cuda_library::{Handles, Stream, export_with_status, report_unsupported};

use crate::arguments::{basic, kind_of_types, many};
use crate::layout::{Domain, FftType, Problem};
use crate::plan::Plan;
use crate::status::{Failure, Result};

/// As in `cufft.h`.
const VERSION: [i32; 3] = [11, 3, 3];

/// A `cufftHandle`.
type Handle = u32;
type Size<'a> = Option<&'a mut usize>;

struct PlanSlot {
    stream: Stream,
    plan: Option<Plan>,
}

static PLANS: Handles<PlanSlot> = Handles::new();

fn with<T>(handle: Handle, body: impl FnOnce(&mut PlanSlot) -> Result<T>) -> Result<T> {
    PLANS.with(handle as usize, body).unwrap_or(Err(Failure::InvalidPlan))
}

fn check(handle: Handle) -> Result {
    with(handle, |_| Ok(()))
}

fn put<T>(place: Option<&mut T>, value: T) -> Result {
    place.map(|place| *place = value).ok_or(Failure::InvalidValue)
}

fn create(place: Option<&mut Handle>, problem: Option<Problem>) -> Result {
    let place = place.ok_or(Failure::InvalidValue)?;
    let stream = Stream::first().map_err(|_| Failure::Setup)?;
    let handle = PLANS.add(PlanSlot { stream, plan: problem.map(Plan::new).transpose()? });
    *place = handle.try_into().map_err(|_| Failure::Allocation)?;
    Ok(())
}

fn make(handle: Handle, problem: Result<Problem>, size: Size) -> Result {
    with(handle, |entry| {
        Failure::InvalidPlan.unless(entry.plan.is_none())?;
        entry.plan = Some(Plan::new(problem?)?);
        put(size, 0).or(Ok(()))
    })
}

fn measure(handle: Handle, problem: Result<Problem>, size: Size) -> Result {
    check(handle).and(problem).and_then(|_| put(size, 0))
}

export_with_status! {
    Failure::Internal;

    "cufftGetVersion", (version: Option<&mut i32>) {
        put(version, VERSION[0] * 1000 + VERSION[1] * 100 + VERSION[2])
    }
    "cufftGetProperty", (property: u32, value: Option<&mut i32>) {
        put(value, *VERSION.get(property as usize).ok_or(Failure::InvalidType)?)
    }

    "cufftCreate", (place: Option<&mut Handle>) { create(place, None) }
    "cufftDestroy", (handle: Handle) { Failure::InvalidPlan.unless(PLANS.remove(handle as usize)) }
    "cufftSetStream", (handle: Handle, stream: Stream) {
        with(handle, |entry| {
            entry.stream = stream;
            Ok(())
        })
    }
    "cufftGetSize", (handle: Handle, size: Size) { check(handle).and_then(|()| put(size, 0)) }
    "cufftSetAutoAllocation", (handle: Handle, _is_automatic: i32) { check(handle) }
    "cufftSetWorkArea", (handle: Handle, _area: usize) { check(handle) }
}

/// Exports the functions that take one description of a transform.
macro_rules! plan_functions {
    ($form:literal ($($name:ident: $ty:ty),*) $problem:block) => {
        plan_functions!(@with_handle $form ($($name: $ty),*) $problem);
        export_with_status! {
            Failure::Internal;
            concat!("cufftPlan", $form), (place: Option<&mut Handle>, $($name: $ty),*) {
                create(place, Some($problem?))
            }
            concat!("cufftEstimate", $form), ($($name: $ty,)* size: Size) {
                $problem.and_then(|_| put(size, 0))
            }
        }
    };
    (@with_handle $form:literal ($($name:ident: $ty:ty),*) $problem:block) => {
        export_with_status! {
            Failure::Internal;
            concat!("cufftMakePlan", $form), (handle: Handle, $($name: $ty,)* size: Size) {
                make(handle, $problem, size)
            }
            concat!("cufftGetSize", $form), (handle: Handle, $($name: $ty,)* size: Size) {
                measure(handle, $problem, size)
            }
        }
    };
}

macro_rules! many_functions {
    ($int:ty, $($form:tt)+) => {
        plan_functions!($($form)+ (
            rank: i32, n: *const $int,
            inembed: *const $int, istride: $int, idist: $int,
            onembed: *const $int, ostride: $int, odist: $int,
            kind: i32, batch: $int
        ) {
            let sides = [(inembed, istride, idist), (onembed, ostride, odist)];
            FftType::from_code(kind).and_then(|kind| many(rank, n, sides, kind, batch))
        });
    };
}

macro_rules! function_by_types {
    ($name:literal, $action:ident) => {
        export_with_status! {
            Failure::Internal;
            $name, (
                handle: Handle, rank: i32, n: *const i64,
                inembed: *const i64, istride: i64, idist: i64, input: i32,
                onembed: *const i64, ostride: i64, odist: i64, output: i32,
                batch: i64, size: Size, arithmetic: i32
            ) {
                let sides = [(inembed, istride, idist), (onembed, ostride, odist)];
                let kind = kind_of_types([input, output, arithmetic]);
                $action(handle, kind.and_then(|kind| many(rank, n, sides, kind, batch)), size)
            }
        }
    };
}

plan_functions!("1d" (n: i32, kind: i32, batch: i32) { basic(&[n], kind, batch) });
plan_functions!("2d" (x: i32, y: i32, kind: i32) { basic(&[x, y], kind, 1) });
plan_functions!("3d" (x: i32, y: i32, z: i32, kind: i32) { basic(&[x, y, z], kind, 1) });
many_functions!(i32, "Many");
many_functions!(i64, @with_handle "Many64");
function_by_types!("cufftXtMakePlanMany", make);
function_by_types!("cufftXtGetSizeMany", measure);

/// `wanted` is the kind that the function's name implies. A real transform ignores `direction`.
///
/// # Safety
/// Addresses other than null must be those of arrays with the plan's layouts, whenever its stream
/// gets there.
unsafe fn execute(
    handle: Handle,
    wanted: Option<FftType>,
    arrays: [usize; 2],
    direction: i32,
) -> Result {
    with(handle, |PlanSlot { stream, plan }| {
        let plan = plan.as_mut().ok_or(Failure::InvalidPlan)?;
        let kind = plan.problem.kind;
        Failure::InvalidPlan.unless(wanted.is_none_or(|wanted| wanted == kind))?;
        let is_array = |&start: &usize| start != 0 && start.is_multiple_of(kind.complex_bytes());
        Failure::InvalidValue.unless(arrays.iter().all(is_array))?;
        Failure::InvalidValue
            .unless(kind.domain != Domain::Complex || matches!(direction, -1 | 1))?;
        // SAFETY: the caller's promise.
        unsafe { plan.enqueue(*stream, arrays, direction == 1) }
    })
}

fn single(domain: Domain) -> Option<FftType> {
    Some(FftType { domain, is_double: false })
}

fn double(domain: Domain) -> Option<FftType> {
    Some(FftType { domain, is_double: true })
}

export_with_status! {
    Failure::Internal;

    "cufftExecC2C", (handle: Handle, from: usize, to: usize, direction: i32) {
        execute(handle, single(Domain::Complex), [from, to], direction)
    }
    "cufftExecR2C", (handle: Handle, from: usize, to: usize) {
        execute(handle, single(Domain::FromReal), [from, to], 0)
    }
    "cufftExecC2R", (handle: Handle, from: usize, to: usize) {
        execute(handle, single(Domain::ToReal), [from, to], 0)
    }
    "cufftExecZ2Z", (handle: Handle, from: usize, to: usize, direction: i32) {
        execute(handle, double(Domain::Complex), [from, to], direction)
    }
    "cufftExecD2Z", (handle: Handle, from: usize, to: usize) {
        execute(handle, double(Domain::FromReal), [from, to], 0)
    }
    "cufftExecZ2D", (handle: Handle, from: usize, to: usize) {
        execute(handle, double(Domain::ToReal), [from, to], 0)
    }
    "cufftXtExec", (handle: Handle, from: usize, to: usize, direction: i32) {
        execute(handle, None, [from, to], direction)
    }
}

fn on_several_devices() -> Result {
    report_unsupported("cuFFT on several devices");
    Err(Failure::NotSupported)
}

// The header refuses these, but CuPy cannot be loaded without them. None reads its arguments.
export_with_status! {
    Failure::Internal;

    "cufftXtSetGPUs", () { on_several_devices() }
    "cufftXtSetWorkArea", () { on_several_devices() }
    "cufftXtMemcpy", () { on_several_devices() }
    "cufftXtExecDescriptorC2C", () { on_several_devices() }
    "cufftXtExecDescriptorZ2Z", () { on_several_devices() }
}
