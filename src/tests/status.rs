//! The report behind the status page.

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
    registry.take_report(queue(registry, path), &cpu_task(registry, id, state, cpu)).unwrap();
}

fn column(status: &Value, field: &str) -> Value {
    status["rows"].as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}

fn detail(registry: &Registry, path: &str) -> Value {
    status(registry, &format!("queue={path}"))["detail"].take()
}

fn row(registry: &Registry, path: &str) -> Value {
    detail(registry, path)["row"].take()
}

#[test]
fn a_child_at_its_own_max_does_not_trouble_its_parent() {
    let registry = registry(Options::default());
    set(&registry, "p", StateId::GUARANTEED, "cpu", 100.0);
    set(&registry, "p.q", StateId::MAX, "cpu", 8.0);
    task(&registry, "own", "p.q", "running", 8.0);
    task(&registry, "next", "p.q", "pending", 1.0);
    registry.set_time(7200 * SECOND).unwrap();
    let all = status(&registry, "queue=p");
    assert_eq!(column(&all, "condition"), json!(["busy", "limited"]));
    assert_eq!(column(&all, "severity"), json!(["none", "warning"]));
    assert_eq!(all["rows"][1]["obstacle"]["name"], "limit");
}

#[test]
fn a_direct_sum_has_an_obstacle_and_is_named_once() {
    let registry = registry(Options { roll_up: false, ..Options::default() });
    set(&registry, "", StateId::TOTAL, "cpu", 10.0);
    for path in ["", "root", "root.a"] {
        set(&registry, path, StateId::PENDING, "cpu", 4.0);
        set(&registry, path, StateId::ALLOCATED, "cpu", 10.0);
    }
    let all = status(&registry, "");
    assert_eq!(column(&all, "condition"), json!(["busy", "busy", "waiting"]));
    assert_eq!(column(&all, "tasks"), json!([null, null, null]));
    assert_eq!(all["rows"][0]["usage"][0]["held"], 10.0);
    let obstacle = &all["rows"][2]["obstacle"];
    assert_eq!(json!([obstacle["name"], obstacle["tasks"]]), json!(["full", 0]));
}

#[test]
fn the_borrowers_are_the_lowest_queues_beyond_a_promise_as_the_lender_sees_them() {
    let registry = registry(Options::default());
    set(&registry, "", StateId::TOTAL, "cpu", 100.0);
    for (path, guaranteed) in [("ml", 40.0), ("ml.lender", 35.0), ("web", 30.0), ("batch", 10.0), ("batch.a", 8.0)] {
        set(&registry, path, StateId::GUARANTEED, "cpu", guaranteed);
    }
    // web.x has no guarantee, but keeps within web's. ml holds 2 itself.
    for (path, held) in [("ml", 2.0), ("ml.other", 13.0), ("web.x", 30.0), ("batch.a", 48.0), ("batch.b", 7.0)] {
        task(&registry, path, path, "running", held);
    }
    task(&registry, "owed", "ml.lender", "pending", 20.0);
    let claim = &detail(&registry, "ml.lender")["claims"][0];
    let borrowers = claim["borrowers"].as_array().unwrap().iter().map(|one| json!([one["path"], one["borrowed"]]));
    let expected = json!([["batch.a", 40.0], ["ml.other", 13.0], ["batch.b", 7.0], ["ml", 2.0]]);
    assert_eq!((borrowers.collect::<Value>(), &claim["shortfall"]), (expected, &json!(20.0)));
}

#[test]
fn no_starved_queue_is_folded_away() {
    let registry = registry(Options::default());
    for number in 0..20 {
        set(&registry, &format!("root.limited{number}"), StateId::MAX, "cpu", 0.5);
        task(&registry, &format!("l{number}"), &format!("root.limited{number}"), "pending", 1.0);
        set(&registry, &format!("root.starved{number}"), StateId::GUARANTEED, "cpu", 4.0);
        task(&registry, &format!("s{number}"), &format!("root.starved{number}"), "pending", 1.0);
    }
    assert_eq!(column(&status(&registry, ""), "condition").as_array().unwrap()[2..], vec![json!("starved"); 20]);
}

