//! `schedmetrics.Exporter`.

use super::arrays::Bytes;
use super::env::{Env, Java, Object};
use super::fields::Fields;
use super::handle::{Handle, Registry};
use super::tag;
use super::text::JavaString;
use crate::ffi::arguments::Versioned;
use crate::ffi::exporter::*;

type Exporter = Handle<schedm_exporter_t>;

fn start(env: Env, registry: Registry, address: JavaString, options: &schedm_exporter_options_t) -> Java<Exporter> {
    let address = env.text(address, "the address")?;
    // SAFETY: the options borrow their texts for longer than the call.
    env.call(|out, error| unsafe { schedm_start_exporter(registry.get(), address.str(), options, out, error) })
        .map(Handle::new)
}

natives! { Registry:
    fn nativeStartExporterFields(env, registry: Registry, address: JavaString, packed: Bytes, length: i32) -> Exporter {
        let mut fields = Fields::default();
        let mut options = sized!(schedm_exporter_options_t);
        fields.read(env, packed, length, |tag, value| {
            match tag {
                tag::TOKEN => options.token = value.text(),
                tag::MAX_CONNECTIONS => options.max_connections = value.number(),
                tag::TIMEOUT => options.timeout_ns = value.number(),
                tag::TLS_CERT_FILE => options.tls_cert_file = value.text(),
                tag::TLS_KEY_FILE => options.tls_key_file = value.text(),
                tag::TLS_CLIENT_CA_FILE => options.tls_client_ca_file = value.text(),
                tag::ALLOWED_HOSTS => options.allowed_hosts = value.text(),
                _ => return false,
            }
            true
        })?;
        start(env, registry, address, &options)
    }

    // For the jar of 1.0.
    fn nativeStartExporter(
        env, registry: Registry, address: JavaString, token: JavaString, max_connections: u64, timeout_ns: u64,
    ) -> Exporter {
        let token = env.text(token, "the token")?;
        let options = schedm_exporter_options_t {
            token: token.str(),
            max_connections,
            timeout_ns,
            ..sized!(schedm_exporter_options_t)
        };
        start(env, registry, address, &options)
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
