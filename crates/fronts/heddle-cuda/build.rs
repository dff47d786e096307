fn main() {
    // The workers run this library's code until the process ends.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    // This library must see to LLVM's destructors before LLVM's constructors register them.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,initfirst");
    // Libraries open the driver by its bare name. It lies on no search path, but the loader knows
    // the names of what it has loaded already. It loads an auxiliary library if that exists.
    println!("cargo::rustc-cdylib-link-arg=-Wl,--auxiliary=$ORIGIN/cuda/lib64/libcuda.so.1");
    println!("cargo::rerun-if-changed=build.rs");
}
