//! Resource types and resource sets.

use super::arguments::{Versioned, array, check_flags, give, required};
use super::guard::call;
use super::queue::schedm_queue_t;
use super::registry::schedm_registry_t;
use super::states::schedm_state_t;
use super::status::{schedm_error_t, schedm_status_t};
use super::text::schedm_str_t;
use crate::api::{IntoAmounts, Resource, ResourceOptions, ResourceSet, Result};
use crate::model::{ResourceId, StateId};
use std::mem::MaybeUninit;

/// A resource type of one registry. It is never 0.
pub type schedm_resource_t = u32;

/// One member of a resource set. A set holds each type once, and NULL with a count of 0 is empty.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct schedm_amount_t {
    /// From `schedm_register_resource`.
    pub resource: schedm_resource_t,
    /// In the host's unit. Finite, at most 2^64 either way, and kept to nine decimals. In `max`,
    /// anything beyond 2^64, infinity included, is no limit.
    pub amount: f64,
}

/// Resource flag: no demand has this type, so no verdict looks at it.
pub const SCHEDM_RESOURCE_IGNORED: u32 = 1;

/// The declaration of a resource type. Only `name` is needed.
#[repr(C)]
pub struct schedm_resource_options_t<'a> {
    /// `sizeof(schedm_resource_options_t)`.
    pub size: usize,
    /// Any text but none.
    pub name: schedm_str_t<'a>,
    /// 0 or `SCHEDM_RESOURCE_IGNORED`.
    pub flags: u32,
    /// What the status page calls its amounts, such as `cores`. It shows `bytes` as KiB, MiB and so on.
    pub unit: schedm_str_t<'a>,
    /// The units in one of the host's amounts, such as 0.001 for millicores: 1. Series are never scaled.
    pub scale: f64,
}

// SAFETY: `repr(C)`, the size comes first, and every field is a number or a pointer that may be NULL.
unsafe impl Versioned for schedm_resource_options_t<'_> {
    const FIRST_SIZE: usize = 56;
}

pub(super) fn resource_of(resource: schedm_resource_t) -> Resource {
    Resource(ResourceId(resource))
}

pub(super) fn set_of(state: schedm_state_t) -> ResourceSet {
    ResourceSet(StateId(state))
}

/// # Safety
/// `given` is NULL, or points to `count` amounts that outlive the result.
#[inline(always)]
pub(super) unsafe fn amounts_of(given: *const schedm_amount_t, count: usize) -> Result<impl IntoAmounts> {
    // SAFETY: this function's condition.
    let given = unsafe { array(given, count, "the resource set") }?;
    Ok(given.iter().map(|given| (resource_of(given.resource), given.amount)))
}

/// Gives the id of a resource type, registering it if it is new.
///
/// Statuses: `SCHEDM_LIMIT`.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_register_resource(
    registry: Option<&schedm_registry_t>,
    name: schedm_str_t,
    resource: Option<&mut MaybeUninit<schedm_resource_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| {
        give(resource, || Ok(registry.0.register_resource(name.text("the resource's name")?)?.0.0))
    })
}

/// As `schedm_register_resource`, and says more about the type. A unit or a scale replaces both.
///
/// Statuses: `SCHEDM_CONFLICT` for ignoring a type that has had an amount; `SCHEDM_LIMIT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_declare_resource(
    registry: Option<&schedm_registry_t>,
    options: *const schedm_resource_options_t,
    resource: Option<&mut MaybeUninit<schedm_resource_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| {
        give(resource, || {
            required(std::ptr::NonNull::new(options.cast_mut()), "the declaration")?;
            // SAFETY: the header's rule for structs.
            let options = unsafe { schedm_resource_options_t::read(options) }?;
            check_flags(options.flags, SCHEDM_RESOURCE_IGNORED)?;
            let (name, unit) = (options.name.text("the resource's name")?, options.unit.text("the unit")?);
            let (ignored, scale) = (options.flags == SCHEDM_RESOURCE_IGNORED, Some(options.scale));
            Ok(registry.0.declare_resource(name, ResourceOptions { ignored, unit, scale })?.0.0)
        })
    })
}

/// Replaces a queue's resource set: a type that it had and that is missing now reads 0. What the
/// ledger's tasks contribute is apart, and stays.
///
/// Statuses: `SCHEDM_NOT_FOUND` for an unknown state or type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_set_resources(
    queue: Option<&schedm_queue_t>,
    state: schedm_state_t,
    amounts: *const schedm_amount_t,
    count: usize,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    // SAFETY: the header's rule for arrays.
    call(queue, error, |queue| queue.0.set_resources(set_of(state), unsafe { amounts_of(amounts, count) }?))
}

/// Adds to a queue's resource set. Amounts may be negative. Statuses as for `schedm_set_resources`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_add_resources(
    queue: Option<&schedm_queue_t>,
    state: schedm_state_t,
    amounts: *const schedm_amount_t,
    count: usize,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    // SAFETY: the header's rule for arrays.
    call(queue, error, |queue| queue.0.add_resources(set_of(state), unsafe { amounts_of(amounts, count) }?))
}

/// Sets one type in a queue's resource set, and leaves the others. Statuses as for `schedm_set_resources`.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_set_resource(
    queue: Option<&schedm_queue_t>,
    state: schedm_state_t,
    resource: schedm_resource_t,
    amount: f64,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(queue, error, |queue| queue.0.set_resource(set_of(state), resource_of(resource), amount))
}
