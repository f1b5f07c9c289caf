//! `schedmetrics.Counter`, `Gauge` and `Distribution`: the hot path.

use super::arrays::Longs;
use super::handle::Handle;
use crate::ffi::instruments::*;
use crate::ffi::read::*;

/// A plain cast would turn `Long.MIN_VALUE` into 2^63, which the C ABI takes.
#[inline(always)]
fn unsigned(number: i64) -> u64 {
    number.try_into().unwrap_or(u64::MAX)
}

natives! {
    fn counterAdd(_, counter: Handle<schedm_counter_t>, n: i64) {
        schedm_counter_add(counter.get(), unsigned(n));
        Ok(())
    }

    fn counterAddDouble(_, counter: Handle<schedm_counter_t>, amount: f64) {
        schedm_counter_add_double(counter.get(), amount);
        Ok(())
    }

    fn counterReadDouble(env, counter: Handle<schedm_counter_t>, scope: u32) -> f64 {
        env.call(|out, error| schedm_counter_read_double(counter.get(), scope, out, error))
    }

    fn counterRead(env, counter: Handle<schedm_counter_t>, scope: u32) -> u64 {
        env.call(|out, error| schedm_counter_read(counter.get(), scope, out, error))
    }

    fn gaugeSet(_, gauge: Handle<schedm_gauge_t>, value: f64) {
        schedm_gauge_set(gauge.get(), value);
        Ok(())
    }

    fn gaugeAdd(_, gauge: Handle<schedm_gauge_t>, delta: f64) {
        schedm_gauge_add(gauge.get(), delta);
        Ok(())
    }

    fn gaugeRead(env, gauge: Handle<schedm_gauge_t>, scope: u32) -> f64 {
        env.call(|out, error| schedm_gauge_read(gauge.get(), scope, out, error))
    }

    fn histogramRecord(_, histogram: Handle<schedm_histogram_t>, value: i64) {
        schedm_histogram_record(histogram.get(), unsigned(value));
        Ok(())
    }

    fn histogramRecordDouble(_, histogram: Handle<schedm_histogram_t>, value: f64) {
        schedm_histogram_record_double(histogram.get(), value);
        Ok(())
    }

    fn histogramRead(env, histogram: Handle<schedm_histogram_t>, scope: u32, quantiles: Longs) -> Longs {
        let quantiles = env.doubles(quantiles)?;
        let mut values = vec![0.0; quantiles.len()];
        // SAFETY: both arrays have this length.
        let summary = env.call(|out, error| unsafe {
            schedm_histogram_read(histogram.get(), scope, quantiles.as_ptr(), values.as_mut_ptr(), values.len(), out, error)
        })?;
        let doubles = [summary.sum, summary.mean].into_iter().chain(values).map(f64::to_bits);
        env.new_longs(&[summary.count].into_iter().chain(doubles).collect::<Vec<_>>())
    }
}
