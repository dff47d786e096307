//! Holds the declarations of the `__heddle_*` functions in C++ against their definition in Rust.

use heddle_ir::{Primitive, Signature, Type};

use crate::device;

fn ty(spelling: &str) -> Type {
    match spelling.trim() {
        "void" => Type::VOID,
        "bool" => Type::I1,
        "int" | "uint" | "unsigned int" => Type::I32,
        "long" | "ulong" | "long long" | "unsigned long" | "unsigned long long" => Type::I64,
        "float" => Type::F32,
        "double" => Type::F64,
        "__heddle_float8" => Type::F32.with_lanes(8),
        "__heddle_float16" => Type::F32.with_lanes(16),
        "__heddle_double8" => Type::F64.with_lanes(8),
        "__heddle_double16" => Type::F64.with_lanes(16),
        pointer if pointer.ends_with('*') => Type::PTR,
        other => panic!("unknown type '{other}'"),
    }
}

/// From a type such as `float (uint, float)`.
fn signature(spelling: &str) -> Signature {
    let spelling = spelling.replace("__attribute__((address_space(1)))", "");
    let (result, rest) = spelling.split_once('(').unwrap();
    let params = rest.split_once(')').unwrap().0.split_terminator(',');
    Signature { result: ty(result), params: params.map(ty).collect() }
}

/// Checks each primitive that the source declares, and counts them.
fn check_declarations(flags: &str, source: &str) -> usize {
    let dump = device::clang(&format!("{flags} -fsyntax-only -Xclang -ast-dump=json"), source);
    let dump = String::from_utf8(dump).unwrap();
    let declarations = dump.split("\"mangledName\": \"").filter(|it| it.starts_with("__heddle_"));
    let check = |text: &&str| {
        let (symbol, rest) = text.split_once('"').unwrap();
        let declared = rest.split_once("\"qualType\": \"").unwrap().1;
        let known = Primitive::named(symbol).map(Primitive::signature);
        assert_eq!(known, Some(signature(declared)), "{symbol}");
    };
    declarations.inspect(check).count()
}

#[test]
fn the_library_declares_only_known_primitives() {
    let flags = "-x c++ --target=nvptx64 -std=c++20 -I library";
    assert!(check_declarations(flags, "#include <primitives.h>") >= 100);
}

#[test]
fn the_cuda_headers_declare_only_known_primitives() {
    let flags = "-x cuda -nocudainc -nocudalib --cuda-device-only -I ../../fronts/heddle-cuda/include/heddle";
    let source = "#define size_t unsigned long
        #include <qualifiers.h>
        #include <primitives.h>
        #include <warp.h>";
    assert!(check_declarations(flags, source) >= 40);
}
