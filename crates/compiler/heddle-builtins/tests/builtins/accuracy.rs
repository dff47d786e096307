//! Sweeps the math functions against the C library's `long double` ones, special cases included.
//!
//! `SAMPLES` in the environment lengthens the sweep, and `--nocapture` shows the largest errors.

use std::f64::consts::FRAC_PI_2;
use std::process::Command;
use std::{env, fs};

use heddle_runtime::{Launch, LoadedProgram};

use crate::device;

/// A call on `x`, `y` or `n`, the same in C, and the most ulp that the result may be off.
/// No bound is looser than OpenCL's. An empty reference is the call's own `long double` form.
type Row = (&'static str, &'static str, f64);

const OPENCL: &[Row] = &[
    ("exp(x)", "", 1.5),
    ("exp2(x)", "", 1.5),
    ("exp10(x)", "", 1.5),
    ("expm1(x)", "", 2.5),
    ("sinh(x)", "", 2.0),
    ("cosh(x)", "", 2.0),
    ("tanh(x)", "", 3.0),
    ("log(x)", "", 2.0),
    ("log2(x)", "", 2.5),
    ("log10(x)", "", 2.5),
    ("log1p(x)", "", 1.5),
    ("asinh(x)", "", 2.5),
    ("acosh(x)", "", 2.5),
    ("atanh(x)", "", 2.5),
    ("sin(x)", "", 2.0),
    ("cos(x)", "", 2.0),
    ("tan(x)", "", 4.0),
    ("asin(x)", "", 2.5),
    ("acos(x)", "", 1.5),
    ("atan(x)", "", 2.5),
    ("atan2(x, y)", "", 2.5),
    ("sinpi(x)", "sine_pi(x)", 2.5),
    ("cospi(x)", "cosine_pi(x)", 2.5),
    ("tanpi(x)", "sine_pi(x) / cosine_pi(x)", 5.0),
    ("asinpi(x)", "asinl(x) / M_PIl", 4.0),
    ("acospi(x)", "acosl(x) / M_PIl", 4.0),
    ("atanpi(x)", "atanl(x) / M_PIl", 4.0),
    ("atan2pi(x, y)", "atan2l(x, y) / M_PIl", 4.0),
    ("pow(x, y)", "", 1.5),
    ("powr(x, y)", "power_of_positive(x, y)", 1.5),
    ("pown(x, n)", "powl(x, n)", 1.5),
    ("rootn(x, n)", "root(x, n)", 1.5),
    ("sqrt(x)", "", 0.5),
    ("rsqrt(x)", "1 / sqrtl(x)", 2.0),
    ("cbrt(x)", "", 1.0),
    ("hypot(x, y)", "", 1.5),
    ("erf(x)", "", 1.5),
    ("erfc(x)", "", 8.0),
    ("tgamma(x)", "", 6.0),
    ("fmod(x, y)", "", 0.0),
    ("remainder(x, y)", "", 0.0),
    ("round(x)", "", 0.0),
    ("logb(x)", "", 0.0),
    ("ldexp(x, n)", "", 0.5),
    ("fdim(x, y)", "", 0.5),
];

const CUDA: &[Row] = &[
    ("erfcx(x)", "scaled_erfc(x)", 8.0),
    ("normcdf(x)", "erfcl(-x / sqrtl(2)) / 2", 8.0),
    ("erfinv(x)", "inverse_erf(x)", 3.0),
    ("erfcinv(x)", "inverse_erfc(x)", 3.0),
    ("normcdfinv(x)", "0 - sqrtl(2) * inverse_erfc(2 * x)", 5.0),
    ("cyl_bessel_i0(x)", "bessel_i(0, x)", 24.0),
    ("cyl_bessel_i1(x)", "bessel_i(1, x)", 24.0),
    ("rcbrt(x)", "1 / cbrtl(x)", 2.0),
    ("rhypot(x, y)", "1 / hypotl(x, y)", 2.5),
];

struct Format {
    name: &'static str,
    cuda_suffix: &'static str,
    round: fn(f64) -> f64,
    epsilon: f64,
    least_normal: f64,
    largest: f64,
}

const FLOAT: Format = Format {
    name: "float",
    cuda_suffix: "f",
    round: |x| f64::from(x as f32),
    epsilon: f32::EPSILON as f64,
    least_normal: f32::MIN_POSITIVE as f64,
    largest: f32::MAX as f64,
};

const DOUBLE: Format = Format {
    name: "double",
    cuda_suffix: "",
    round: |x| x,
    epsilon: f64::EPSILON,
    least_normal: f64::MIN_POSITIVE,
    largest: f64::MAX,
};

impl Format {
    /// Every pair of special values, and then random pairs from each kind of range.
    fn samples(&self) -> Vec<f64> {
        let least = self.least_normal * self.epsilon;
        let special = [0.0, 0.5, 1.0, 2.0, 3.0, least, self.least_normal, self.largest];
        let special = special.into_iter().chain([f64::INFINITY, f64::NAN]).flat_map(|x| [x, -x]);
        let pairs = special.clone().flat_map(|x| special.clone().flat_map(move |y| [x, y]));
        let (mut random, octaves) = (fastrand::Rng::with_seed(1), self.largest.log2());
        let any = std::iter::repeat_with(|| {
            let (unit, share) = (2.0 * random.f64() - 1.0, random.f64());
            (self.round)(match random.u8(..8) {
                0 => unit * ((2.2 * share - 1.2) * octaves).exp2(),
                1 => unit * (40.0 * share - 20.0).exp2(),
                2 => unit,
                3 => unit * 8.0,
                4 => unit * share * 1.2 * octaves,
                5 => 1.0 + unit * (-30.0 * share).exp2(),
                6 => (unit * 40.0).round() / 2.0,
                _ => (unit * (44.0 * share).exp2()).round() * FRAC_PI_2,
            })
        });
        let count = env::var("SAMPLES").map_or(4096, |count| count.parse().unwrap());
        pairs.chain(any).take(2 * count).collect()
    }

