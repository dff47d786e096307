//! NumPy's `.npy` files.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use bytemuck::Pod;
use npyz::{AutoSerialize, DType, Endianness, NpyHeader, Order, TypeChar, WriterBuilder};

use crate::array::{Array, allocate};
use crate::element::{Scalar, with_type};

/// Reads an array of `scalar`, or with none the bytes of an array of any type.
pub fn read(path: &Path, scalar: Option<Scalar>) -> Result<Array> {
    let mut file = BufReader::new(File::open(path)?);
    let header = NpyHeader::from_reader(&mut file).context("this is not a .npy file")?;
    let dtype = header.dtype();
    let size = dtype.num_bytes().context("the array holds Python objects, not numbers")?;
    let swapped = match scalar {
        Some(scalar) => check_type(&dtype, scalar)? == Endianness::Big,
        None if dtype.descr().contains("'>") => bail!("the array is big-endian"),
        None => false,
    };

    let shape: Vec<usize> = header.shape().iter().map(|&extent| extent as usize).collect();
    let length = shape.iter().try_fold(size, |all, &extent| all.checked_mul(extent));
    let present = file.get_ref().metadata()?.len().saturating_sub(file.stream_position()?);
    let length = length.filter(|&length| length as u64 <= present);
    let length =
        length.with_context(|| format!("the file is too short for the shape {shape:?}"))?;
    let mut bytes = allocate(length)?;
    file.take(length as u64).read_to_end(&mut bytes)?;

    if swapped {
        bytes.chunks_exact_mut(size).for_each(<[u8]>::reverse);
    }
    if header.order() == Order::Fortran && length > 0 {
        bytes = to_row_major(&bytes, &shape, size)?;
    }
    Ok(match scalar {
        Some(scalar) => Array { scalar, shape, bytes },
        None => Array { scalar: Scalar::Uchar, shape: vec![length], bytes },
    })
}

/// Gives the byte order if the numbers are `scalar`s. Converting could change their values.
fn check_type(dtype: &DType, scalar: Scalar) -> Result<Endianness> {
    let wanted = scalar.numpy_name();
    let DType::Plain(plain) = dtype else { bail!("the array holds records, not {wanted}") };
    let bits = plain.size_field().saturating_mul(8);
    let found = match plain.type_char() {
        TypeChar::Int => format!("int{bits}"),
        TypeChar::Uint => format!("uint{bits}"),
        TypeChar::Float => format!("float{bits}"),
        TypeChar::Complex => format!("complex{bits}"),
        TypeChar::Bool => "bool".into(),
        _ => plain.to_string(),
    };
    ensure!(
        found == wanted,
        "the array holds {found}, not {wanted}; save array.astype('{wanted}')"
    );
    Ok(plain.endianness())
}

fn to_row_major(bytes: &[u8], shape: &[usize], size: usize) -> Result<Vec<u8>> {
    let mut rows = allocate(bytes.len())?;
    for index in 0..bytes.len() / size {
        // Splits the index into coordinates, and joins them with the first axis fastest.
        let step = |(rest, source), &extent| (rest / extent, source * extent + rest % extent);
        let (_, source) = shape.iter().rev().fold((index, 0), step);
        rows.extend(&bytes[source * size..][..size]);
    }
    Ok(rows)
}

pub fn write(path: &Path, array: &Array) -> io::Result<()> {
    fn write<T: AutoSerialize + Pod>(file: File, array: &Array) -> io::Result<()> {
        let shape: Vec<u64> = array.shape.iter().map(|&extent| extent as u64).collect();
        let options = npyz::WriteOptions::<T>::new().default_dtype().shape(&shape);
        let mut writer = options.writer(BufWriter::new(file)).begin_nd()?;
        writer
            .extend(array.bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned))?;
        writer.finish()
    }
    with_type!(array.scalar, write(File::create(path)?, array))
}
