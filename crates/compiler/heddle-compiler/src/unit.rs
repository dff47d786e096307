//! A compiled source, and the container that stores it as a program binary or as CUDA device code.
//!
//! Every later release must read what this one writes. Numbers are little-endian.
//!
//! | Offset | Bytes | Field |
//! |---|---|---|
//! | 0 | 8 | `MAGIC` |
//! | 8 | 4 | format version |
//! | 12 | 1 | language |
//! | 13 | 1 | kind |
//! | 14 | 2 | settings, one bit each |
//! | 16 | 8 | the length of the payload |
//! | 24 | 32 | BLAKE3 hash of the fields above and the payload |
//! | 56 | | the payload |
//!
//! In version 1 the payload is LLVM bitcode, as the front end made it. In version 2 it is the length
//! of that bitcode in 8 bytes, the bitcode, and an *appendix* that any reader may ignore. A
//! container without an appendix is written as version 1.

use crate::Language;
use crate::limits::MAX_BITCODE_BYTES;

pub(crate) const MAGIC: &[u8; 8] = b"\x7fHEDDLE\n";
const PLAIN_VERSION: u32 = 1;
const VERSION_WITH_APPENDIX: u32 = 2;
/// The bytes of the header that come before the hash.
const FIELD_BYTES: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnitKind {
    Object = 0,
    Library = 1,
    Executable = 2,
}

/// The build options that still matter after the front end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub optimize: bool,
    /// Whether a debugger should find the source lines.
    pub debug: bool,
    /// Whether the local size must divide the global size.
    pub uniform_groups: bool,
    /// Whether the program asked to keep its parameters' names and types.
    pub argument_info: bool,
    /// Whether denormal numbers may be taken as zero.
    pub flush_denormals: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self::from_bits(1)
    }
}

impl Settings {
    /// The settings of a unit that is linked from units with `self` and `other`.
    pub(crate) fn join(self, other: Self) -> Self {
        Settings {
            optimize: self.optimize && other.optimize,
            debug: self.debug || other.debug,
            uniform_groups: self.uniform_groups && other.uniform_groups,
            argument_info: self.argument_info || other.argument_info,
            flush_denormals: self.flush_denormals && other.flush_denormals,
        }
    }

    fn from_bits(bits: u16) -> Self {
        let [optimize, debug, uniform_groups, argument_info, flush_denormals] =
            std::array::from_fn(|bit| bits >> bit & 1 == 1);
        Settings { optimize, debug, uniform_groups, argument_info, flush_denormals }
    }

    fn to_bits(self) -> u16 {
        let Settings { optimize, debug, uniform_groups, argument_info, flush_denormals } = self;
        let flags = [optimize, debug, uniform_groups, argument_info, flush_denormals];
        flags.iter().rfold(0, |bits, &flag| bits << 1 | u16::from(flag))
    }
}

/// One or more sources, compiled for no CPU in particular.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unit {
    pub language: Language,
    pub kind: UnitKind,
    pub settings: Settings,
    pub bitcode: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidBinary {
    #[error("the binary was not made by Heddle")]
    Foreign,
    #[error("the binary has format version {0}, which needs a later release of Heddle")]
    TooNew(u32),
    #[error("the binary is cut short")]
    Truncated,
    #[error("the binary is damaged")]
    Damaged,
}

impl Unit {
    /// The bytes that `total_bytes` needs to see.
    pub const HEADER_BYTES: usize = FIELD_BYTES + blake3::OUT_LEN;

    pub fn to_bytes(&self) -> Vec<u8> {
        self.container(PLAIN_VERSION, &self.bitcode)
    }

    /// Leaves the appendix out if it would make the container too large.
    pub(crate) fn to_bytes_with(&self, appendix: &[u8]) -> Vec<u8> {
        let payload = join_counted(&self.bitcode, appendix);
        if payload.len() > MAX_BITCODE_BYTES {
            return self.to_bytes();
        }
        self.container(VERSION_WITH_APPENDIX, &payload)
    }

