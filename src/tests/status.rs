//! The judgements behind the status page.

use super::support::{SECOND, amounts, page, queue, registry};
use crate::base::options::{HistoryOptions, Options};
use crate::http::message::Request;
use crate::http::routes;
use crate::model::{SetChange, StateId};
use crate::registry::Registry;
use serde_json::{Value, json};

fn status(registry: &Registry, query: &str) -> Value {
    serde_json::from_str(&page(registry, &format!("/status?{query}"))).unwrap()
}

fn set(registry: &Registry, path: &str, state: StateId, resource: &'static str, amount: f64) {
    let (queue, amounts) = (queue(registry, path), amounts(registry, [(resource, amount)]));
    registry.change(|model, now| model.change_set(queue, state, SetChange::Set, &amounts, now)).unwrap();
}

fn column(status: &Value, field: &str) -> Value {
    status["tree"]["rows"].as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

#[test]
fn a_queue_has_the_condition_of_its_verdict() {
    for (setting, allocated, pending, condition) in [
        (StateId::GUARANTEED, 99.0, 1.0, "starved"),
        (StateId::GUARANTEED, 100.0, 1.0, "waiting"),
        (StateId::MAX, 100.0, 0.0, "busy"),
        (StateId::MAX, 96.0, 5.0, "waiting"),
        (StateId::MAX, 100.0, 1.0, "at_limit"),
        (StateId::MAX, 0.0, 0.0, "idle"),
    ] {
        let registry = registry(Options::default());
        set(&registry, "q", setting, "cpu", 100.0);
        set(&registry, "q", StateId::ALLOCATED, "cpu", allocated);
        set(&registry, "q", StateId::PENDING, "cpu", pending);
        assert_eq!(status(&registry, "")["tree"]["rows"][1]["condition"], condition, "{allocated} {pending}");
    }
}

#[test]
fn the_longest_starved_come_first_with_their_ancestors() {
    let registry = registry(Options { separator: "::".to_owned(), ..Options::default() });
    for path in ["idle", "a::idle", "a::late", "b::early"] {
        set(&registry, path, StateId::GUARANTEED, "cpu", 1.0);
    }
    for (path, time) in [("b::early", 10), ("a::late", 30)] {
        set(&registry, path, StateId::PENDING, "cpu", 1.0);
        registry.set_time(time * SECOND).unwrap();
    }
    let all = status(&registry, "");
    assert_eq!(column(&all, "name"), json!(["", "b", "early", "a", "late", "idle", "idle"]));
    assert_eq!(column(&all, "starved_for"), json!([null, null, 30.0, null, 20.0, null, null]));
    assert_eq!(column(&status(&registry, "rows=2"), "path"), json!(["", "b", "b::early"]));
    let found = status(&registry, "find=%3A%3AIDLE");
    assert_eq!(column(&found, "path"), json!(["", "a", "a::idle"]));
    assert_eq!(found["tree"]["worst"]["starved"]["path"], "b::early");
}

#[test]
fn a_long_history_is_thinned_and_keeps_its_newest_record() {
    let history = Some(HistoryOptions { capacity: 5000, ..HistoryOptions::default() });
    let registry = registry(Options { history, ..Options::default() });
    (0..4999).for_each(|apps| registry.add_history(apps, -1).unwrap());
    let status = status(&registry, "");
    let points = status["history"].as_array().unwrap();
    assert_eq!((points.len(), points.last()), (1250, Some(&json!({"time": 0.0, "apps": 4998, "containers": null}))));
}

#[test]
fn a_bad_number_of_rows_is_refused() {
    let registry = registry(Options::default());
    for rows in ["", "-1", "many", "2001"] {
        assert_eq!(
            routes::respond(&registry, &Request::get(&format!("/status?rows={rows}"))).unwrap().status,
            400,
            "{rows}"
        );
    }
}
