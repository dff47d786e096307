//! Reads the arguments of a call from where the kernel packed them.
//!
//! CUDA packs each as C promotes it, at its own alignment, and only the format tells the types.
//! In OpenCL every lane takes eight bytes, and the layout has two bytes for each argument: its
//! `ArgumentKind` and its number of lanes.

use std::ffi::{CStr, c_char, c_void};

use super::error::Error;

/// CUDA ignores any more.
const MAX_IN_CUDA: usize = 32;

/// An integer is known by its size in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArgumentKind {
    Integer(u8),
    Float,
    Pointer,
}

impl ArgumentKind {
    pub fn code(self) -> u8 {
        match self {
            ArgumentKind::Integer(bytes) => bytes,
            ArgumentKind::Float => b'f',
            ArgumentKind::Pointer => b'p',
        }
    }

    fn from_code(code: u8) -> ArgumentKind {
        match code {
            b'f' => ArgumentKind::Float,
            b'p' => ArgumentKind::Pointer,
            bytes => ArgumentKind::Integer(bytes),
        }
    }
}

/// One scalar. An integer is sign-extended, and a float is a double.
#[derive(Clone, Copy, Debug)]
pub struct Lane {
    pub kind: ArgumentKind,
    pub bits: u64,
}

pub struct Arguments<'a> {
    start: *const u8,
    offset: usize,
    layout: Option<&'a [u8]>,
    used: usize,
}

impl Arguments<'_> {
    /// # Safety
    ///
    /// The pointers are as `format` requires, and outlive the result.
    pub unsafe fn new(start: *const c_void, layout: *const c_char) -> Self {
        // SAFETY: a layout is a C string.
        let layout = (!layout.is_null()).then(|| unsafe { CStr::from_ptr(layout) }.to_bytes());
        Arguments { start: start.cast(), offset: 0, layout, used: 0 }
    }

    pub fn are_from_cuda(&self) -> bool {
        self.layout.is_none()
    }

    pub fn used(&self) -> usize {
        self.used
    }

    /// The lanes of the next argument, which the format takes to be of this kind and number.
    pub fn next(&mut self, (wanted, lanes): (ArgumentKind, u8)) -> Result<Vec<Lane>, Error> {
        let (kind, given, bytes) = match self.layout {
            Some(layout) => match layout.get(2 * self.used..2 * self.used + 2) {
                Some(&[code, given]) => (ArgumentKind::from_code(code), given, 8),
                _ => return Err(Error::WrongArgument),
            },
            None if self.used == MAX_IN_CUDA => return Err(Error::WrongArgument),
            None if matches!(wanted, ArgumentKind::Integer(..=4)) => {
                (ArgumentKind::Integer(4), 1, 4)
            }
            None => (wanted, 1, 8),
        };
        let fits = match wanted {
            ArgumentKind::Float => kind == ArgumentKind::Float,
            _ => kind != ArgumentKind::Float,
        };
        if !fits || given != lanes || self.start.is_null() {
            return Err(Error::WrongArgument);
        }
        self.used += 1;
        Ok((0..lanes).map(|_| Lane { kind, bits: self.read(bytes) }).collect())
    }

    fn read(&mut self, bytes: usize) -> u64 {
        let place = self.start.wrapping_add(self.offset.next_multiple_of(bytes));
        self.offset = self.offset.next_multiple_of(bytes) + bytes;
        // SAFETY: the layout, or else the format, says that there is an argument here.
        unsafe {
            match bytes {
                4 => place.cast::<i32>().read_unaligned() as u64,
                _ => place.cast::<u64>().read_unaligned(),
            }
        }
    }
}
