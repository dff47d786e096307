fn main() {
    // The loader may close the driver while its worker threads still run.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    // The driver must see to LLVM's destructors before LLVM's constructors register them.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,initfirst");
}
