//! The names of functions and variables, for messages.

use cpp_demangle::{DemangleOptions, Symbol};

/// A symbol as the source spells it, without a function's parameters.
pub fn source_name(symbol: &str) -> String {
    let options = DemangleOptions::new().no_params().no_return_type();
    // A bare `f` would be read as the type `float`.
    let mangled = Symbol::new(symbol).ok().filter(|_| symbol.starts_with("_Z"));
    mangled.and_then(|mangled| mangled.demangle(&options).ok()).unwrap_or(symbol.to_owned())
}

#[test]
fn only_mangled_names_change() {
    assert_eq!(["_ZN2ns3sumIfEEvPT_", "f", "_Z"].map(source_name), ["ns::sum<float>", "f", "_Z"]);
}
