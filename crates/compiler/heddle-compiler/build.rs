//! Hashes the compiler's own sources, so that the code cache never serves another build's output.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

const SOURCES: &[&str] = &[
    "heddle-builtins/build.rs",
    "heddle-builtins/library",
    "heddle-builtins/src",
    "heddle-compiler/src",
    "heddle-ir/src",
    "heddle-llvm/src",
    "heddle-ptx/src",
    "heddle-spmd/src",
];

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for path in SOURCES {
        let sources = format!("../{path}");
        println!("cargo::rerun-if-changed={sources}");
        hash_tree(Path::new(&sources), &mut hasher)?;
    }
    println!("cargo::rustc-env=HEDDLE_SOURCE_HASH={:016x}", hasher.finish());
    Ok(())
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        (path, fs::read(path)?).hash(hasher);
        return Ok(());
    }
    let mut children = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    children.sort_by_key(fs::DirEntry::file_name);
    children.iter().try_for_each(|child| hash_tree(&child.path(), hasher))
}