#[test]
fn a_queue_is_found_without_its_partition_and_by_the_name_that_is_shown() {
    let registry = registry(Options::default());
    for name in ["gpu/root.ml", "cpu/root.ml", "gpu/root.only"] {
        queue(&registry, name);
    }
    assert_eq!(row(&registry, "root.only")["partition"], "gpu");
    for query in ["queue=root.ml", "queue=root.ml&partition=gone"] {
        let choice = status(&registry, query);
        assert_eq!((&choice["detail"], column(&choice, "partition")), (&json!(null), json!(["gpu", "cpu"])));
    }
    for (find, path) in [("gpu+/+root.ml", "root.ml"), ("GPU/root.ml", "root.ml"), ("Partition+gpu", "")] {
        let found = status(&registry, &format!("find={find}"));
        assert_eq!([column(&found, "partition"), column(&found, "path")], [json!(["gpu"]), json!([path])], "{find}");
    }
}

#[test]
fn a_starved_department_has_the_cause_that_the_host_gave_in_its_team() {
    let registry = registry(Options::default());
    set(&registry, "dept", StateId::GUARANTEED, "cpu", 8.0);
    for (cause, count) in [("user_limit", 5), ("placement", 2), ("unknown", 3)] {
        let id = registry.model().unwrap().names().find_cause(cause).unwrap().id.0.into();
        let report = Report { cause: Some(id), count: Some(count), ..cpu_task(&registry, cause, "pending", 1.0) };
        registry.take_report(queue(&registry, "dept.team"), &report).unwrap();
    }
    let row = row(&registry, "dept");
    assert_eq!(row["cause"], json!({"name": "placement", "tasks": 2.0, "of": 10.0}));
    assert_eq!(json!([row["condition"], row["obstacle"]["name"]]), json!(["starved", "none"]));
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
fn starvation_is_not_bad_for_a_crumb_nor_for_a_direct_sum_with_no_borrower() {
    let registry = registry(Options::default());
    for path in ["crumb", "direct"] {
        set(&registry, path, StateId::GUARANTEED, "cpu", 100.0);
    }
    task(&registry, "most", "crumb", "running", 95.0);
    task(&registry, "rest", "crumb", "pending", 5.0);
    set(&registry, "direct", StateId::PENDING, "cpu", 50.0);
    registry.set_time(1000 * SECOND).unwrap();
    let states =
        || ["crumb", "direct"].map(|path| row(&registry, path)).map(|row| json!([row["condition"], row["severity"]]));
    assert_eq!(states(), [json!(["starved", "none"]), json!(["starved", "none"])]);
    task(&registry, "loan", "other", "running", 1.0);
    assert_eq!(states(), [json!(["starved", "none"]), json!(["starved", "bad"])]);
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
fn ids_names_and_notes_reach_the_page_only_if_the_host_allows_it_and_never_a_stranger() {
    for (show_task_ids, hides_ids) in [(false, false), (true, false), (true, true)] {
        let registry = registry(Options { show_task_ids, ..Options::default() });
        let report = cpu_task(&registry, "secret-id", "pending", 1.0);
        let report = Report { app: "secret-app", name: "secret-name", note: "secret-note", ..report };
        registry.take_report(queue(&registry, "q"), &report).unwrap();
        for query in ["", "queue=q", "find=secret-id", "find=secret-app", "find=secret-name"] {
            let (target, mut page) = (format!("/status?{query}"), Vec::new());
            let reply = routes::page(&registry, &Request { hides_ids, ..Request::get(&target) }).unwrap();
            (reply.body)(&mut page).unwrap();
            let texts = String::from_utf8(page).unwrap().matches("secret").count();
            assert_eq!(texts, if show_task_ids && !hides_ids { 4 } else { 0 }, "{query}");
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
