//! `printf` for both languages.
//!
//! A call packs its arguments into private memory and passes them to the host function
//! `__heddle_host_printf(context, format, arguments, layout)`, which calls [`format`].

mod arguments;
mod error;
mod lower;
mod specifier;

use std::ffi::{CStr, c_char, c_void};

use arguments::Arguments;
pub use error::Error;
pub use lower::lower_call;
use specifier::Specifier;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formatted {
    pub text: Vec<u8>,
    /// How many arguments the format used, which is what CUDA's `printf` returns.
    pub arguments: usize,
}

/// Formats one call. `layout` describes the arguments in OpenCL, and is null in CUDA.
///
/// # Safety
///
/// `format`, and each argument for `%s`, is null or a C string. `arguments` and `layout` are as
/// [`lower_call`] makes them, or else `arguments` holds what the format names, packed as CUDA does.
pub unsafe fn format(
    format: *const c_char,
    arguments: *const c_void,
    layout: *const c_char,
) -> Result<Formatted, Error> {
    if format.is_null() {
        return Err(Error::NoFormat);
    }
    // SAFETY: the caller vouches for all three pointers.
    let (mut rest, mut arguments) =
        unsafe { (CStr::from_ptr(format).to_bytes(), Arguments::new(arguments, layout)) };
    let mut text = Vec::new();
    while let Some(percent) = rest.iter().position(|&byte| byte == b'%') {
        text.extend(&rest[..percent]);
        let start = &rest[percent..];
        rest = &start[1..];
        if let Some(after) = rest.strip_prefix(b"%") {
            text.push(b'%');
            rest = after;
            continue;
        }
        // SAFETY: the caller vouches for the arguments of `%s`.
        match unsafe { convert(&mut rest, &mut arguments, &mut text) } {
            // CUDA leaves the format to the C library, which copies what it cannot read.
            Err(Error::InvalidConversion | Error::WrongArgument) if arguments.are_from_cuda() => {
                text.extend(&start[..start.len() - rest.len()]);
            }
            outcome => outcome?,
        }
    }
    text.extend(rest);
    Ok(Formatted { text, arguments: arguments.used() })
}

/// Writes the conversion that `rest` starts with, just after its `%`.
///
/// # Safety
///
/// An argument for `%s` is null or a C string.
unsafe fn convert(
    rest: &mut &[u8],
    arguments: &mut Arguments,
    text: &mut Vec<u8>,
) -> Result<(), Error> {
    let specifier = Specifier::parse(rest, arguments)?;
    for (index, lane) in arguments.next(specifier.wanted())?.into_iter().enumerate() {
        if index > 0 {
            text.push(b',');
        }
        // SAFETY: the caller vouches for it.
        unsafe { specifier.write(text, lane) }?;
    }
    Ok(())
}
