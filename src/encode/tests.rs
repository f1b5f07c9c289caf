//! The encoders, held against the `prometheus` crate and against each other.

use super::Format;
use crate::base::buckets::{Buckets, Scale};
use crate::base::budget::Budget;
use crate::base::decimal::PARTS;
use crate::base::label::Label;
use crate::base::number::{Fixed, Number};
use crate::instruments::{Distribution, Kind, Layout};
use crate::view::sample::{Header, HistogramSample, Sink};
use prometheus::proto::MetricFamily;
use protobuf::{CodedInputStream, Message, UnknownValueRef};
use std::io;

const START_TIME: i64 = 300_000_000_005;

fn encode(format: Format, out: &mut dyn io::Write, budget: u64, fill: impl FnOnce(&mut dyn Sink)) -> io::Result<()> {
    format.encode(out, &Budget::new(budget), START_TIME, |sink| {
        fill(sink);
        Ok(())
    })
}

/// The budget is small, so that a large family is compressed while it waits.
fn page(format: Format, fill: impl FnOnce(&mut dyn Sink)) -> Vec<u8> {
    let mut page = Vec::new();
    encode(format, &mut page, 2 << 20, fill).unwrap();
    page
}

fn text(format: Format, fill: impl FnOnce(&mut dyn Sink)) -> String {
    String::from_utf8(page(format, fill)).unwrap()
}

fn families(fill: impl FnOnce(&mut dyn Sink)) -> Vec<MetricFamily> {
    let page = page(Format::Protobuf, fill);
    let mut stream = CodedInputStream::from_bytes(&page);
    std::iter::from_fn(|| (!stream.eof().unwrap()).then(|| stream.read_message().unwrap())).collect()
}

fn awkward_text(random: &mut fastrand::Rng) -> String {
    let scraps = ["\"", "\\", "\n", "\\n", "\t", "\r", "🦀", "é", " ", ",", "{", "}", "#", "root.a"];
    let most = [8, 8, 8, 60, 400][random.usize(..5)];
    let scraps = if random.bool() { &scraps[..] } else { &scraps[4..] };
    (0..random.usize(1..most)).map(|_| scraps[random.usize(..scraps.len())]).collect()
}

/// Families of each kind, from empty to several pieces long.
fn random_families(sink: &mut dyn Sink) {
    let random = &mut fastrand::Rng::with_seed(7);
    let buckets = Buckets::new(vec![0, 10_000, 2_500_000, 1_000_000_000, 90_000_000_000], true);
    for (place, size) in [3, 0, 1, 4000, 40, 900, 0, 7, 0].into_iter().enumerate() {
        let kind = [Kind::Counter, Kind::Gauge, Kind::Histogram][place % 3];
        sink.family(Header { name: &format!("family_{place}"), help: &awkward_text(random), unit: "", kind });
        for _ in 0..size {
            let labels = ["a", "b", "c"].map(|name| Label::new(name, &awkward_text(random)));
            let labels = &labels.each_ref()[random.usize(..=3)..];
            let amount = random.i64(-1 << 40..1 << 40);
            let counts = [(); 6].map(|()| random.u64(..1000));
            let sum = amount.unsigned_abs().into();
            let gauges = [
                Number::Level(amount),
                Number::Exact(Fixed::from_billionths(amount.into())),
                Number::Float(amount as f64 / 7.0),
            ];
            match kind {
                Kind::Counter => sink.sample(labels, Number::Count(amount.unsigned_abs())),
                Kind::Gauge => sink.sample(labels, gauges[random.usize(..3)]),
                Kind::Histogram => {
                    sink.histogram(labels, HistogramSample { buckets: &buckets, counts: &counts, sum, slots: None });
                }
            }
        }
    }
}

#[test]
fn our_text_is_what_the_prometheus_crate_makes_of_our_protobuf() {
    let reference = prometheus::TextEncoder::new().encode_to_string(&families(random_families)).unwrap();
    let ours = text(Format::TEXT, random_families);
    assert!(ours.len() > 500_000);
    for (ours, reference) in ours.split('\n').zip(reference.split('\n')) {
        assert_eq!(ours, reference);
    }
    assert_eq!(ours.len(), reference.len());
}

#[test]
fn openmetrics_has_its_own_comments_and_an_end() {
    let fill = |sink: &mut dyn Sink| {
        sink.family(Header { name: "busy_seconds_total", help: "\"a\"\\\n", unit: "seconds", kind: Kind::Counter });
        sink.sample(&[], Number::Count(2));
        sink.family(Header { name: "empty", help: "b", unit: "", kind: Kind::Gauge });
        sink.family(Header { name: "grand_total", help: "c", unit: "", kind: Kind::Gauge });
        sink.sample(&[], Number::Level(-1));
    };
    let expected = r#"# TYPE busy_seconds counter
# UNIT busy_seconds seconds
# HELP busy_seconds \"a\"\\\n
busy_seconds_total 2
# TYPE grand_total gauge
# HELP grand_total c
grand_total -1
# EOF
"#;
    assert_eq!(text(Format::OPEN_METRICS, fill), expected);
}

