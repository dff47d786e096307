//! A source with its headers, in either language.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::Failure;
use crate::limits::MAX_SOURCE_BYTES;

/// OpenCL C or CUDA C++, in any encoding that agrees with ASCII.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Source<'a> {
    /// The path that logs show. The file need not exist; `#include` looks in its folder.
    pub name: &'a str,
    pub text: &'a [u8],
    pub headers: &'a [Header<'a>],
}

/// A file that `#include` finds by its name, before any on the disk.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Header<'a> {
    pub name: &'a str,
    pub text: &'a [u8],
}

impl Source<'_> {
    /// The name, changed where clang would read it as something else.
    pub(crate) fn path(&self) -> PathBuf {
        let name = self.name.replace([';', '\0'], "_");
        if name.starts_with(['-', '@']) { Path::new(".").join(name) } else { name.into() }
    }

    pub(crate) fn directory(&self) -> PathBuf {
        let path = self.path();
        path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new(".")).into()
    }

    /// The bytes of the text and the headers.
    pub(crate) fn checked_size(&self) -> Result<usize, Failure> {
        let bytes = self.text.len() + self.headers.iter().map(|h| h.text.len()).sum::<usize>();
        if bytes > MAX_SOURCE_BYTES {
            let limit = MAX_SOURCE_BYTES >> 20;
            return Err(Failure::new(format!(
                "the source is larger than the limit of {limit} MiB"
            )));
        }
        Ok(bytes)
    }

    pub(crate) fn header_path(&self, header: &Header) -> PathBuf {
        self.directory().join(header.name)
    }
}

/// Reads a file, but no more of it than `compile` needs to see that it is too large.
pub fn read_source(path: &Path) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    fs::File::open(path)?.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut text)?;
    Ok(text)
}
