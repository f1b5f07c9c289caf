//! Resource types and resource sets.

use super::arguments::{array, give};
use super::guard::{call, update};
use super::queue::schedm_queue_t;
use super::registry::schedm_registry_t;
use super::states::schedm_state_t;
use super::status::{schedm_error_t, schedm_status_t};
use super::text::schedm_str_t;
use crate::base::error::Result;
use crate::base::limit::Limit;
use crate::model::{Amounts, ResourceId, SetChange, StateId};
use std::mem::MaybeUninit;

/// A resource type of one registry. It is never 0.
pub type schedm_resource_t = u32;

/// One member of a resource set. A set holds each type once, and NULL with a count of 0 is empty.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct schedm_amount_t {
    /// From `schedm_register_resource`.
    pub resource: schedm_resource_t,
    /// In the host's unit. Finite, at most 2^64 either way, and kept to nine decimals.
    pub amount: f64,
}

#[inline(always)]
pub(super) fn fill(amounts: &mut Amounts, queue: &schedm_queue_t, given: &[schedm_amount_t]) -> Result<()> {
    queue.registry.options.limits.admit(Limit::ResourceTypes, given.len(), "types in a resource set")?;
    amounts.fill(given.iter().map(|given| (ResourceId(given.resource), given.amount)))
}

fn change_set(queue: &schedm_queue_t, state: schedm_state_t, how: SetChange, given: &[schedm_amount_t]) -> Result<()> {
    let mut amounts = Amounts::default();
    fill(&mut amounts, queue, given)?;
    queue.change(|model, key, now| model.change_set(key, StateId(state), how, &amounts, now))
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
        give(resource, || Ok(registry.0.model()?.register_resource(name.text("the resource's name")?)?.0))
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
    update(queue, error, |queue| {
        // SAFETY: the header's rule for arrays.
        let amounts = unsafe { array(amounts, count, "the resource set") }?;
        change_set(queue, state, SetChange::Replace, amounts)
    })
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
    update(queue, error, |queue| {
        // SAFETY: the header's rule for arrays.
        let amounts = unsafe { array(amounts, count, "the resource set") }?;
        change_set(queue, state, SetChange::Add, amounts)
    })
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
    update(queue, error, |queue| change_set(queue, state, SetChange::Set, &[schedm_amount_t { resource, amount }]))
}