#[test]
fn a_native_histogram_has_spans_and_deltas() {
    // The classic bound 1000 lies inside native bucket 319, which runs from 981 to 1002.
    let layout = Layout::new(Buckets::new(vec![1000], false), true);
    let recorded = [(0, 2), (1, 7), (1000, 1), (1001, 3), (1024, 9)];
    let total = Distribution {
        slots: recorded.map(|(value, count)| (layout.slot(value), count)).into(),
        ..Distribution::EMPTY
    };
    let families = families(|sink| {
        sink.family(Header { name: "sizes", help: "", unit: "", kind: Kind::Histogram });
        let (buckets, counts) = (&layout.buckets, &total.classic_counts(&layout));
        sink.histogram(&[], HistogramSample { buckets, counts, sum: 0, slots: Some((&layout, &total)) });
    });
    let histogram = &families[0].metric[0].histogram;
    let field = |wanted| {
        let values = histogram.unknown_fields().iter().filter(|(number, _)| *number == wanted);
        values.map(|(_, value)| value).collect::<Vec<_>>()
    };
    // Signed numbers are doubled on the wire, and negative ones are odd.
    assert_eq!(field(5), [UnknownValueRef::Varint(10)]);
    assert_eq!(field(6), [UnknownValueRef::Fixed64(2f64.powi(-128).to_bits())]);
    assert_eq!(field(7), [UnknownValueRef::Varint(2)]);
    let spans: [&[u8]; 2] = [&[8, 0, 16, 1], &[8, 0xFC, 4, 16, 2]];
    assert_eq!(field(12), spans.map(UnknownValueRef::LengthDelimited), "1 bucket at 0, then 2 after a gap of 318");
    assert_eq!(field(13), [UnknownValueRef::LengthDelimited(&[14, 5, 10])], "+7, -3, +5");
    assert_eq!(histogram.bucket[0].cumulative_count(), 10);
}

#[test]
fn a_fractional_histogram_has_native_buckets_below_one() {
    let layout = Layout::new(Buckets::in_scale(vec![0.3f64.to_bits()], Scale::Fractional), true);
    let slots = [(1e-13f64, 2), (0.25, 3), (0.5, 1)].map(|(value, count)| (layout.search(value.to_bits()), count));
    let total = Distribution { slots: slots.into(), sum: 1, sum_parts: PARTS / 4 };
    let families = families(|sink| {
        sink.family(Header { name: "fit", help: "", unit: "", kind: Kind::Histogram });
        sink.distribution(&[], &total, &layout);
    });
    let histogram = &families[0].metric[0].histogram;
    let (bucket, fields) = (&histogram.bucket[0], histogram.unknown_fields());
    assert_eq!((histogram.sample_sum(), bucket.upper_bound(), bucket.cumulative_count()), (1.25, 0.3, 5));
    assert_eq!(fields.get(6), Some(UnknownValueRef::Fixed64(2f64.powi(-40).to_bits())));
    assert_eq!(fields.get(7), Some(UnknownValueRef::Varint(2)));
    let spans: [&[u8]; 2] = [&[8, 127, 16, 1], &[8, 62, 16, 1]];
    let found: Vec<_> = fields.iter().filter(|(number, _)| *number == 12).map(|(_, span)| span).collect();
    assert_eq!(found, spans.map(UnknownValueRef::LengthDelimited), "1 bucket at -64, then 1 after a gap of 31");
}

#[test]
fn protobuf_has_units_and_start_times() {
    let buckets = Buckets::new(vec![1], false);
    let families = families(|sink| {
        sink.family(Header { name: "busy_seconds_total", help: "", unit: "seconds", kind: Kind::Counter });
        sink.sample(&[], Number::Count(1));
        sink.start_time(7_000_000_009);
        sink.sample(&[], Number::Count(1));
        sink.family(Header { name: "sizes", help: "", unit: "", kind: Kind::Histogram });
        sink.histogram(&[], HistogramSample { buckets: &buckets, counts: &[0, 0], sum: 0, slots: None });
    });
    let bytes = |fields: &protobuf::UnknownFields, number| match fields.get(number) {
        Some(UnknownValueRef::LengthDelimited(bytes)) => bytes.to_vec(),
        _ => Vec::new(),
    };
    let time = |fields, number| {
        let time = protobuf::well_known_types::timestamp::Timestamp::parse_from_bytes(&bytes(fields, number)).unwrap();
        (time.seconds, time.nanos)
    };
    assert_eq!([0, 1].map(|family| bytes(families[family].unknown_fields(), 5)), [&b"seconds"[..], b""]);
    assert_eq!([0, 1].map(|series| time(families[0].metric[series].counter.unknown_fields(), 3)), [(300, 5), (7, 9)]);
    assert_eq!(time(families[1].metric[0].histogram.unknown_fields(), 15), (300, 5));
}

#[test]
fn a_protobuf_page_that_outgrows_the_budget_cannot_pass_for_whole() {
    let mut page = Vec::new();
    let failure = encode(Format::Protobuf, &mut page, 100_000, random_families).unwrap_err();
    assert!(failure.kind() == io::ErrorKind::OutOfMemory && failure.to_string().contains("max_page_bytes"));
    let mut stream = CodedInputStream::from_bytes(&page);
    let is_broken = [(); 3].map(|()| !stream.eof().unwrap() && stream.read_bytes().is_err());
    assert_eq!(is_broken, [false, false, true]);
}

#[test]
fn a_failed_write_is_reported_and_is_the_last() {
    struct Broken(usize);
    impl io::Write for Broken {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            self.0 += 1;
            Err(io::ErrorKind::BrokenPipe.into())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    for format in [Format::TEXT, Format::OPEN_METRICS, Format::Protobuf] {
        let mut out = Broken(0);
        assert_eq!(encode(format, &mut out, u64::MAX, random_families).unwrap_err().kind(), io::ErrorKind::BrokenPipe);
        assert_eq!(out.0, 1);
    }
}
