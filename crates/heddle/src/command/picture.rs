//! PNG files. Their samples are taken as they are, whatever gamma or profile they state.

use std::fs::File;
use std::io::{BufReader, BufWriter};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use heddle_image::{decode, encode};
use heddle_ir::image::{Encoding, Format, Order};
use png::{BitDepth, ColorType, Decoder, Encoder, Transformations};

use crate::array::allocate;
use crate::element::Scalar;
use crate::image::Image;
use crate::image_words::NamedFormat;

const DAMAGED: &str = "this is not a whole PNG file";
/// Deflate shrinks data by at most this factor.
const MOST_COMPRESSION: u64 = 1032;

/// Without a `format`, the image gets the one that holds the file's samples exactly.
pub fn read(path: &Path, format: Option<NamedFormat>) -> Result<Image> {
    let file = File::open(path)?;
    let present = file.metadata()?.len();
    let mut decoder = Decoder::new(BufReader::new(file));
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().context(DAMAGED)?;
    let (width, height, bits) = (header.width, header.height, header.bits_per_pixel() as u64);
    let size = vec![width as usize, height as usize];
    ensure!(
        Image::count(&size)? as u64 * bits / 8 / MOST_COMPRESSION <= present,
        "the file is too short for {width}x{height} pixels"
    );

    let mut reader = decoder.read_info().context(DAMAGED)?;
    let length = reader.output_buffer_size().context("the image is too large")?;
    let mut samples = allocate(length)?;
    samples.resize(length, 0);
    let frame = reader.next_frame(&mut samples).context(DAMAGED)?;
    ensure!((frame.width, frame.height) == (width, height), DAMAGED);

    let (colours, depth) = (frame.color_type, frame.bit_depth);
    let order = if colours == ColorType::Grayscale { "luminance" } else { "rgba" };
    let format = format.map_or_else(|| format!("{order}_unorm{}", depth as u8).parse(), Ok)?;
    let stored = without_curve(format);
    let from = pixel_format(Order::Rgba, depth, stored);
    let pixels = samples.chunks_exact(colours.samples() * depth as usize / 8);
    let texels = pixels.map(|pixel| encode(stored, decode(from, as_rgba(pixel, colours, depth))));
    Image::new(size, format, texels)
}

/// Slices and layers lie one below the other.
pub fn write(path: &Path, image: &Image) -> Result<()> {
    let stored = without_curve(image.format);
    let (colours, order) = match stored.order.stored_channels() {
        1 => (ColorType::Grayscale, Order::R),
        _ => (ColorType::Rgba, Order::Rgba),
    };
    let has_bytes = stored.bytes() == stored.order.stored_channels();
    let depth = if has_bytes { BitDepth::Eight } else { BitDepth::Sixteen };
    let to = pixel_format(order, depth, stored);
    let (count, is_signed) =
        (Image::count(&image.size)?, Image::scalar(image.format) == Scalar::Int);
    let mut samples = allocate(count * to.bytes() as usize)?;
    for channels in image.read_as(stored) {
        let channels = channels.map(|it| if is_signed && it.cast_signed() < 0 { 0 } else { it });
        samples.extend(&encode(to, channels).to_le_bytes()[..to.bytes() as usize]);
    }
    samples.chunks_exact_mut(depth as usize / 8).for_each(<[u8]>::reverse);

    let (width, height) = (image.size[0].try_into()?, (count / image.size[0]).try_into()?);
    let mut encoder = Encoder::new(BufWriter::new(File::create(path)?), width, height);
    encoder.set_color(colours);
    encoder.set_depth(depth);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&samples)?;
    Ok(writer.finish()?)
}

/// An sRGB image stores the very bytes that a file has.
fn without_curve(named: NamedFormat) -> Format {
    match named.format() {
        Format { order, encoding: Encoding::Srgb8 } => Format { order, encoding: Encoding::Unorm8 },
        format => format,
    }
}

/// The format of a file's pixels. Samples are integers if the image's are, and else scaled to 0..1.
fn pixel_format(order: Order, depth: BitDepth, image: Format) -> Format {
    let encoding = match (depth, image.encoding.is_integer()) {
        (BitDepth::Sixteen, true) => Encoding::Uint16,
        (BitDepth::Sixteen, false) => Encoding::Unorm16,
        (_, true) => Encoding::Uint8,
        (_, false) => Encoding::Unorm8,
    };
    Format { order, encoding }
}

/// The pixel as a texel of four channels.
fn as_rgba(pixel: &[u8], colours: ColorType, depth: BitDepth) -> u128 {
    let (bits, bytes) = (depth as usize, depth as usize / 8);
    let sample = |index: usize| {
        pixel[index * bytes..][..bytes].iter().fold(0, |high, &byte| high << 8 | u128::from(byte))
    };
    let opaque = (1 << bits) - 1;
    let [red, green, blue, alpha] = match colours {
        ColorType::Grayscale => [sample(0), sample(0), sample(0), opaque],
        ColorType::GrayscaleAlpha => [0, 0, 0, 1].map(sample),
        ColorType::Rgb | ColorType::Indexed => [sample(0), sample(1), sample(2), opaque],
        ColorType::Rgba => [0, 1, 2, 3].map(sample),
    };
    red | green << bits | blue << (2 * bits) | alpha << (3 * bits)
}
