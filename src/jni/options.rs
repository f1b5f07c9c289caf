//! Making a registry from its options.

use super::arrays::{Bytes, Longs, Strings};
use super::env::Object;
use super::handle::{Handle, Registry};
use super::kept;
use super::text::labels;
use crate::ffi::options::schedm_options_t;
use crate::ffi::registry::schedm_registry_new;

natives! {
    fn newRegistry(
        env, words: Longs, data: Bytes, constant_labels: Strings, wait_buckets: Longs, log: Object,
    ) -> Registry {
        let (texts, wait_buckets) = (env.texts(constant_labels, "a constant label")?, env.longs(wait_buckets)?);
        let labels = labels(&texts);
        env.with_struct((words, data), |options: &mut schedm_options_t| {
            (options.constant_labels, options.constant_label_count) = (labels.as_ptr(), labels.len());
            (options.wait_buckets, options.wait_bucket_count) = (wait_buckets.as_ptr(), wait_buckets.len());
            if !log.is_null() {
                options.log_context = kept::keep_log(env, log)?;
                options.log = Some(kept::log);
                options.log_release = Some(kept::release);
            }
            // SAFETY: what the options point to outlives the call, and the context is the one that the callbacks expect.
            env.call(|out, error| unsafe { schedm_registry_new(options, out, error) }).map(Handle::new)
        })
    }
}
