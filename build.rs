fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // These flags are ELF's, and Apple's linker refuses them.
    if std::env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor == "apple") {
        return;
    }
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libschedmetrics.so.{}", env!("CARGO_PKG_VERSION_MAJOR"));
    // The library's threads and its fork handler outlive a dlclose, so its code must stay mapped.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
}
