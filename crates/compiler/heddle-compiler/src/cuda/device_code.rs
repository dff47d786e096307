//! Tells apart the forms in which a loader or a linker may be handed device code.

use std::borrow::Cow;

use super::ptx::compile_ptx;
use super::refusal::{Cause, Refusal};
use super::text;
use crate::limits::MAX_BITCODE_BYTES;
use crate::unit::MAGIC;
use crate::{Language, Program, Unit};

/// The most bytes of a text. Base64 makes a container longer by a third.
const MAX_TEXT_BYTES: usize = 2 * MAX_BITCODE_BYTES;

/// How NVIDIA's binaries start.
const FOREIGN: &[(&[u8], &str)] = &[
    (b"\x7fELF", "an ELF file, such as a cubin of NVIDIA's compilers"),
    (b"\x50\xed\x55\xba", "a fatbin of NVIDIA's compilers"),
    (b"\xb1\x43\x62\x46", "the wrapper of a fatbin"),
    (b"\xed\x43\x4e\x7f", "LTO IR of NVIDIA's compilers"),
];

/// A text with none of these is not even faulty PTX.
const PTX_DIRECTIVES: &[&str] = &[".version", ".target", ".entry", ".func"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DeviceCode<'a> {
    /// Heddle's container.
    Container(&'a [u8]),
    /// The container that a text of [`to_text`](super::to_text) held.
    ContainerAsText(Vec<u8>),
    Ptx(Cow<'a, str>),
}

impl<'a> DeviceCode<'a> {
    /// The length of the code behind a bare pointer, without the NUL that ends a text.
    ///
    /// `byte_at` is asked for no byte past a container's header, or past the first NUL of anything
    /// else.
    pub fn length(byte_at: impl Fn(usize) -> u8) -> Result<usize, Refusal> {
        let start = (0..MAGIC.len()).map(&byte_at).take_while(|&byte| byte != 0);
        let start = Vec::from_iter(start);
        refuse_foreign(&start)?;
        if start == MAGIC {
            return Ok(Unit::total_bytes(&Vec::from_iter((0..Unit::HEADER_BYTES).map(byte_at)))?);
        }
        (0..MAX_TEXT_BYTES).find(|&index| byte_at(index) == 0).ok_or_else(unrecognized)
    }

    /// A container may go on with padding. A text ends at its first NUL, if it has one.
    pub fn read(bytes: &'a [u8]) -> Result<Self, Refusal> {
        refuse_foreign(bytes)?;
        if bytes.starts_with(MAGIC) {
            return Ok(DeviceCode::Container(bytes));
        }
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let text = String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or(bytes));
        if let Some(container) = text::container_in(&text)? {
            Ok(DeviceCode::ContainerAsText(container))
        } else if PTX_DIRECTIVES.iter().any(|directive| text.contains(directive)) {
            Ok(DeviceCode::Ptx(text))
        } else {
            Err(unrecognized())
        }
    }

    /// For a linker. Names may still be undefined.
    pub fn unit(&self) -> Result<Unit, Refusal> {
        match self {
            DeviceCode::Container(bytes) => cuda_unit(bytes),
            DeviceCode::ContainerAsText(bytes) => cuda_unit(bytes),
            DeviceCode::Ptx(text) => compile_ptx(text),
        }
    }

    /// For a loader.
    pub fn program(&self) -> Result<Program, Refusal> {
        let unit = self.unit()?;
        let (built, cause) = match self {
            DeviceCode::Container(bytes) => (Program::from_image(bytes), Cause::InvalidImage),
            DeviceCode::ContainerAsText(bytes) => (Program::from_image(bytes), Cause::InvalidPtx),
            DeviceCode::Ptx(_) => (Program::build(unit), Cause::InvalidPtx),
        };
        built.map_err(|failure| Refusal { cause, log: failure.log })
    }
}

fn cuda_unit(container: &[u8]) -> Result<Unit, Refusal> {
    let unit = Unit::from_bytes(container)?;
    if unit.language != Language::Cuda {
        return Err(Refusal::new(Cause::InvalidImage, "the binary holds an OpenCL program"));
    }
    Ok(unit)
}

fn refuse_foreign(bytes: &[u8]) -> Result<(), Refusal> {
    let Some((_, what)) = FOREIGN.iter().find(|(magic, _)| bytes.starts_with(magic)) else {
        return Ok(());
    };
    let log = format!(
        "the device code is {what}, and Heddle runs no code that was compiled for a GPU. Give \
         PTX, or compile the source with Heddle's nvcc or NVRTC"
    );
    Err(Refusal::new(Cause::NoBinaryForDevice, log))
}

fn unrecognized() -> Refusal {
    Refusal::new(Cause::InvalidImage, "the device code is neither PTX nor a binary of Heddle's")
}
