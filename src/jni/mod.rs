//! The native methods of the Java binding. Each converts its arguments and calls the C ABI, which
//! has the checks.
//!
//! Nothing about the JVM is kept in a static, since several class loaders may use one copy of this code.

/// Exports methods of the class `schedmetrics.Native`, which `java/Generate.java` makes from these signatures.
/// A body gives a `Java<_>`.
macro_rules! natives {
    ($(fn $name:ident($env:pat $(, $argument:ident: $type:ty)* $(,)?) $(-> $result:ty)? $body:block)+) => {$(
        #[allow(non_snake_case)]
        #[unsafe(export_name = concat!("Java_schedmetrics_Native_", stringify!($name)))]
        extern "system" fn $name(
            jni: *mut jni_sys::JNIEnv, _class: super::env::Object, owner: super::env::Object $(, $argument: $type)*
        ) $(-> $result)? {
            let env = super::env::Env { jni, owner };
            let $env = env;
            env.guarded(|| $body).unwrap_or_default()
        }
    )+};
}

/// A struct of the C ABI with its size, and all else at zero.
macro_rules! sized {
    ($struct:ident) => {
        $struct { size: size_of::<$struct>(), ..Versioned::zeroed() }
    };
}

mod arrays;
mod env;
mod handle;
mod kept;
mod structs;
mod text;

mod cells;
mod exporter;
mod family;
mod instruments;
mod ledger;
mod options;
mod pages;
mod queue;
mod registry;

/// Every release has it under this name, so that a jar can say which other version it has found.
#[unsafe(no_mangle)]
extern "system" fn Java_schedmetrics_NativeLibrary_nativeVersion(_: *mut jni_sys::JNIEnv, _: env::Object) -> u32 {
    crate::ffi::registry::schedm_version()
}