    /// Reads the container at the start of `bytes`, which may go on with padding.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, InvalidBinary> {
        Ok(Self::with_appendix_from_bytes(bytes)?.0)
    }

    /// The appendix is empty if there is none.
    pub(crate) fn with_appendix_from_bytes(bytes: &[u8]) -> Result<(Self, &[u8]), InvalidBinary> {
        let bytes = bytes.get(..Self::total_bytes(bytes)?).ok_or(InvalidBinary::Truncated)?;
        let (header, payload) = bytes.split_at(Self::HEADER_BYTES);
        let (fields, hash) = header.split_at(FIELD_BYTES);
        if checksum(fields, payload) != *hash {
            return Err(InvalidBinary::Damaged);
        }
        let (bitcode, appendix) = match u32::from_le_bytes(field(fields, 8)) {
            VERSION_WITH_APPENDIX => split_counted(payload).ok_or(InvalidBinary::Damaged)?,
            _ => (payload, &[][..]),
        };
        let languages = [Language::OpenCl, Language::Cuda];
        let kinds = [UnitKind::Object, UnitKind::Library, UnitKind::Executable];
        let unit = Unit {
            language: *languages.get(usize::from(fields[12])).ok_or(InvalidBinary::Damaged)?,
            kind: *kinds.get(usize::from(fields[13])).ok_or(InvalidBinary::Damaged)?,
            settings: Settings::from_bits(u16::from_le_bytes(field(fields, 14))),
            bitcode: bitcode.to_vec(),
        };
        Ok((unit, appendix))
    }

    /// The length of the container that starts with `header`.
    pub fn total_bytes(header: &[u8]) -> Result<usize, InvalidBinary> {
        if !header.starts_with(MAGIC) {
            return Err(InvalidBinary::Foreign);
        }
        if header.len() < Self::HEADER_BYTES {
            return Err(InvalidBinary::Truncated);
        }
        match (u32::from_le_bytes(field(header, 8)), u64::from_le_bytes(field(header, 16))) {
            (version, _) if version > VERSION_WITH_APPENDIX => Err(InvalidBinary::TooNew(version)),
            (_, length) if length > MAX_BITCODE_BYTES as u64 => Err(InvalidBinary::Damaged),
            (_, length) => Ok(Self::HEADER_BYTES + length as usize),
        }
    }

    /// Differs between any two units that differ.
    pub(crate) fn digest(&self) -> blake3::Hash {
        checksum(&self.fields(PLAIN_VERSION, &self.bitcode), &self.bitcode)
    }

    fn container(&self, version: u32, payload: &[u8]) -> Vec<u8> {
        let fields = self.fields(version, payload);
        [&fields[..], checksum(&fields, payload).as_bytes(), payload].concat()
    }

    fn fields(&self, version: u32, payload: &[u8]) -> Vec<u8> {
        [
            &MAGIC[..],
            &version.to_le_bytes(),
            &[self.language as u8, self.kind as u8],
            &self.settings.to_bits().to_le_bytes(),
            &(payload.len() as u64).to_le_bytes(),
        ]
        .concat()
    }
}

fn field<const N: usize>(header: &[u8], offset: usize) -> [u8; N] {
    std::array::from_fn(|index| header[offset + index])
}

/// The length of `first` in 8 bytes, and then both.
pub(crate) fn join_counted(first: &[u8], second: &[u8]) -> Vec<u8> {
    [&(first.len() as u64).to_le_bytes(), first, second].concat()
}

pub(crate) fn split_counted(joined: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = joined.split_first_chunk()?;
    rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)
}

fn checksum(fields: &[u8], payload: &[u8]) -> blake3::Hash {
    blake3::Hasher::new().update(fields).update(payload).finalize()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Unit {
        Unit {
            language: Language::Cuda,
            kind: UnitKind::Library,
            settings: Settings { argument_info: true, ..Settings::default() },
            bitcode: b"not really bitcode".to_vec(),
        }
    }

    #[test]
    fn a_unit_survives_storage_with_padding() {
        let mut bytes = sample().to_bytes();
        assert_eq!(Unit::total_bytes(&bytes[..Unit::HEADER_BYTES]), Ok(bytes.len()));
        bytes.extend([0; 7]);
        assert_eq!(Unit::from_bytes(&bytes), Ok(sample()));
    }

    #[test]
    fn every_truncation_and_every_flipped_bit_is_refused() {
        for bytes in [sample().to_bytes(), sample().to_bytes_with(b"more")] {
            for index in 0..bytes.len() {
                assert!(Unit::from_bytes(&bytes[..index]).is_err());
                for bit in 0..8 {
                    let mut damaged = bytes.clone();
                    damaged[index] ^= 1 << bit;
                    assert!(Unit::from_bytes(&damaged).is_err());
                }
            }
        }
    }

    #[test]
    fn an_appendix_leaves_the_unit_as_it_is() {
        let bytes = sample().to_bytes_with(b"more");
        assert_eq!(Unit::with_appendix_from_bytes(&bytes), Ok((sample(), &b"more"[..])));
    }

    #[test]
    fn a_later_format_asks_for_a_later_release() {
        let mut bytes = sample().to_bytes();
        bytes[8] = 3;
        assert_eq!(Unit::from_bytes(&bytes), Err(InvalidBinary::TooNew(3)));
    }
}
