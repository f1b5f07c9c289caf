//! Making a registry from its options.

use super::arrays::{Bytes, Longs, Strings};
use super::env::{Env, Java, Object};
use super::fields::Fields;
use super::handle::{Handle, Registry};
use super::text::{JavaString, labels};
use super::{kept, tag};
use crate::ffi::arguments::Versioned;
use crate::ffi::options::schedm_options_t;
use crate::ffi::registry::schedm_registry_new;

/// The option with this tag, if it is a plain number.
fn number_option<'a>(options: &'a mut schedm_options_t, tag: u8) -> Option<&'a mut u64> {
    Some(match tag {
        tag::HISTORY_PERIOD => &mut options.history_period_ns,
        tag::HISTORY_CAPACITY => &mut options.history_capacity,
        tag::WINDOW => &mut options.window_ns,
        tag::PULL_TIMEOUT => &mut options.pull_timeout_ns,
        tag::MAX_QUEUES => &mut options.max_queues,
        tag::MAX_DEPTH => &mut options.max_depth,
        tag::MAX_PATH_BYTES => &mut options.max_path_bytes,
        tag::MAX_RESOURCE_TYPES => &mut options.max_resource_types,
        tag::MAX_TASKS => &mut options.max_tasks,
        tag::MAX_APPS => &mut options.max_apps,
        tag::MAX_STATUSES => &mut options.max_statuses,
        tag::MAX_SERIES => &mut options.max_series,
        tag::MAX_SERIES_BYTES => &mut options.max_series_bytes,
        tag::MAX_PULL_GAUGES => &mut options.max_pull_gauges,
        tag::MAX_FAMILIES => &mut options.max_families,
        tag::MAX_TEXT_BYTES => &mut options.max_text_bytes,
        tag::MAX_PAGE_BYTES => &mut options.max_page_bytes,
        tag::MAX_NODES => &mut options.max_nodes,
        tag::MAX_PREEMPTION_PAIRS => &mut options.max_preemption_pairs,
        _ => return None,
    })
}

fn new_registry(env: Env, options: schedm_options_t, constant_labels: Strings, log: Object) -> Java<Registry> {
    let texts = env.texts(constant_labels, "a constant label")?;
    let constant_labels = labels(&texts);
    let mut options = schedm_options_t {
        constant_labels: constant_labels.as_ptr(),
        constant_label_count: constant_labels.len(),
        ..options
    };
    if !log.is_null() {
        options.log_context = kept::keep_log(env, log)?;
        options.log = Some(kept::log);
        options.log_release = Some(kept::release);
    }
    // SAFETY: what the options point to outlives the call, and the context is the one that the callbacks expect.
    env.call(|out, error| unsafe { schedm_registry_new(&options, out, error) }).map(Handle::new)
}

natives! { Registry:
    fn nativeNewFields(env, flags: u32, packed: Bytes, length: i32, constant_labels: Strings, log: Object) -> Registry {
        let (mut fields, mut wait_buckets) = (Fields::default(), Vec::new());
        let mut options = schedm_options_t { flags, ..sized!(schedm_options_t) };
        fields.read(env, packed, length, |tag, value| {
            match tag {
                tag::VIEW => options.view = value.number() as u32,
                tag::NAME_PREFIX => options.name_prefix = value.text(),
                tag::SEPARATOR => options.separator = value.text(),
                tag::START_TIME => options.start_time_ns = value.number().cast_signed(),
                tag::WAIT_BUCKETS => wait_buckets = value.numbers().collect(),
                _ => match number_option(&mut options, tag) {
                    Some(option) => *option = value.number(),
                    None => return false,
                },
            }
            true
        })?;
        options.wait_buckets = wait_buckets.as_ptr();
        options.wait_bucket_count = wait_buckets.len();
        new_registry(env, options, constant_labels, log)
    }

    // For the jar of 1.0.
    fn nativeNew(
        env, flags: u32, view: u32, prefix: JavaString, separator: JavaString, constant_labels: Strings,
        start_time_ns: i64, numbers: Longs, log: Object,
    ) -> Registry {
        let (prefix, separator) = (env.optional_text(prefix), env.optional_text(separator));
        let mut options = schedm_options_t {
            flags,
            view,
            name_prefix: prefix.str(),
            separator: separator.str(),
            start_time_ns,
            ..sized!(schedm_options_t)
        };
        let tags = (tag::HISTORY_PERIOD..=tag::PULL_TIMEOUT).chain(tag::MAX_QUEUES..=tag::MAX_TEXT_BYTES);
        for (tag, number) in tags.zip(env.longs(numbers)?) {
            if let Some(option) = number_option(&mut options, tag) {
                *option = number;
            }
        }
        new_registry(env, options, constant_labels, log)
    }
}
