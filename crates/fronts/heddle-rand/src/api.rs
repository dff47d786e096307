//! The entry points.

use std::sync::LazyLock;

use heddle_cuda_library::{Handles, Stream, export_with_status};

use crate::directions::{self, DIMENSIONS};
use crate::engine::{Distribution, Family};
use crate::generator::Generator;
use crate::job::Request;
use crate::status::{Failure, Result};

/// As in `curand.h`.
const VERSION: [i32; 3] = [10, 3, 9];

/// A `curandGenerator_t`.
type Handle = usize;

static GENERATORS: Handles<Generator> = Handles::new();

fn with<T>(handle: Handle, body: impl FnOnce(&mut Generator) -> Result<T>) -> Result<T> {
    GENERATORS.with(handle, body).unwrap_or(Err(Failure::NotInitialized))
}

fn create(place: Option<&mut Handle>, kind: i32, is_for_host: bool) -> Result {
    let place = place.ok_or(Failure::Initialization)?;
    let mut generator = Generator::new(kind)?;
    if !is_for_host {
        generator.stream = Some(Stream::first().map_err(|_| Failure::Initialization)?);
    }
    *place = GENERATORS.add(generator);
    Ok(())
}

fn put<T>(place: Option<&mut T>, value: T) -> Result {
    *place.ok_or(Failure::OutOfRange)? = value;
    Ok(())
}

export_with_status! {
    Failure::Internal;

    "curandGetVersion", (version: Option<&mut i32>) {
        put(version, VERSION[0] * 1000 + VERSION[1] * 100 + VERSION[2])
    }
    "curandGetProperty", (property: u32, value: Option<&mut i32>) {
        put(value, *VERSION.get(property as usize).ok_or(Failure::OutOfRange)?)
    }

    "curandCreateGenerator", (place: Option<&mut Handle>, kind: i32) { create(place, kind, false) }
    "curandCreateGeneratorHost", (place: Option<&mut Handle>, kind: i32) { create(place, kind, true) }
    "curandDestroyGenerator", (handle: Handle) {
        Failure::NotInitialized.unless(GENERATORS.remove(handle))
    }

    "curandSetStream", (handle: Handle, stream: Stream) {
        with(handle, |generator| {
            generator.stream = generator.stream.and(Some(stream));
            Ok(())
        })
    }
    "curandSetPseudoRandomGeneratorSeed", (handle: Handle, seed: u64) {
        with(handle, |generator| generator.set_seed(seed))
    }
    "curandSetGeneratorOffset", (handle: Handle, offset: u64) {
        with(handle, |generator| {
            generator.set_offset(offset);
            Ok(())
        })
    }
    "curandSetGeneratorOrdering", (handle: Handle, ordering: i32) {
        with(handle, |generator| generator.set_ordering(ordering))
    }
    "curandSetQuasiRandomGeneratorDimensions", (handle: Handle, dimensions: u32) {
        with(handle, |generator| generator.set_dimensions(dimensions as usize))
    }
    // On a GPU this only does the seeding early. Here each lane is seeded in its first turn.
    "curandGenerateSeeds", (handle: Handle) { with(handle, |_| Ok(())) }
}

/// # Safety
/// Unless it is null, `output` must have room for `count` values whenever the stream gets there.
unsafe fn generate<T>(
    handle: Handle,
    output: *mut T,
    count: usize,
    kind: Family,
    [mean, deviation]: [f64; 2],
) -> Result {
    let from = Distribution { kind, is_wide: size_of::<T>() == 8, mean, deviation };
    let (stream, job) = with(handle, |generator| {
        Failure::OutOfRange.unless(kind != Family::Poisson || is_poisson_mean(mean))?;
        let fits = count <= isize::MAX as usize / size_of::<T>();
        Failure::Launch.unless(count == 0 || (fits && !output.is_null() && output.is_aligned()))?;
        // SAFETY: the caller's promise.
        let request = unsafe { Request::new(from, output.cast(), count) };
        Ok((generator.stream, generator.next_job(request)?))
    })?;
    let Some(stream) = stream else {
        (job.body)(0..job.steps);
        return Ok(());
    };
    let estimate_ns = from.value_ns().saturating_mul(count as u64);
    stream.enqueue(job.steps, estimate_ns, job.body).map_err(|_| match Stream::first() {
        Ok(_) => Failure::Launch,
        Err(_) => Failure::Preexisting,
    })
}

