//! A snapshot, sample by sample.

use super::arguments::{address, array, give, required};
use super::family::{SCHEDM_COUNTER, SCHEDM_GAUGE, SCHEDM_HISTOGRAM, schedm_kind_t};
use super::guard::call;
use super::options::{self, schedm_view_t};
use super::registry::{hold, schedm_registry_t};
use super::status::{schedm_error_t, schedm_status_t};
use super::text::{schedm_label_t, schedm_str_t};
use crate::api::Kind;
use smallvec::SmallVec;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ops::ControlFlow;

/// A bucket of a histogram's sample.
#[repr(C)]
pub struct schedm_bucket_t {
    /// The inclusive upper bound, in the unit of the page.
    pub bound: f64,
    /// The recordings up to that bound.
    pub count: u64,
}

/// One series of a snapshot. The samples of a family come together.
#[repr(C)]
pub struct schedm_sample_t<'a> {
    /// The size of this struct in the library that is loaded.
    pub size: usize,
    /// `SCHEDM_COUNTER`, `SCHEDM_GAUGE` or `SCHEDM_HISTOGRAM`, which a timer is here.
    pub kind: schedm_kind_t,
    /// The family's whole name in the view.
    pub name: schedm_str_t<'a>,
    /// What the family measures.
    pub help: schedm_str_t<'a>,
    /// The family's unit, if it has one.
    pub unit: schedm_str_t<'a>,
    /// The labels, not escaped.
    pub labels: *const schedm_label_t<'a>,
    /// How many there are.
    pub label_count: usize,
    /// A counter's or gauge's value, or a histogram's sum.
    pub value: f64,
    /// A histogram's count.
    pub count: u64,
    /// A histogram's buckets, without the one for infinity.
    pub buckets: *const schedm_bucket_t,
    /// How many there are.
    pub bucket_count: usize,
}

/// Takes a sample, which is valid for the call. It returns 0 to go on.
pub type schedm_visit_fn = Option<unsafe extern "C" fn(context: *mut c_void, sample: *const schedm_sample_t) -> i32>;

/// Takes a snapshot and passes each of its samples to `visit`, on the calling thread and with no lock
/// held. `view` is `SCHEDM_VIEW_NATIVE` or the registry's own. A Mesos sample's name is its key; a YARN
/// sample's is its attribute, with the labels `bean`, `type` (Java's) and, for a queue, `queue`.
///
/// Statuses: `SCHEDM_STOPPED`; `SCHEDM_LIMIT` if `visit` is so slow that the snapshot outgrows `max_model_bytes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_visit(
    registry: *const schedm_registry_t,
    view: schedm_view_t,
    visit: schedm_visit_fn,
    context: *mut c_void,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    // SAFETY: the header's rule for handles.
    let registry = unsafe { hold(registry) };
    call(registry.as_ref(), error, |registry| {
        let (view, visit) = (options::view(view)?, required(visit, "the callback")?);
        registry.0.visit(view, |sample| {
            let labels: SmallVec<[_; 8]> =
                sample.labels().map(|(name, value)| schedm_label_t::new(name, value)).collect();
            let buckets: Vec<_> = sample.buckets().map(|(bound, count)| schedm_bucket_t { bound, count }).collect();
            let sample = schedm_sample_t {
                size: size_of::<schedm_sample_t>(),
                kind: match sample.kind {
                    Kind::Counter => SCHEDM_COUNTER,
                    Kind::Gauge => SCHEDM_GAUGE,
                    Kind::Histogram => SCHEDM_HISTOGRAM,
                },
                name: schedm_str_t::new(sample.name),
                help: schedm_str_t::new(sample.help),
                unit: schedm_str_t::new(sample.unit),
                labels: address(&labels),
                label_count: labels.len(),
                value: sample.value,
                count: sample.count(),
                buckets: address(&buckets),
                bucket_count: buckets.len(),
            };
            // SAFETY: the header's rule for callbacks.
            if unsafe { visit(context, &sample) } == 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    })
}

/// Reads any value of the native page: the sum of the samples that have this whole name, such as
/// `sched_refused_total`, and at least these labels. It takes a snapshot of the model and of that family.
///
/// Statuses: `SCHEDM_NOT_FOUND` if no sample matches; `SCHEDM_INVALID_ARGUMENT` if the sum would add a queue to
/// its parent, which already includes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_read_sample(
    registry: *const schedm_registry_t,
    name: schedm_str_t,
    labels: *const schedm_label_t,
    label_count: usize,
    value: Option<&mut MaybeUninit<f64>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    // SAFETY: the header's rule for handles.
    let registry = unsafe { hold(registry) };
    call(registry.as_ref(), error, |registry| {
        give(value, || {
            // SAFETY: the header's rule for arrays.
            let labels = unsafe { array(labels, label_count, "the labels") }?;
            registry.0.read_sample(name.text("the name")?, &schedm_label_t::pairs(labels)?)
        })
    })
}
