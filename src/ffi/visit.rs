//! A snapshot, sample by sample.

use super::arguments::{address, array, give, required};
use super::family::{SCHEDM_COUNTER, SCHEDM_GAUGE, SCHEDM_HISTOGRAM, schedm_kind_t};
use super::guard::call;
use super::options::{self, schedm_view_t};
use super::registry::{hold, schedm_registry_t};
use super::status::{schedm_error_t, schedm_status_t};
use super::text::{schedm_label_t, schedm_str_t};
use crate::base::error::{ErrorKind, ensure, quoted};
use crate::base::label::Label;
use crate::base::number::Number;
use crate::base::options::View;
use crate::encode::lookup::Lookup;
use crate::instruments::Kind;
use crate::snapshot::{Detail, Selection, Snapshot};
use crate::view;
use crate::view::sample::{Header, HistogramSample, Sink};
use smallvec::SmallVec;
use std::ffi::c_void;
use std::mem::MaybeUninit;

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

struct Visitor<F> {
    visit: F,
    stopped: bool,
    kind: schedm_kind_t,
    /// The name, the help and the unit.
    texts: [String; 3],
}

impl<F: FnMut(&schedm_sample_t) -> bool> Visitor<F> {
    fn offer(&mut self, labels: &[&Label], value: Number, count: u64, buckets: &[schedm_bucket_t]) {
        let labels: SmallVec<[_; 8]> =
            labels.iter().map(|label| schedm_label_t::new(label.name(), label.value())).collect();
        let [name, help, unit] = self.texts.each_ref().map(schedm_str_t::new);
        self.stopped = self.stopped
            || !(self.visit)(&schedm_sample_t {
                size: size_of::<schedm_sample_t>(),
                kind: self.kind,
                name,
                help,
                unit,
                labels: address(&labels),
                label_count: labels.len(),
                value: value.to_f64(),
                count,
                buckets: address(buckets),
                bucket_count: buckets.len(),
            });
    }
}

impl<F: FnMut(&schedm_sample_t) -> bool> Sink for Visitor<F> {
    fn family(&mut self, header: Header) {
        self.texts = [header.name, header.help, header.unit].map(str::to_owned);
        self.kind = match header.kind {
            Kind::Counter => SCHEDM_COUNTER,
            Kind::Gauge => SCHEDM_GAUGE,
            Kind::Histogram => SCHEDM_HISTOGRAM,
        };
    }

    fn sample(&mut self, labels: &[&Label], value: Number) {
        self.offer(labels, value, 0, &[]);
    }

    fn histogram(&mut self, labels: &[&Label], histogram: HistogramSample) {
        let bounds = histogram.buckets.bounds.iter().map(|&bound| histogram.buckets.shown(bound.into()).to_f64());
        let buckets: Vec<_> =
            bounds.zip(histogram.cumulative()).map(|(bound, count)| schedm_bucket_t { bound, count }).collect();
        self.offer(labels, histogram.shown_sum(), histogram.count(), &buckets);
    }
}

/// Takes a snapshot and passes each of its samples to `visit`, on the calling thread and with no lock
/// held. `view` is `SCHEDM_VIEW_NATIVE` or the registry's own. A Mesos sample's name is its key; a YARN
/// sample's is its attribute, with the labels `bean`, `type` (Java's) and, for a queue, `queue`.
///
/// Statuses: `SCHEDM_STOPPED`.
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
        ensure!(
            [View::Native, registry.options.view].contains(&view),
            InvalidArgument,
            "the registry has no {view:?} view"
        );
        // SAFETY: the header's rule for callbacks.
        let visit = |sample: &schedm_sample_t| unsafe { visit(context, sample) } == 0;
        let mut visitor = Visitor { visit, stopped: false, kind: 0, texts: Default::default() };
        let collisions = view::write(view, &Snapshot::take(registry, Selection::ALL)?, &mut visitor)?;
        registry.health.note_collisions(view, collisions);
        ensure!(!visitor.stopped, Stopped, "the callback stopped the visit");
        Ok(())
    })
}

/// Reads any value of the native page: the sum of the samples that have this whole name, such as
/// `sched_refused_total`, and at least these labels. It takes a snapshot of the model and of that family.
///
/// Statuses: `SCHEDM_NOT_FOUND` if no sample matches.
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
            let (name, labels) =
                (name.passing("the name")?, schedm_label_t::copy_all(labels, &registry.options.limits)?);
            let mut lookup = Lookup::new(name, &labels);
            let selection =
                Selection { names: vec![name.to_owned()], detail: Detail::ClassicBuckets, ..Selection::ALL };
            view::write(View::Native, &Snapshot::take(registry, selection)?, &mut lookup)?;
            lookup
                .found
                .ok_or_else(|| ErrorKind::Absent.because(format!("no sample {} has these labels", quoted(name))))
        })
    })
}