    /// The error of `got` against the exact value `high + low`.
    fn ulps(&self, got: f64, [high, low]: [f64; 2]) -> f64 {
        let rounded = (self.round)(high);
        if got.is_nan() && high.is_nan() || got.is_infinite() && got == rounded {
            return 0.0;
        }
        if !got.is_finite()
            || !high.is_finite()
            || rounded == 0.0 && got.to_bits() == (-rounded).to_bits()
        {
            return f64::INFINITY;
        }
        let octave = f64::from_bits(high.to_bits() & f64::INFINITY.to_bits());
        ((got - high) - low).abs() / (octave.max(self.least_normal) * self.epsilon)
    }

    /// The body of a kernel that writes each row's results for `pairs[i]` to `results`.
    fn body(&self, calls: impl ExactSizeIterator<Item = String>) -> String {
        let (name, rows) = (self.name, calls.len());
        let store = |(row, call)| format!("results[i * {rows} + {row}] = {call};\n");
        let stores: String = calls.enumerate().map(store).collect();
        format!("{name} x = pairs[2 * i], y = pairs[2 * i + 1]; int n = {WHOLE};\n{stores}")
    }
}

const WHOLE: &str = "y > -1e4f && y < 1e4f ? (int)y : 7";

/// For each pair and row, the exact result as a sum of two doubles.
fn references(rows: &[Row], pairs: &[f64]) -> Vec<[f64; 2]> {
    let put = |&(call, reference, _): &Row| match reference {
        "" => format!("put({});", call.replacen('(', "l(", 1)),
        _ => format!("put({reference});"),
    };
    let each: String = rows.iter().map(put).collect();
    let source = format!("#define EACH int n = {WHOLE}; {each}\n{}", include_str!("reference.c"));
    let folder = tempfile::tempdir().unwrap();
    let [program, input] = ["reference", "input"].map(|name| folder.path().join(name));
    device::clang(&format!("-x c -lm -o {}", program.display()), &source);
    fs::write(&input, pairs.iter().flat_map(|x| x.to_ne_bytes()).collect::<Vec<_>>()).unwrap();
    let output = Command::new(program).stdin(fs::File::open(input).unwrap()).output().unwrap();
    let numbers: Vec<_> =
        output.stdout.as_chunks().0.iter().map(|x| f64::from_ne_bytes(*x)).collect();
    numbers.as_chunks().0.to_vec()
}

fn sweep(program: &LoadedProgram, rows: &[Row], format: &Format) {
    let mut pairs = format.samples();
    let count = pairs.len() / 2;
    let mut results = vec![0.0; count * rows.len()];
    let launch = Launch { local_size: Some([64, 1, 1]), ..Launch::over(&[count as u64]) };
    device::run(program, "sweep", launch, &mut [&mut pairs, &mut results]);
    let exact = references(rows, &pairs);
    let mut failures = Vec::new();
    for (row, (call, _, bound)) in rows.iter().enumerate() {
        let places = (row..results.len()).step_by(rows.len());
        let errors = places.map(|place| (format.ulps(results[place], exact[place]), place));
        let (error, place) = errors.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        println!("{} {call}: {error:.2} ulp", format.name);
        if error > *bound {
            let (pair, got) = (&pairs[place / rows.len() * 2..][..2], results[place]);
            failures.push(format!("{call} at {pair:?} is {got:e}, not {:e}", exact[place][0]));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn sweep_opencl(format: &Format) {
    let body = format.body(OPENCL.iter().map(|(call, ..)| call.to_string()));
    let head = "kernel void sweep(global double *pairs, global double *results)";
    sweep(
        &device::opencl(&format!("{head} {{ int i = get_global_id(0); {body} }}")),
        OPENCL,
        format,
    );
}

fn sweep_cuda(format: &Format) {
    let named = format!("{}(", format.cuda_suffix);
    let body =
        format.body(CUDA.iter().map(|(call, ..)| format!("__nv_{}", call.replace('(', &named))));
    let head = "extern \"C\" __attribute__((global)) void sweep(double *pairs, double *results)";
    let id = "__nvvm_read_ptx_sreg_ctaid_x() * 64 + __nvvm_read_ptx_sreg_tid_x()";
    sweep(&device::cuda(&format!("{head} {{ int i = {id}; {body} }}")), CUDA, format);
}

#[test]
fn opencl_float() {
    sweep_opencl(&FLOAT);
}

#[test]
fn opencl_double() {
    sweep_opencl(&DOUBLE);
}

#[test]
fn cuda_float() {
    sweep_cuda(&FLOAT);
}

#[test]
fn cuda_double() {
    sweep_cuda(&DOUBLE);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn the_bounds_hold_without_fused_multiply_add() {
    print!("{}", device::in_child("accuracy::opencl_", "HEDDLE_TARGET", "sse2-intel"));
}
