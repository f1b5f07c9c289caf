//! The judgements behind the status page.

use super::support::{SECOND, amounts, page, queue, registry, report};
use crate::base::error::ErrorKind;
use crate::base::limit::Limit;
use crate::base::options::{HistoryOptions, Options};
use crate::http::message::Request;
use crate::http::routes;
use crate::model::{Report, SetChange, StateId, StateKind};
use crate::registry::Registry;
use serde_json::{Value, json};

pub fn status(registry: &Registry, query: &str) -> Value {
    serde_json::from_str(&page(registry, &format!("/status?{query}"))).unwrap()
}

pub fn set(registry: &Registry, path: &str, state: StateId, resource: &'static str, amount: f64) {
    let (queue, amounts) = (queue(registry, path), amounts(registry, [(resource, amount)]));
    registry.change(|model, now| model.change_set(queue, state, SetChange::Set, &amounts, now)).unwrap();
}

fn cpu_task<'a>(registry: &Registry, id: &'a str, state: &str, cpu: f64) -> Report<'a> {
    Report { resources: amounts(registry, [("cpu", cpu)]), ..report(registry, StateKind::Task, id, state) }
}

pub fn task(registry: &Registry, id: &str, path: &str, state: &str, cpu: f64) {
    registry.report(queue(registry, path), &cpu_task(registry, id, state, cpu)).unwrap();
}

