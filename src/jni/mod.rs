//! The native methods of the Java binding. Each converts its arguments and calls the C ABI, which
//! has the checks.
//!
//! A jar loads any later library of its major version, so a method keeps its name, signature and behaviour.
//!
//! Nothing about the JVM is kept in a static, since several class loaders may use one copy of this code.

/// Exports native methods of the class `schedmetrics.$class`. A body gives a `Java<_>`.
///
/// The receiver goes unused, but being an argument keeps it reachable, and so its handle unfreed,
/// until the call returns.
macro_rules! natives {
    ($class:ident: $(fn $name:ident($env:pat $(, $argument:ident: $type:ty)* $(,)?) $(-> $result:ty)? $body:block)+) => {$(
        #[allow(non_snake_case)]
        #[unsafe(export_name = concat!("Java_schedmetrics_", stringify!($class), "_", stringify!($name)))]
        extern "system" fn $name(env: super::env::Env, _: super::env::Object $(, $argument: $type)*) $(-> $result)? {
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
mod fields;
mod handle;
mod kept;
mod tag;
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
