//! Dimensions.

use super::arguments::{check_flags, give};
use super::guard::call;
use super::registry::schedm_registry_t;
use super::status::{schedm_error_t, schedm_status_t};
use super::text::schedm_str_t;
use crate::api::DimensionOptions;
use std::mem::MaybeUninit;

/// How many dimensions a registry can have.
pub const SCHEDM_MAX_DIMENSIONS: usize = 4;

/// A dimension of one registry: its index in a task's `dimensions`. They count from 0, in the order of declaration.
pub type schedm_dimension_t = u32;

/// Dimension flag: keep a histogram of waits for each row.
pub const SCHEDM_DIMENSION_WAITS: u32 = 1;

/// Declares a dimension, such as `user`, by which each queue's tasks are shown, or gives the one that was
/// declared the very same way. `name` becomes a label. A row is a queue and a value; beyond `rows` of them,
/// tasks go to their queue's `(other)`. 0 rows are 10,000. `flags` is 0 or `SCHEDM_DIMENSION_WAITS`.
///
/// Statuses: `SCHEDM_CONFLICT` if the name has other options, or is a constant label.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_declare_dimension(
    registry: Option<&schedm_registry_t>,
    name: schedm_str_t,
    rows: u64,
    flags: u32,
    dimension: Option<&mut MaybeUninit<schedm_dimension_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| {
        give(dimension, || {
            check_flags(flags, SCHEDM_DIMENSION_WAITS)?;
            let name = name.text("the dimension's name")?;
            let options = DimensionOptions { rows: (rows > 0).then_some(rows), waits: flags == SCHEDM_DIMENSION_WAITS };
            Ok(registry.0.declare_dimension(name, options)?.0 as u32)
        })
    })
}

/// Finds a dimension by name.
///
/// Statuses: `SCHEDM_NOT_FOUND`.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_find_dimension(
    registry: Option<&schedm_registry_t>,
    name: schedm_str_t,
    dimension: Option<&mut MaybeUninit<schedm_dimension_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| {
        give(dimension, || Ok(registry.0.find_dimension(name.text("the dimension's name")?)?.0 as u32))
    })
}
