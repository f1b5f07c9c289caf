//! `schedmetrics.Exporter`.

use super::env::Object;
use super::handle::Handle;
use super::registry::Registry;
use super::text::JavaString;
use crate::ffi::exporter::*;

type Exporter = Handle<schedm_exporter_t>;

natives! { Registry:
    fn nativeStartExporter(
        env, registry: Registry, address: JavaString, token: JavaString, max_connections: u64, timeout_ns: u64,
    ) -> Exporter {
        let (address, token) = (env.text(address, "the address")?, env.text(token, "the token")?);
        let size = size_of::<schedm_exporter_options_t>();
        let options = schedm_exporter_options_t { size, token: token.str(), max_connections, timeout_ns, ..crate::ffi::arguments::Versioned::zeroed() };
        // SAFETY: the token outlives the call.
        env.call(|out, error| unsafe { schedm_start_exporter(registry.get(), address.str(), &options, out, error) })
            .map(Handle::new)
    }
}

natives! { Exporter:
    fn nativeAddress(env, exporter: Exporter) -> Object {
        env.string_of(schedm_exporter_address(exporter.get()))
    }

    fn nativePort(_, exporter: Exporter) -> i32 {
        Ok(schedm_exporter_port(exporter.get()).into())
    }

    fn nativeStop(_, exporter: Exporter) {
        schedm_exporter_stop(exporter.get());
        Ok(())
    }
}
