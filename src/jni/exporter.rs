//! `schedmetrics.Exporter`.

use super::arrays::{Bytes, Longs};
use super::handle::{Handle, Registry};
use super::text::JavaString;
use crate::ffi::exporter::*;

type Exporter = Handle<schedm_exporter_t>;

natives! {
    fn startExporter(env, registry: Registry, address: JavaString, words: Longs, data: Bytes) -> Exporter {
        let address = env.text(address, "the address")?;
        env.with_struct((words, data), |options: &mut schedm_exporter_options_t| {
            // SAFETY: what the options point to outlives the call.
            env.call(|out, error| unsafe { schedm_start_exporter(registry.get(), address.str(), options, out, error) })
                .map(Handle::new)
        })
    }

    fn exporterAddress(env, exporter: Exporter) -> JavaString {
        env.string_of(schedm_exporter_address(exporter.get()))
    }

    fn exporterPort(_, exporter: Exporter) -> i32 {
        Ok(schedm_exporter_port(exporter.get()).into())
    }

    fn stopExporter(_, exporter: Exporter) {
        schedm_exporter_stop(exporter.get());
        Ok(())
    }
}
