//! The Mesos master's `/metrics/snapshot`.

use super::from_snapshot;
use crate::base::error::{Result, quoted};
use crate::base::options::View;
use crate::http::message::{Reply, Request};
use crate::registry::Registry;
use crate::snapshot::Selection;
use crate::view::mesos;
use serde::Serializer;
use std::io::{BufWriter, Write};
use std::time::Duration;

const SECONDS_IN_UNIT: [(&str, f64); 8] = [
    ("ns", 1e-9),
    ("us", 1e-6),
    ("ms", 1e-3),
    ("secs", 1.0),
    ("mins", 60.0),
    ("hrs", 3600.0),
    ("days", 86_400.0),
    ("weeks", 604_800.0),
];

pub fn snapshot(registry: &Registry, request: &Request) -> Result<Reply> {
    if request.parameter("jsonp").is_some() {
        return Ok(Reply::text(400, "jsonp is not supported, since it would let any web page read this reply"));
    }
    let timeout = match request.parameter("timeout").map(|text| parse_timeout(&text).ok_or(text)).transpose() {
        Ok(timeout) => timeout,
        Err(text) => return Ok(invalid_timeout(&text)),
    };
    let pull_timeout = Some(request.bound_wait(timeout.unwrap_or(registry.options.pull_timeout)));
    from_snapshot(registry, Selection { pull_timeout, ..Selection::ALL }, |snapshot| {
        Ok(Reply::new(200, "application/json", move |out| {
            let mut out = BufWriter::new(out);
            let keys = mesos::keys(&snapshot)?;
            snapshot.health.note_collisions(View::Mesos, keys.collisions());
            serde_json::Serializer::new(&mut out).collect_map(keys.iter().map(|(key, _, value)| (key, value)))?;
            out.flush()
        }))
    })
}

fn invalid_timeout(text: &str) -> Reply {
    let units = SECONDS_IN_UNIT.map(|(unit, _)| unit).join(" ");
    Reply::text(400, format!("invalid timeout {}: give a number and one of {units}, as in 100ms", quoted(text)))
}

fn parse_timeout(text: &str) -> Option<Duration> {
    let (number, unit) = text.split_at(text.find(|letter: char| !letter.is_ascii_digit() && letter != '.')?);
    let (_, seconds) = SECONDS_IN_UNIT.iter().find(|(name, _)| *name == unit)?;
    Some(Duration::try_from_secs_f64(number.parse::<f64>().ok()? * seconds).unwrap_or(Duration::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_timeout_takes_each_unit_of_mesos() {
        let nanos = |text| parse_timeout(text).unwrap().as_nanos();
        assert_eq!(["0ns", "7ns", "7us", "100ms"].map(nanos), [0, 7, 7_000, 100_000_000]);
        let seconds = ["1.secs", ".5mins", "2hrs", "1days", "1weeks"].map(|text| nanos(text) / 1_000_000_000);
        assert_eq!(seconds, [1, 30, 7_200, 86_400, 604_800]);
    }

    #[test]
    fn other_timeouts_are_refused() {
        for text in ["", "5", "5s", "-1secs", "+1secs", "secs", ".secs", "1.2.3ms", "1e3ms", "1 ms", "1MS", "infsecs"] {
            assert_eq!(parse_timeout(text), None, "{text}");
        }
    }

    #[test]
    fn a_vast_timeout_saturates() {
        assert_eq!(parse_timeout(&("9".repeat(400) + "weeks")), Some(Duration::MAX));
    }

    #[test]
    fn any_text_is_taken_exactly_when_it_is_a_number_and_a_unit() {
        let pieces = ["0", "9", "123456789012", ".", "-", "e", "é", " ", "\0", "ms", "secs", "weeks", "s"];
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..50_000 {
            let text: String = (0..random.usize(..6)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let digits = SECONDS_IN_UNIT.iter().find_map(|(unit, _)| text.strip_suffix(unit));
            let digits = digits.map(|number| number.replacen('.', "", 1)).unwrap_or_default();
            let legal = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
            assert_eq!(parse_timeout(&text).is_some(), legal, "{text:?}");
        }
    }
}
