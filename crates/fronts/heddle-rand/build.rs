//! Compiles the generators of `curand_kernel.h` for the host.

fn main() {
    // The runtime's workers may still hold this library's code after `dlclose`.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    println!("cargo::rerun-if-changed=src/engine.cpp");
    println!("cargo::rerun-if-changed=../heddle-cuda/include/heddle/random");
    cc::Build::new()
        .cpp(true)
        .cpp_link_stdlib(None)
        .std("c++17")
        .opt_level(2)
        .flags(["-fno-exceptions", "-fno-math-errno", "-ffp-contract=off"])
        .include("../heddle-cuda/include")
        .file("src/engine.cpp")
        .compile("engine");
}