fn is_poisson_mean(mean: f64) -> bool {
    mean > 0.0 && mean <= 400_000.0
}

export_with_status! {
    Failure::Internal;

    "curandGenerate", (handle: Handle, output: *mut u32, count: usize) {
        generate(handle, output, count, Family::Bits, [0.0; 2])
    }
    "curandGenerateLongLong", (handle: Handle, output: *mut u64, count: usize) {
        generate(handle, output, count, Family::Bits, [0.0; 2])
    }
    "curandGenerateUniform", (handle: Handle, output: *mut f32, count: usize) {
        generate(handle, output, count, Family::Uniform, [0.0; 2])
    }
    "curandGenerateUniformDouble", (handle: Handle, output: *mut f64, count: usize) {
        generate(handle, output, count, Family::Uniform, [0.0; 2])
    }
    "curandGenerateNormal", (handle: Handle, output: *mut f32, count: usize, mean: f32, sd: f32) {
        generate(handle, output, count, Family::Normal, [mean.into(), sd.into()])
    }
    "curandGenerateNormalDouble", (handle: Handle, output: *mut f64, count: usize, mean: f64, sd: f64) {
        generate(handle, output, count, Family::Normal, [mean, sd])
    }
    "curandGenerateLogNormal", (handle: Handle, output: *mut f32, count: usize, mean: f32, sd: f32) {
        generate(handle, output, count, Family::LogNormal, [mean.into(), sd.into()])
    }
    "curandGenerateLogNormalDouble", (handle: Handle, to: *mut f64, count: usize, mean: f64, sd: f64) {
        generate(handle, to, count, Family::LogNormal, [mean, sd])
    }
    "curandGeneratePoisson", (handle: Handle, output: *mut u32, count: usize, mean: f64) {
        generate(handle, output, count, Family::Poisson, [mean, 0.0])
    }

    // The handle is the bits of the mean, as `curand_discrete` expects.
    "curandCreatePoissonDistribution", (mean: f64, handle: Option<&mut u64>) {
        let handle = handle.ok_or(Failure::NotInitialized)?;
        Failure::OutOfRange.unless(is_poisson_mean(mean))?;
        *handle = mean.to_bits();
        Ok(())
    }
    "curandDestroyDistribution", (handle: u64) {
        Failure::NotInitialized.unless(is_poisson_mean(f64::from_bits(handle)))
    }
}

fn upper(word: u64) -> u32 {
    (word >> 32) as u32
}

fn vectors_32(is_scrambled: bool) -> Vec<[u32; 32]> {
    let all = directions::all(is_scrambled);
    all.map(|dimension| std::array::from_fn(|bit| upper(dimension.vectors[bit]))).collect()
}

fn vectors_64(is_scrambled: bool) -> Vec<[u64; 64]> {
    directions::all(is_scrambled).map(|dimension| dimension.vectors).collect()
}

fn shifts() -> impl Iterator<Item = u64> {
    (0..DIMENSIONS).map(|index| directions::scrambling(index).1)
}

/// Gives the address of a table that is made on its first use and then kept.
macro_rules! kept {
    ($element:ty, $make:expr) => {{
        static TABLE: LazyLock<Vec<$element>> = LazyLock::new(|| $make);
        TABLE.as_ptr()
    }};
}

export_with_status! {
    Failure::Internal;

    "curandGetDirectionVectors32", (vectors: Option<&mut *const [u32; 32]>, set: i32) {
        match set {
            101 => put(vectors, kept!([u32; 32], vectors_32(false))),
            102 => put(vectors, kept!([u32; 32], vectors_32(true))),
            _ => Err(Failure::OutOfRange),
        }
    }
    "curandGetDirectionVectors64", (vectors: Option<&mut *const [u64; 64]>, set: i32) {
        match set {
            103 => put(vectors, kept!([u64; 64], vectors_64(false))),
            104 => put(vectors, kept!([u64; 64], vectors_64(true))),
            _ => Err(Failure::OutOfRange),
        }
    }
    "curandGetScrambleConstants32", (constants: Option<&mut *const u32>) {
        put(constants, kept!(u32, shifts().map(upper).collect()))
    }
    "curandGetScrambleConstants64", (constants: Option<&mut *const u64>) {
        put(constants, kept!(u64, shifts().collect()))
    }
}
