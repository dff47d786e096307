//! One conversion of a format: `%[flags][width][.precision][vN][length]conversion`.

use std::ffi::{CString, c_char, c_void};

use super::arguments::{ArgumentKind, Arguments, Lane};
use super::error::{Error, MAX_FIELD};

pub struct Specifier {
    /// The same conversion for the C library: of one lane, at 64 bits, with no `*`.
    for_c: CString,
    conversion: u8,
    precision: Option<usize>,
    lanes: u8,
    /// The size that the length modifier gives an integer.
    bytes: u8,
}

impl Specifier {
    /// Reads from just after the `%`. A `*` takes an argument.
    pub fn parse(text: &mut &[u8], arguments: &mut Arguments) -> Result<Specifier, Error> {
        let flags: &[u8] = if arguments.are_from_cuda() { b"-+ #0'" } else { b"-+ #0" };
        let mut for_c = format!("%{}", take_while(text, flags));
        if let Some(width) = field(text, arguments)?.filter(|width| *width != 0) {
            for_c += &width.to_string();
        }
        let precision = match take_while(text, b".") {
            "." => usize::try_from(field(text, arguments)?.unwrap_or(0)).ok(),
            _ => None,
        };
        if let Some(precision) = precision {
            for_c += &format!(".{precision}");
        }
        let lanes = match take_while(text, b"v") {
            "" => 1,
            _ => take_while(text, DIGITS).parse().map_err(|_| Error::InvalidConversion)?,
        };
        let bytes = match take_while(text, b"hlzjtL") {
            "hh" => 1,
            "h" => 2,
            "" | "hl" => 4,
            _ => 8,
        };
        let &conversion = text.split_off_first().ok_or(Error::InvalidConversion)?;
        match conversion {
            b'd' | b'i' | b'o' | b'u' | b'x' | b'X' => for_c += "ll",
            _ if b"aAeEfFgGcsp".contains(&conversion) => {}
            _ => return Err(Error::InvalidConversion),
        }
        for_c.push(conversion.into());
        let for_c = CString::new(for_c).map_err(|_| Error::InvalidConversion)?;
        Ok(Specifier { for_c, conversion, precision, lanes, bytes })
    }

    /// The kind of argument and its number of lanes.
    pub fn wanted(&self) -> (ArgumentKind, u8) {
        let kind = match self.conversion.to_ascii_lowercase() {
            b'a' | b'e' | b'f' | b'g' => ArgumentKind::Float,
            b's' | b'p' => ArgumentKind::Pointer,
            _ => ArgumentKind::Integer(self.bytes),
        };
        (kind, self.lanes)
    }

    /// # Safety
    ///
    /// A pointer for `%s` is null or a C string.
    pub unsafe fn write(&self, text: &mut Vec<u8>, lane: Lane) -> Result<(), Error> {
        let bytes = match lane.kind {
            ArgumentKind::Integer(_) if self.conversion == b's' && lane.bits != 0 => {
                return Err(Error::WrongArgument);
            }
            ArgumentKind::Integer(given) => given.min(self.bytes),
            _ => self.bytes,
        };
        if self.conversion == b's' && lane.bits != 0 {
            // A bad pointer must fault here, since `snprintf` cannot be left midway.
            let most = self.precision.unwrap_or(usize::MAX);
            // SAFETY: the caller vouches for the string.
            std::hint::black_box(unsafe { libc::strnlen(lane.bits as *const c_char, most) });
        }
        let unused = 64 - 8 * u32::from(bytes);
        let (format, top) = (self.for_c.as_ptr(), lane.bits << unused);
        // SAFETY: each operand has the type that the conversion takes, and `to` has room for `size`.
        let print = |to: *mut c_char, size: usize| unsafe {
            match (self.conversion, self.wanted().0) {
                (b'c', _) => libc::snprintf(to, size, format, lane.bits as i32),
                (b'd' | b'i', _) => libc::snprintf(to, size, format, top as i64 >> unused),
                (_, ArgumentKind::Integer(_)) => libc::snprintf(to, size, format, top >> unused),
                (_, ArgumentKind::Float) => {
                    libc::snprintf(to, size, format, f64::from_bits(lane.bits))
                }
                (_, ArgumentKind::Pointer) => {
                    libc::snprintf(to, size, format, lane.bits as *const c_void)
                }
            }
        };
        let length =
            usize::try_from(print(std::ptr::null_mut(), 0)).or(Err(Error::FieldTooWide))?;
        let start = text.len();
        text.resize(start + length + 1, 0);
        print(text[start..].as_mut_ptr().cast(), length + 1);
        text.pop();
        Ok(())
    }
}

const DIGITS: &[u8] = b"0123456789";

/// Takes the leading bytes that are in an ASCII set.
fn take_while<'a>(text: &mut &'a [u8], set: &[u8]) -> &'a str {
    let (taken, rest) = text.split_at(text.iter().take_while(|byte| set.contains(byte)).count());
    *text = rest;
    str::from_utf8(taken).unwrap_or_default()
}

/// A width or a precision, if there is one.
fn field(text: &mut &[u8], arguments: &mut Arguments) -> Result<Option<i64>, Error> {
    let number = match take_while(text, b"*0123456789") {
        "" => return Ok(None),
        "*" => arguments.next((ArgumentKind::Integer(4), 1))?[0].bits as i64,
        digits => digits.parse().map_err(|_| Error::InvalidConversion)?,
    };
    if number.unsigned_abs() > MAX_FIELD { Err(Error::FieldTooWide) } else { Ok(Some(number)) }
}
