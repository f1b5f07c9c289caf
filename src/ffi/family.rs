//! Families of instruments.

use super::arguments::{Versioned, array, check_flags, copy_handle, give_handle, required};
use super::guard::{self, Handle, call};
use super::queue::schedm_queue_t;
use super::registry::schedm_registry_t;
use super::status::{schedm_error_t, schedm_status_t};
use super::text::{schedm_label_t, schedm_str_t, with_texts};
use crate::api::{Core, Family, FamilyOptions, Kind, Registry, View};
use crate::base::error::{ErrorKind, Result, ensure};
use crate::registry::Series;
use std::mem::MaybeUninit;
use std::sync::Arc;

/// What a family's series are.
pub type schedm_kind_t = u32;
/// A number that only rises.
pub const SCHEDM_COUNTER: schedm_kind_t = 1;
/// A finite double.
pub const SCHEDM_GAUGE: schedm_kind_t = 2;
/// A distribution of whole numbers up to 2^63.
pub const SCHEDM_HISTOGRAM: schedm_kind_t = 3;
/// A histogram that takes nanoseconds, and shows seconds on a page.
pub const SCHEDM_TIMER: schedm_kind_t = 4;

/// Family flag: spread a counter or histogram over 16 stripes, for many busy threads.
pub const SCHEDM_FAMILY_STRIPED: u32 = 1;
/// Family flag: a series belongs to a queue and goes with it. Queues show `queue_<name>`.
pub const SCHEDM_FAMILY_PER_QUEUE: u32 = 2;
/// Family flag: per queue, and with roll-up a parent shows the sum of its subtree.
pub const SCHEDM_FAMILY_SUMMED: u32 = 4;
/// Family flag: a histogram keeps only its buckets, and not the 15 kB a stripe that quantiles take.
pub const SCHEDM_FAMILY_NO_QUANTILES: u32 = 8;

/// The declaration of a family. Only `kind` and `name` are needed.
#[repr(C)]
pub struct schedm_family_options_t<'a> {
    /// `sizeof(schedm_family_options_t)`.
    pub size: usize,
    /// What the series are.
    pub kind: schedm_kind_t,
    /// Any of the family flags.
    pub flags: u32,
    /// ASCII letters, digits and `_`. The page puts the namespace before it, and the unit and a
    /// counter's `_total` after it unless they are there.
    pub name: schedm_str_t<'a>,
    /// What the family measures.
    pub help: schedm_str_t<'a>,
    /// Such as `bytes`. A timer's is `seconds`.
    pub unit: schedm_str_t<'a>,
    /// The names of the labels.
    pub label_names: *const schedm_str_t<'a>,
    /// How many there are, at most 32.
    pub label_count: usize,
    /// A histogram's inclusive upper bounds, rising; in nanoseconds for a timer.
    pub buckets: *const u64,
    /// How many there are, at most 256. With 0 a timer has 10 us to 1,000 s, and a histogram powers of ten.
    pub bucket_count: usize,
    /// The name in the YuniKorn view, where `{label}` stands for a label's value. Empty leaves it out.
    pub yunikorn_name: schedm_str_t<'a>,
    /// Likewise, the key in the Mesos view.
    pub mesos_name: schedm_str_t<'a>,
    /// Likewise, the attribute in the YARN view.
    pub yarn_name: schedm_str_t<'a>,
}

// SAFETY: `repr(C)`, the size comes first, and every field is a number or a pointer that may be NULL.
unsafe impl Versioned for schedm_family_options_t<'_> {
    const FIRST_SIZE: usize = 144;
}

impl schedm_family_options_t<'_> {
    /// # Safety
    /// The arrays follow the header.
    unsafe fn declare(&self, registry: &Registry, fractional_buckets: Option<&[f64]>) -> Result<Family> {
        let known = SCHEDM_FAMILY_STRIPED | SCHEDM_FAMILY_PER_QUEUE | SCHEDM_FAMILY_SUMMED | SCHEDM_FAMILY_NO_QUANTILES;
        check_flags(self.flags, known)?;
        let has = |flag: u32| self.flags & flag != 0;
        let of_kind = match self.kind {
            SCHEDM_COUNTER => FamilyOptions::counter,
            SCHEDM_GAUGE => FamilyOptions::gauge,
            SCHEDM_HISTOGRAM => FamilyOptions::histogram,
            SCHEDM_TIMER => FamilyOptions::timer,
            other => return Err(ErrorKind::InvalidFamily.because(format!("unknown kind of family {other}"))),
        };
        // SAFETY: this function's condition.
        let (labels, buckets) = unsafe {
            (
                array(self.label_names, self.label_count, "label_names")?,
                array(self.buckets, self.bucket_count, "buckets")?,
            )
        };
        let labels = with_texts(labels, "a label name", |names| Ok(names.to_vec()))?;
        let (name, help) = (self.name.text("the family's name")?, self.help.text("the help")?);
        let options = match fractional_buckets {
            None => of_kind(name, help).buckets(buckets.iter().copied()),
            Some(bounds) => {
                let fits = self.kind == SCHEDM_HISTOGRAM && buckets.is_empty();
                ensure!(
                    fits,
                    InvalidFamily,
                    "a fractional histogram has the kind SCHEDM_HISTOGRAM, and no whole buckets"
                );
                FamilyOptions::fractional_histogram(name, help, bounds)
            }
        };
        let mut options = options
            .unit(self.unit.text("the unit")?)
            .labels(&labels)
            .quantiles(!has(SCHEDM_FAMILY_NO_QUANTILES))
            .view_name(View::YuniKorn, self.yunikorn_name.text("the view name")?)
            .view_name(View::Mesos, self.mesos_name.text("the view name")?)
            .view_name(View::Yarn, self.yarn_name.text("the view name")?);
        if has(SCHEDM_FAMILY_STRIPED) {
            options = options.striped();
        }
        if has(SCHEDM_FAMILY_SUMMED) {
            options = options.summed();
        } else if has(SCHEDM_FAMILY_PER_QUEUE) {
            options = options.per_queue();
        }
        registry.declare(options)
    }
}

