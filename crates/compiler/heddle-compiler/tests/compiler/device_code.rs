//! The forms in which CUDA's loaders are handed code.

use heddle_compiler::cuda::{Cause, DeviceCode, to_text};

use crate::cuda::unit;

/// What the first version of the text form was. It must never be made again.
const STORED: &str = include_str!("text-format-1.ptx");

fn cause(bytes: &[u8]) -> Cause {
    DeviceCode::read(bytes).and_then(|code| code.program()).unwrap_err().cause
}

#[test]
fn a_text_gives_its_unit_back_and_names_what_clients_seek() {
    let unit = unit(r#"__attribute__((device)) int f(int) asm("elsewhere"); *p = f(n);"#);
    let text = to_text(&unit, 75).unwrap();
    for line in [".target sm_75", ".visible .entry k();", ".extern .func elsewhere();"] {
        assert!(text.lines().any(|found| found == line), "{line}");
    }
    let windows = format!("\u{feff}{}\0left over", text.replace('\n', "\r\n"));
    for form in [text.as_bytes(), windows.as_bytes(), &unit.to_bytes()] {
        assert_eq!(DeviceCode::read(form).unwrap().unit().as_ref(), Ok(&unit));
    }
    assert_eq!(cause(text.as_bytes()), Cause::InvalidPtx);
}

#[test]
fn a_stored_text_still_loads() {
    let program = DeviceCode::read(STORED.as_bytes()).unwrap().program().unwrap();
    assert_eq!(program.kernels()[0].name, "k");
}

#[test]
fn a_length_is_found_without_reading_past_the_end() {
    let container = unit("").to_bytes();
    assert_eq!(DeviceCode::length(|index| container[index]), Ok(container.len()));
    for text in ["\0", "\x7fH\0", ".version 8.0\n\0"] {
        assert_eq!(DeviceCode::length(|index| text.as_bytes()[index]), Ok(text.len() - 1));
    }
    let foreign = DeviceCode::length(|index| b"\x7fELF\0"[index]);
    assert_eq!(foreign.unwrap_err().cause, Cause::NoBinaryForDevice);
}

#[test]
fn what_cannot_be_loaded_has_its_cause() {
    let opencl = crate::compile("kernel void k() {}", "").unwrap().unit.to_bytes();
    let later = STORED.replace("container 1", "container 2");
    let damaged = STORED.replacen("QoBAAAAAQIB", "QoBAAAAAQIA", 1);
    let edited = format!("{STORED}.global .b32 more;\n");
    let cases: [(&[u8], _); 10] = [
        (b"", Cause::InvalidImage),
        (b"some words", Cause::InvalidImage),
        (&opencl, Cause::InvalidImage),
        (damaged.as_bytes(), Cause::InvalidImage),
        (&STORED.as_bytes()[..STORED.len() / 2], Cause::InvalidImage),
        (b"\x7fELF\x02\x01\x01", Cause::NoBinaryForDevice),
        (b"\x50\xed\x55\xba\x01\x00", Cause::NoBinaryForDevice),
        (later.as_bytes(), Cause::UnsupportedPtxVersion),
        (edited.as_bytes(), Cause::InvalidPtx),
        (b".version 8.0\n.target sm_80\nnonsense", Cause::InvalidPtx),
    ];
    for (index, (bytes, expected)) in cases.into_iter().enumerate() {
        assert_eq!(cause(bytes), expected, "case {index}");
    }
}
