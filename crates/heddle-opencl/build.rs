fn main() {
    // The loader may close the driver while its worker threads still run.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
}
