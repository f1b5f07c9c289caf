//! `schedmetrics.Family`. A queue comes with its Java object, which keeps its handle from being freed.

use super::arrays::{Bytes, Longs, Strings};
use super::env::{Env, Java, Object};
use super::handle::{Handle, Queue, Registry};
use super::kept;
use super::text::{labels, strs};
use crate::ffi::family::*;
use crate::ffi::guard::ErrorOut;
use crate::ffi::instruments::*;
use crate::ffi::pull::{schedm_pull_gauge_open, schedm_pull_gauge_t};
use crate::ffi::queue::schedm_queue_t;
use crate::ffi::status::schedm_status_t;
use crate::ffi::text::schedm_str_t;
use std::mem::MaybeUninit;

type Family = Handle<schedm_family_t>;

type Open<T> = unsafe extern "C" fn(
    Option<&schedm_family_t>,
    Option<&schedm_queue_t>,
    *const schedm_str_t,
    usize,
    Option<&mut MaybeUninit<*mut T>>,
    ErrorOut,
) -> schedm_status_t;

fn open<T>(env: Env, open: Open<T>, family: Family, queue: Queue, values: Strings) -> Java<Handle<T>> {
    let texts = env.texts(values, "a label value")?;
    let values = strs(&texts);
    // SAFETY: the pointer and the length are those of `values`.
    env.call(|out, error| unsafe { open(family.get(), queue.get(), values.as_ptr(), values.len(), out, error) })
        .map(Handle::new)
}

natives! {
    // The fractional buckets are null in every other family.
    fn declareFamily(
        env, registry: Registry, words: Longs, data: Bytes, label_names: Strings, buckets: Longs, fractional: Longs,
    ) -> Family {
        let (texts, buckets) = (env.texts(label_names, "a label name")?, env.longs(buckets)?);
        let (registry, label_names) = (registry.get(), strs(&texts));
        let fractional = (!fractional.0.is_null()).then(|| env.doubles(fractional)).transpose()?;
        env.with_struct((words, data), |options: &mut schedm_family_options_t| {
            (options.label_names, options.label_count) = (label_names.as_ptr(), label_names.len());
            (options.buckets, options.bucket_count) = (buckets.as_ptr(), buckets.len());
            // SAFETY: the bounds, and what the options point to, outlive the call.
            let family = env.call(|out, error| unsafe {
                match &fractional {
                    Some(bounds) => {
                        schedm_declare_fractional_histogram(registry, options, bounds.as_ptr(), bounds.len(), out, error)
                    }
                    None => schedm_declare_family(registry, options, out, error),
                }
            });
            family.map(Handle::new)
        })
    }

    fn openCounter(env, family: Family, _held: Object, queue: Queue, values: Strings) -> Handle<schedm_counter_t> {
        open(env, schedm_counter_open, family, queue, values)
    }

    fn openGauge(env, family: Family, _held: Object, queue: Queue, values: Strings) -> Handle<schedm_gauge_t> {
        open(env, schedm_gauge_open, family, queue, values)
    }

    fn openHistogram(
        env, family: Family, _held: Object, queue: Queue, values: Strings,
    ) -> Handle<schedm_histogram_t> {
        open(env, schedm_histogram_open, family, queue, values)
    }

    fn openPullGauge(
        env, family: Family, _held: Object, queue: Queue, values: Strings, gauge: Object,
    ) -> Handle<schedm_pull_gauge_t> {
        let texts = env.texts(values, "a label value")?;
        let (values, context) = (strs(&texts), kept::keep_pull(env, gauge)?);
        // SAFETY: the pointer and the length are those of `values`, and the context is the one the callbacks expect.
        let opened = env.call(|out, error| unsafe {
            schedm_pull_gauge_open(
                family.pointer(), queue.pointer(), values.as_ptr(), values.len(),
                Some(kept::pull), context, Some(kept::release), out, error,
            )
        });
        opened.map(Handle::new)
    }

    fn removeSeries(env, family: Family, _held: Object, queue: Queue, wanted: Strings) {
        let texts = env.texts(wanted, "a label")?;
        let wanted = labels(&texts);
        // SAFETY: the pointer and the length are those of `wanted`.
        env.update(|error| unsafe {
            schedm_family_remove_series(family.pointer(), queue.pointer(), wanted.as_ptr(), wanted.len(), error)
        })
    }
}
