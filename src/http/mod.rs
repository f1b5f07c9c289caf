//! Pages by path, and the server that offers them.

pub mod deliver;
#[cfg(feature = "exporter")]
pub mod exporter;
pub mod message;
mod page_threads;
pub mod routes;
#[cfg(feature = "exporter")]
mod site;