fn column(status: &Value, field: &str) -> Value {
    status["rows"].as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

fn row(registry: &Registry, path: &str) -> Value {
    status(registry, &format!("queue={path}"))["detail"]["row"].take()
}

#[test]
fn a_queue_has_the_condition_of_its_verdict_and_the_nearest_obstacle_as_its_cause() {
    use StateId as S;
    type Setting = (&'static str, StateId, f64);
    let cases: [(&[Setting], f64, &str, Value); 11] = [
        (&[], 8.0, "waiting", json!([null, null])),
        (&[("p.q", S::GUARANTEED, 16.0)], 8.0, "starved", json!([null, null])),
        (&[("p.q", S::GUARANTEED, 15.0)], 8.0, "waiting", json!([null, null])),
        (&[("p.q", S::MAX, 15.0)], 8.0, "limited", json!(["limit", "p.q"])),
        (&[("p.q", S::MAX, 16.0), ("p", S::MAX, 20.0)], 8.0, "waiting", json!(["limit", "p"])),
        (&[("p.q", S::GUARANTEED, 16.0), ("p", S::MAX, 20.0)], 8.0, "starved", json!(["limit", "p"])),
        (&[("", S::TOTAL, 20.0)], 8.0, "waiting", json!(["full", null])),
        (&[("", S::TOTAL, 20.0), ("p", S::MAX, 20.0)], 8.0, "waiting", json!(["full", null])),
        (&[("", S::TOTAL, 21.0), ("p", S::MAX, 20.0)], 8.0, "waiting", json!(["limit", "p"])),
        (&[("", S::TOTAL, 20.0)], 21.0, "waiting", json!(["too_large", null])),
        (&[("", S::TOTAL, 20.0)], 4.0, "waiting", json!(["room", null])),
    ];
    for (settings, ask, condition, cause) in cases {
        let registry = registry(Options::default());
        settings.iter().for_each(|&(path, setting, amount)| set(&registry, path, setting, "cpu", amount));
        task(&registry, "own", "p.q", "running", 8.0);
        task(&registry, "sibling's", "p.r", "running", 8.0);
        task(&registry, "next", "p.q", "pending", ask);
        let row = row(&registry, "p.q");
        assert_eq!(row["condition"], condition, "{settings:?} {ask}");
        assert_eq!(json!([row["cause"]["kind"], row["cause"]["holder"]["path"]]), cause, "{settings:?} {ask}");
    }
}

#[test]
fn a_direct_sum_is_given_a_cause_only_when_nothing_is_free() {
    let registry = registry(Options { roll_up: false, ..Options::default() });
    set(&registry, "", StateId::TOTAL, "cpu", 10.0);
    for path in ["", "root", "root.a"] {
        set(&registry, path, StateId::PENDING, "cpu", 4.0);
        set(&registry, path, StateId::ALLOCATED, "cpu", 9.0);
    }
    let all = status(&registry, "");
    assert_eq!(column(&all, "condition"), json!(["busy", "busy", "waiting"]));
    assert_eq!([column(&all, "cause"), column(&all, "tasks")], [json!([null, null, null]), json!([null, null, null])]);
    assert_eq!(all["rows"][0]["usage"][0]["held"], 9.0);
    set(&registry, "", StateId::ALLOCATED, "cpu", 10.0);
    assert_eq!(row(&registry, "root.a")["cause"]["kind"], "full");
}

#[test]
fn a_starved_department_has_the_cause_that_the_host_gave_in_its_team() {
    let registry = registry(Options::default());
    set(&registry, "dept", StateId::GUARANTEED, "cpu", 8.0);
    for (cause, count) in [("user_limit", 5), ("placement", 2), ("unknown", 3)] {
        let id = registry.model().unwrap().names().find_cause(cause).unwrap().id.0.into();
        let report = Report { cause: Some(id), count: Some(count), ..cpu_task(&registry, cause, "pending", 1.0) };
        registry.report(queue(&registry, "dept.team"), &report).unwrap();
    }
    assert_eq!(
        row(&registry, "dept")["cause"],
        json!({"kind": "given", "name": "placement", "tasks": 2.0, "of": 10.0})
    );
    assert_eq!(row(&registry, "dept.team")["cause"]["name"], "user_limit");
}

#[test]
fn starvation_is_bad_once_a_wait_is_old() {
    let registry = registry(Options::default());
    set(&registry, "q", StateId::GUARANTEED, "cpu", 8.0);
    task(&registry, "a", "q", "pending", 1.0);
    registry.set_time(200 * SECOND).unwrap();
    task(&registry, "b", "q", "pending", 1.0);
    task(&registry, "a", "q", "running", 1.0);
    for (time, severity) in [(499, "none"), (500, "bad")] {
        registry.set_time(time * SECOND).unwrap();
        let row = row(&registry, "q");
        assert_eq!(json!([row["condition"], row["severity"], row["spell"]]), json!(["starved", severity, time as f64]));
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
    assert_eq!(column(&all, "spell"), json!([null, null, 30.0, null, 20.0, null, null]));
    assert_eq!(column(&status(&registry, "rows=2"), "path"), json!(["", "b", "b::early"]));
    let found = status(&registry, "find=IDLE");
    assert_eq!(column(&found, "path"), json!(["idle", "a::idle"]));
    assert_eq!(found["overview"]["starved"][0]["path"], "b::early");
}

#[test]
fn a_row_has_the_amounts_of_its_whole_subtree_whichever_others_are_listed() {
    let mut random = fastrand::Rng::with_seed(17);
    let registry = registry(Options::default());
    let mut tasks = Vec::new();
    for id in 0..200 {
        let path: Vec<_> = (0..random.u8(1..5)).map(|_| random.char('a'..='c').to_string()).collect();
        let (path, is_running, cpu) = (path.join("."), random.bool(), f64::from(random.u8(1..9)));
        task(&registry, &id.to_string(), &path, if is_running { "running" } else { "pending" }, cpu);
        tasks.push((path, is_running, cpu));
    }
    for query in ["rows=7", "rows=200", "find=b.c", "queue=a.b&rows=2"] {
        let status = status(&registry, query);
        assert!(status["rows"].as_array().unwrap().len() > 2);
        for row in status["rows"].as_array().unwrap() {
            let within = tasks.iter().filter(|(path, ..)| path.starts_with(row["path"].as_str().unwrap()));
            for (is_running, amount, count) in [(true, "held", "running"), (false, "pending", "waiting")] {
                let amounts: Vec<_> = within.clone().filter(|task| task.1 == is_running).map(|task| task.2).collect();
                assert_eq!(row["usage"][0][amount], amounts.iter().sum::<f64>(), "{query} {row}");
                assert_eq!(row["tasks"][count], amounts.len(), "{query} {row}");
            }
        }
    }
}

#[test]
fn ids_reach_the_page_only_if_the_host_allows_it() {
    for show_task_ids in [false, true] {
        let registry = registry(Options { show_task_ids, ..Options::default() });
        task(&registry, "secret", "q", "pending", 1.0);
        for query in ["", "queue=q", "find=secret"] {
            assert_eq!(page(&registry, &format!("/status?{query}")).contains("secret"), show_task_ids, "{query}");
        }
    }
}

#[test]
fn a_report_is_charged_to_the_budget_and_needs_far_less_than_a_roll_up() {
    let types: Vec<&'static str> = (0..1024).map(|number| &*format!("type{number}").leak()).collect();
    let mut options = Options::default();
    options.limits.set(Limit::PageBytes, 1 << 20);
    let registry = registry(options);
    let held = amounts(&registry, types.iter().map(|&name| (name, 1.0)));
    for chain in 0..20 {
        let leaf = queue(&registry, &format!("chain{chain}{}", ".q".repeat(31)));
        registry.change(|model, now| model.change_set(leaf, StateId::ALLOCATED, SetChange::Set, &held, now)).unwrap();
    }
    assert_eq!(status(&registry, "")["rows"][0]["usage"][5]["held"], 20.0);
    assert_eq!(registry.budget.used(), 0);

    let _others = registry.budget.charge((1 << 20) - 50_000, "other pages").unwrap();
    let refusal = routes::page(&registry, &Request::get("/status")).err().unwrap();
    assert_eq!(refusal.kind, ErrorKind::Limit(Limit::PageBytes));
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
fn a_bad_query_is_refused() {
    let registry = registry(Options::default());
    for query in ["rows=", "rows=-1", "rows=many", "rows=2001", "only=happy"] {
        assert_eq!(routes::page(&registry, &Request::get(&format!("/status?{query}"))).unwrap().status, 400, "{query}");
    }
}
