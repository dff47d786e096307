//! Compiles `library/` to LLVM IR and cuts the text into one piece per symbol, so that a program
//! pays to parse only the functions that it uses.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

#[path = "src/signature.rs"]
mod signature;

/// Any 64-bit target with `__int128`, `_Float16` and address spaces would do.
const FLAGS: &str = "--target=nvptx64 -std=c++20 -O1 -S -emit-llvm -o - -Wall -Werror \
    -Wno-parentheses -Wno-bitwise-instead-of-logical -nostdinc -fno-builtin -fno-exceptions -fno-math-errno \
    -ffp-contract=off -fno-strict-aliasing -fno-jump-tables -fconvergent-functions \
    -Xclang -no-enable-noundef-analysis -mllvm -inline-threshold=400 library/library.cpp";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=library");
    let clang = env::var("HEDDLE_CLANG").unwrap_or("clang-22".into());
    let output = Command::new(&clang)
        .args(FLAGS.split_whitespace())
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| format!("cannot run {clang}: {error}; install the package clang-22"))?;
    if !output.status.success() {
        return Err("the built-in library does not compile".into());
    }
    let tables = tables(&pieces(str::from_utf8(&output.stdout)?))?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("library.rs"), tables)?)
}

/// The text of each function and variable by symbol, free of references to numbered attribute
/// groups and metadata.
fn pieces(module: &str) -> BTreeMap<&str, String> {
    let groups: HashMap<&str, &str> = module
        .lines()
        .filter_map(|line| line.strip_prefix("attributes ")?.split_once(" = { "))
        .map(|(number, list)| (number, list.split(['"', '}']).next().unwrap_or_default()))
        .collect();
    let mut pieces = BTreeMap::new();
    let mut lines = module.lines();
    while let Some(line) = lines.next() {
        let Some(symbol) = symbols(line).next() else { continue };
        let text = if line.starts_with("define ") {
            let body: Vec<_> =
                lines.by_ref().take_while(|line| *line != "}").map(instruction).collect();
            format!("{}\n{}\n}}\n", header(line), body.join("\n"))
        } else if line.starts_with("declare ") {
            let attributes = line.split(' ').find_map(|word| groups.get(word)).unwrap_or(&"");
            // clang takes every function to be convergent, even a pure one.
            let pure =
                attributes.contains("memory(none)").then(|| attributes.replace("convergent ", ""));
            format!("{} {}\n", instruction(line), pure.as_deref().unwrap_or(attributes))
        } else if line.starts_with('@') {
            format!("{}\n", line.replace(", comdat", ""))
        } else {
            continue;
        };
        pieces.insert(symbol, text);
    }
    pieces
}

/// Keeps a definition's result type, name and parameters.
fn header(line: &str) -> String {
    let (before, after) = line.split_once(" @").expect("a definition has a name");
    let start = before.rfind('<').or(before.rfind(' ')).expect("a definition has a type");
    let end = after.rfind(')').expect("a definition has parameters");
    let (result, rest) = (before[start..].trim(), &after[..=end]);
    format!("define linkonce_odr {result} @{rest} alwaysinline convergent nounwind {{")
}

/// Drops what follows an instruction: attribute groups, metadata and comments.
fn instruction(line: &str) -> &str {
    let end = [" #", ", !", ";"].iter().filter_map(|mark| line.find(mark)).min();
    line[..end.unwrap_or(line.len())].trim_end()
}

fn symbols(text: &str) -> impl Iterator<Item = &str> {
    let ends_name = |c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '.';
    text.split('@').skip(1).filter_map(move |rest| rest.split(ends_name).next())
}

/// The Rust source of the tables that `src/library.rs` describes.
fn tables(pieces: &BTreeMap<&str, String>) -> Result<String, Box<dyn Error>> {
    let mut source = String::from("static PIECES: &[Piece] = &[\n");
    for (symbol, text) in pieces {
        if text.contains("%struct.") || text.contains("%class.") {
            return Err(format!("{symbol} names a type, which pieces cannot share").into());
        }
        let needs: BTreeSet<&str> = symbols(text).filter(|name| name != symbol).collect();
        let needs = Vec::from_iter(needs).join(" ");
        writeln!(source, "Piece {{ symbol: {symbol:?}, text: {text:?}, needs: {needs:?} }},")?;
    }
    let overloads: BTreeMap<String, usize> = (pieces.keys().enumerate())
        .filter(|(_, symbol)| symbol.starts_with("_ZN2cl"))
        .filter_map(|(index, symbol)| Some((signature::Signature::demangle(symbol)?.key(), index)))
        .collect();
    writeln!(source, "];\nstatic OVERLOADS: &[(&str, usize)] = &{:?};", Vec::from_iter(overloads))?;
    Ok(source)
}