/// A family of counters, gauges, histograms or timers.
#[derive(Clone)]
pub struct schedm_family_t(Family);

impl Handle for schedm_family_t {
    const NAME: &str = "the family";
    fn core(&self) -> &Core {
        &self.0.core
    }
}

impl schedm_family_t {
    pub(super) fn open(
        &self,
        kind: Kind,
        queue: Option<&schedm_queue_t>,
        values: &[schedm_str_t],
    ) -> Result<Arc<Series>> {
        with_texts(values, "a label value", |values| self.0.open(kind, queue.map(|queue| &queue.0), values))
    }

    pub(super) fn in_queue(&self, queue: Option<&schedm_queue_t>) -> Result<Family> {
        queue.map_or_else(|| Ok(self.0.clone()), |queue| self.0.in_queue(&queue.0))
    }
}

/// Declares a family, or gives the one that was declared the very same way. The caller frees the
/// handle with `schedm_family_free`.
///
/// Statuses: `SCHEDM_INVALID_ARGUMENT` for an illegal family; `SCHEDM_CONFLICT` if a name is taken;
/// `SCHEDM_LIMIT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_declare_family(
    registry: Option<&schedm_registry_t>,
    options: *const schedm_family_options_t,
    family: Option<&mut MaybeUninit<*mut schedm_family_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| {
        give_handle(family, || {
            required((!options.is_null()).then_some(()), "the declaration")?;
            // SAFETY: the header's rules for structs and arrays.
            unsafe { schedm_family_options_t::read(options)?.declare(&registry.0, None) }.map(schedm_family_t)
        })
    })
}

/// As `schedm_declare_family`, for a histogram of numbers with fractions, such as ratios or joules. The options have
/// the kind `SCHEDM_HISTOGRAM`, and no buckets. The inclusive upper bounds are given here: at most 256, rising, from
/// 0 to 2^63. With none they are the powers of ten from 0.001 to 10^9.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_declare_fractional_histogram(
    registry: Option<&schedm_registry_t>,
    options: *const schedm_family_options_t,
    buckets: *const f64,
    bucket_count: usize,
    family: Option<&mut MaybeUninit<*mut schedm_family_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| {
        give_handle(family, || {
            required((!options.is_null()).then_some(()), "the declaration")?;
            // SAFETY: the header's rules for structs and arrays.
            let declared = unsafe {
                schedm_family_options_t::read(options)?
                    .declare(&registry.0, Some(array(buckets, bucket_count, "the buckets")?))
            };
            declared.map(schedm_family_t)
        })
    })
}

/// Finds a family by its name without the namespace: the host's, a view's, or one of
/// `messages_total`, `latency_seconds`, `nodes`, `frameworks` and `leader`. The caller frees the handle.
///
/// Statuses: `SCHEDM_NOT_FOUND`.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_find_family(
    registry: Option<&schedm_registry_t>,
    name: schedm_str_t,
    family: Option<&mut MaybeUninit<*mut schedm_family_t>>,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    call(registry, error, |registry| {
        give_handle(family, || registry.0.find_family(name.text("the family's name")?).map(schedm_family_t))
    })
}

/// Removes the series that have all of these labels; with none, every series. A NULL queue means
/// all queues. Their handles become orphans. In a summed family, a queue whose descendants have the same labels
/// keeps what its own series had counted, so that its sum does not fall.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn schedm_family_remove_series(
    family: *const schedm_family_t,
    queue: *const schedm_queue_t,
    labels: *const schedm_label_t,
    label_count: usize,
    error: Option<&mut MaybeUninit<schedm_error_t>>,
) -> schedm_status_t {
    // SAFETY: the header's rule for handles.
    let (family, queue) = unsafe { (copy_handle(family), copy_handle(queue)) };
    call(family.as_ref(), error, |family| {
        // SAFETY: the header's rule for arrays.
        let labels = unsafe { array(labels, label_count, "the labels") }?;
        family.in_queue(queue.as_ref())?.remove_series(&schedm_label_t::pairs(labels)?)
    })
}

/// Frees the handle. The family and its series stay.
#[unsafe(no_mangle)]
pub extern "C" fn schedm_family_free(family: Option<Box<schedm_family_t>>) {
    guard::free(family);
}
