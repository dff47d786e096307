//! Multiplies two matrices with `matmul.cl` through the Rust API, and checks every element.

use std::error::Error;

use heddle::{Arg, Program, Range};

fn main() -> Result<(), Box<dyn Error>> {
    multiply(512)
}

fn multiply(n: usize) -> Result<(), Box<dyn Error>> {
    let kernel = Program::from_source(include_str!("matmul.cl"), &[])?.kernel("matmul")?;

    // Sums of small whole numbers are exact, so the check needs no tolerance.
    let a: Vec<f32> = (0..n * n).map(|index| (index % 7) as f32 - 3.0).collect();
    let b: Vec<f32> = (0..n * n).map(|index| (index % 11) as f32 - 5.0).collect();
    let mut c = vec![0.0f32; n * n];

    let size = i32::try_from(n)?;
    let args = [Arg::input(&a), Arg::input(&b), Arg::output(&mut c), Arg::value(&size)];
    // SAFETY: the kernel stays within n * n elements, and writes each of `c` once.
    let time = unsafe { kernel.launch(&Range::new([n, n]).local([16, 16]), args) }?;

    for (index, &found) in c.iter().enumerate() {
        let (row, column) = (index / n, index % n);
        let expected: f32 = (0..n).map(|k| a[row * n + k] * b[k * n + column]).sum();
        if found != expected {
            return Err(format!("c[{row}][{column}] is {found}, not {expected}").into());
        }
    }
    let rate = 2.0 * (n as f64).powi(3) / time.as_secs_f64() / 1e9;
    println!("{n} x {n} matrix product in {time:.2?} ({rate:.0} GFLOP/s): every element is right");
    Ok(())
}

#[test]
fn the_product_is_right() {
    multiply(48).unwrap();
}
