fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libschedmetrics.so.{}", env!("CARGO_PKG_VERSION_MAJOR"));
    // The library's threads and its fork handler outlive a dlclose, so its code must stay mapped.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
}
