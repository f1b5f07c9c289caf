//! Makes a registry with its view's declarations, so that the registry need not know the views.

use crate::base::error::Result;
use crate::base::log;
use crate::base::options::Options;
use crate::registry::Registry;
use crate::view::{self, native};
use std::sync::Arc;

pub fn new_registry(options: Options, log: Option<log::Callback>) -> Result<Arc<Registry>> {
    options.check_free_labels(&native::LABEL_NAMES)?;
    let registry = Registry::new(options, log)?;
    view::declare(&registry).inspect_err(|_| registry.close())?;
    Ok(registry)
}
