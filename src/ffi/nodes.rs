//! Nodes by id, and shapes.

use super::arguments::{Versioned, array, required};
use super::guard::call;
use super::queue::schedm_queue_t;
use super::registry::schedm_registry_t;
use super::resources::{amounts_of, schedm_amount_t};
use super::status::{schedm_error_t, schedm_status_t};
use super::text::schedm_str_t;
use crate::api::{Node, Result};
use std::mem::MaybeUninit;

/// A node's report. It replaces all that was known of the node.
#[repr(C)]
pub struct schedm_node_t<'a> {
    /// `sizeof(schedm_node_t)`.
    pub size: usize,
    /// Any bytes but none. No series names it.
    pub id: schedm_str_t<'a>,
    /// In the host's words. Only an `active` node offers anything, which is what empty means. One that is
    /// `off` is idle on purpose.
    pub state: schedm_str_t<'a>,
    /// What the node has. A negative amount counts as 0.
    pub capacity: *const schedm_amount_t,
    /// How many there are.
    pub capacity_count: usize,
    /// What is free of it. A negative amount counts as 0.
    pub free_amounts: *const schedm_amount_t,
    /// How many there are.
    pub free_count: usize,
    /// The names of other partitions that it is in. It counts in each, and once in the cluster.
    pub also: *const schedm_str_t<'a>,
    /// How many there are.
    pub also_count: usize,
}

// SAFETY: `repr(C)`, the size comes first, and every field is a number or a pointer that may be NULL.
unsafe impl Versioned for schedm_node_t<'_> {
    const FIRST_SIZE: usize = 72;
}

/// Reports a node of `top`: a partition's top, or the cluster. Another top moves it.
///
/// Statuses: `SCHEDM_NOT_FOUND` for an unknown type or partition; `SCHEDM_LIMIT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_report_node(
    top: Option<&schedm_queue_t>,
    node: *const schedm_node_t,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(top, error, |top| {
        required(std::ptr::NonNull::new(node.cast_mut()), "the node")?;
        // SAFETY: the header's rule for structs.
        let node = unsafe { schedm_node_t::read(node) }?;
        // SAFETY: the header's rule for arrays.
        let also = unsafe { array(node.also, node.also_count, "the other partitions") }?;
        let also: Vec<_> = also.iter().map(|name| name.text("a partition's name")).collect::<Result<_>>()?;
        let described = Node::new(node.id.bytes("the id")?).state(node.state.text("the state")?).also(&also);
        // SAFETY: the header's rule for arrays.
        let (capacity, free) = unsafe {
            (amounts_of(node.capacity, node.capacity_count)?, amounts_of(node.free_amounts, node.free_count)?)
        };
        top.0.submit_node(described, capacity, free)
    })
}

/// Removes a node. An unknown id is no error.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_remove_node(
    registry: Option<&schedm_registry_t>,
    id: schedm_str_t,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| registry.0.remove_node(id.bytes("the id")?))
}

/// Declares a named ask, of amounts above 0, for the page to show how many of it would fit on the nodes.
/// There are at most 16. Declaring the very same one again is no error.
///
/// Statuses: `SCHEDM_CONFLICT` if the name has other amounts, or `shape` is a constant label;
/// `SCHEDM_NOT_FOUND` for an unknown type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_declare_shape(
    registry: Option<&schedm_registry_t>,
    name: schedm_str_t,
    amounts: *const schedm_amount_t,
    count: usize,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| {
        // SAFETY: the header's rule for arrays.
        registry.0.declare_shape(name.text("the shape's name")?, unsafe { amounts_of(amounts, count) }?)
    })
}
