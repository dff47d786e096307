fn main() {
    // `include_dir!` does not tell cargo what it read.
    println!("cargo::rerun-if-changed=../../fronts/heddle-cuda/include");
    println!("cargo::rerun-if-changed=../../../python/heddle");
}
