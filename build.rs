use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // These flags are the C library's. They are ELF's, and Apple's linker refuses them.
    let is_apple = env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor == "apple");
    if env::var_os("CARGO_FEATURE_CAPI").is_none() || is_apple {
        return;
    }
    println!("cargo::rustc-link-arg=-Wl,-soname,libschedmetrics.so.{}", env!("CARGO_PKG_VERSION_MAJOR"));
    // The library's threads and its fork handler outlive a dlclose, so its code must stay mapped.
    println!("cargo::rustc-link-arg=-Wl,-z,nodelete");
}
