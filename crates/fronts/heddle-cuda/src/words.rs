//! The names and descriptions of errors.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char};

use heddle_cuda_core::{Error, ErrorCode};

use crate::boundary::table;

const RUNTIME_CODES: &str = include_str!("../include/heddle/errors.def");
const DRIVER_CODES: &str = include_str!("../include/heddle/driver_errors.def");

pub fn runtime_name(code: ErrorCode) -> Option<&'static str> {
    table(RUNTIME_CODES).find(|row| row.1 == code).map(|row| row.0)
}

pub fn driver_name(code: ErrorCode) -> Option<&'static str> {
    table(DRIVER_CODES).find(|row| row.1 == code).map(|row| row.0)
}

#[derive(Default)]
pub struct Words {
    /// The latest error of each code. The library prints nothing, so its description tells the cause.
    latest: BTreeMap<ErrorCode, Error>,
    kept: BTreeMap<String, Box<CStr>>,
}

impl Words {
    pub fn note(&mut self, error: Error) {
        self.latest.insert(error.code, error);
    }

    pub fn description(&self, code: ErrorCode) -> Option<String> {
        let text = table(RUNTIME_CODES).find(|row| row.1 == code)?.2.trim_matches('"');
        let cause = self.latest.get(&code).and_then(|error| error.cause.as_ref());
        Some(cause.map_or_else(|| text.into(), |cause| format!("{text}: {cause}")))
    }

    /// A C string that lasts as long as this.
    pub fn keep(&mut self, text: &str) -> *const c_char {
        let make = || CString::new(text).unwrap_or_default().into();
        self.kept.entry(text.to_owned()).or_insert_with(make).as_ptr()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_codes_are_those_of_the_header() {
        for (name, code) in Error::ALL {
            let declared = runtime_name(*code).unwrap().to_uppercase();
            assert_eq!(declared, format!("CUDAERROR{}", name.replace('_', "")));
        }
        assert_eq!(Words::default().description(0).unwrap(), "no error");
    }
}
