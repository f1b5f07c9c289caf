//! One family of gauges in each client, in the form that its documentation gives as the fastest.

use prometheus::{Encoder, IntGaugeVec, Opts, ProtobufEncoder, TextEncoder};
use prometheus_client::encoding::{EncodeLabelSet, EncodeLabelValue, prometheus_protobuf, text};
use prometheus_client::metrics::{family::Family, gauge::Gauge};

const NAME: &str = "sched_queue_resource";
const HELP: &str = "Amount of a resource";

/// The derived label value is the variant's name as it stands.
#[allow(non_camel_case_types)]
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, EncodeLabelValue)]
pub enum State {
    allocated,
    pending,
    preempting,
    guaranteed,
    max,
}

pub const STATES: [State; 5] = [State::allocated, State::pending, State::preempting, State::guaranteed, State::max];
pub const TYPES: [&str; 4] = ["memory", "vcore", "gpu", "pods"];

pub trait Peer {
    fn new() -> Self;
    fn set(&self, queue: &str, state: State, resource: &str, amount: i64);
    fn text(&self, page: &mut String);
    fn protobuf(&self, page: &mut Vec<u8>);
}

/// A scheduler learns its queues and resource types as it runs, so only the state can be an enum.
#[derive(Clone, Debug, Hash, PartialEq, Eq, EncodeLabelSet)]
struct Labels {
    queue: String,
    state: State,
    resource: String,
}

pub struct PrometheusClient(prometheus_client::registry::Registry, Family<Labels, Gauge>);

impl Peer for PrometheusClient {
    fn new() -> Self {
        let mut peer = PrometheusClient(Default::default(), Family::default());
        peer.0.register(NAME, HELP, peer.1.clone());
        peer
    }

    fn set(&self, queue: &str, state: State, resource: &str, amount: i64) {
        self.1.get_or_create(&Labels { queue: queue.into(), state, resource: resource.into() }).set(amount);
    }

    fn text(&self, page: &mut String) {
        text::encode(page, &self.0).expect("a string takes any text");
    }

    fn protobuf(&self, page: &mut Vec<u8>) {
        *page = prometheus_protobuf::encode_to_vec(&self.0).expect("a vector takes any bytes");
    }
}

pub struct Prometheus(prometheus::Registry, IntGaugeVec);

impl Peer for Prometheus {
    fn new() -> Self {
        let family = IntGaugeVec::new(Opts::new(NAME, HELP), &["queue", "state", "resource"]).expect("legal names");
        let registry = prometheus::Registry::new();
        registry.register(Box::new(family.clone())).expect("the registry is empty");
        Prometheus(registry, family)
    }

    fn set(&self, queue: &str, state: State, resource: &str, amount: i64) {
        self.1.with_label_values(&[queue, &format!("{state:?}"), resource]).set(amount);
    }

    fn text(&self, page: &mut String) {
        TextEncoder::new().encode_utf8(&self.0.gather(), page).expect("a string takes any text");
    }

    fn protobuf(&self, page: &mut Vec<u8>) {
        ProtobufEncoder::new().encode(&self.0.gather(), page).expect("a vector takes any bytes");
    }
}
