//! What the naive model does not show: explanations, when passes run, and the states of nodes.

use crate::api::{Cause, Node, Obstacle, Options, Queue, Registry, Resource, ResourceOptions, ResourceSet};
use crate::api::{Scope, Task, TaskState};
use std::time::{Duration, Instant};

const GIB: f64 = (1u64 << 30) as f64;

struct Cluster {
    registry: Registry,
    queue: Queue,
    gpu: Resource,
    memory: Resource,
}

impl Cluster {
    fn new(options: Options) -> Cluster {
        let registry = Registry::with_options(options).unwrap();
        let declare = |name, unit| {
            registry.declare_resource(name, ResourceOptions { unit, ..ResourceOptions::default() }).unwrap()
        };
        let (gpu, memory) = (declare("gpu", "GPUs"), declare("memory", "bytes"));
        Cluster { queue: registry.register_queue("dept.team").unwrap(), registry, gpu, memory }
    }

    fn manual() -> Cluster {
        Cluster::new(Options::new().manual_clock(Duration::ZERO))
    }

    /// With 8 GPUs and 64 GiB.
    fn node(&self, id: &str, state: &str, gpus: f64, gib: f64) {
        let (capacity, free) =
            ([(self.gpu, 8.0), (self.memory, 64.0 * GIB)], [(self.gpu, gpus), (self.memory, gib * GIB)]);
        self.registry.cluster().report_node(Node::new(id).state(state).capacity(&capacity).free(&free)).unwrap();
    }

    fn wait(&self, id: &str, gpus: f64, gib: f64, more: impl Fn(Task) -> Task) -> String {
        let ask = [(self.gpu, gpus), (self.memory, gib * GIB)];
        self.queue.report(more(Task::new(id, TaskState::PENDING).resources(&ask))).unwrap();
        self.registry.read_task(id).unwrap().explanation().unwrap().to_owned()
    }

    fn sample(&self, name: &str, labels: &[(&str, &str)]) -> f64 {
        self.registry.read_sample(name, labels).unwrap()
    }
}

#[test]
fn each_obstacle_is_explained_with_its_figures_in_a_persons_units() {
    let cluster = Cluster::manual();
    cluster.node("a", "active", 4.0, 1.5);
    cluster.node("b", "active", 1.0, 32.0);
    cluster.node("c", "active", 1.0, 0.0);
    cluster.node("d", "down", 8.0, 64.0);
    let alone = |gpus, gib| cluster.wait("t", gpus, gib, |task| task.cause(Cause::CAPACITY));
    assert_eq!(alone(40.0, 0.0), "needs 40 GPUs; the cluster has 32");
    assert_eq!(alone(0.0, 100.0), "needs 100 GiB of memory on one node; the largest has 64 GiB");
    assert_eq!(alone(8.0, 0.0), "needs 8 GPUs; 6 are free; 8 are on nodes that are not usable");
    assert_eq!(alone(5.0, 0.0), "needs 5 GPUs on one node; 6 are free, but at most 4 on one");
    assert_eq!(alone(2.0, 2.0), "needs 2 GPUs and 2 GiB of memory on one node; each is free, but on different nodes");
    assert_eq!(alone(1.0, 1.0), "nothing known stands in its way");
    assert_eq!(
        cluster.wait("g", 2.0, 0.0, |task| task.count(3).together()),
        "needs 3 places of 2 GPUs at once; the nodes have 2"
    );
    assert_eq!(cluster.wait("u", 1.0, 0.0, |task| task.cause(Cause::USER_LIMIT)), "its user is at a limit");

    let dept = cluster.registry.register_queue("dept").unwrap();
    dept.set_resources(ResourceSet::MAX, [(cluster.gpu, 2.0)]).unwrap();
    cluster.queue.set_resources(ResourceSet::ALLOCATED, [(cluster.gpu, 1.5)]).unwrap();
    assert_eq!(alone(1.0, 0.0), "needs 1 GPU; dept holds 1.5 of its limit of 2");
    assert_eq!(cluster.registry.read_task("t").unwrap().limiting_queue(), Some("dept"));
    assert!(dept.read_verdicts().unwrap().limited);
}

#[test]
fn on_the_real_clock_time_is_charged_with_no_reader() {
    let cluster = Cluster::new(Options::new());
    cluster.queue.set_resources(ResourceSet::GUARANTEED, [(cluster.gpu, 8.0)]).unwrap();
    // The totals run no pass themselves.
    let starved = || cluster.queue.read_totals(Scope::Own).unwrap().starved_seconds;
    let wait_until = |holds: &dyn Fn() -> bool| {
        let began = Instant::now();
        while !holds() {
            assert!(began.elapsed() < Duration::from_secs(60));
            std::thread::sleep(Duration::from_millis(10));
        }
    };
    cluster.wait("t", 1.0, 0.0, |task| task);
    wait_until(&|| starved() > 0.0);
    cluster.registry.stop_history().unwrap();
    cluster.queue.report(Task::new("t", TaskState::RUNNING)).unwrap();
    wait_until(&|| starved() == starved());
}

#[test]
fn a_large_replay_may_leave_out_passes_but_not_before_a_long_move() {
    let cluster = Cluster::manual();
    (0..1000).for_each(|node| cluster.node(&node.to_string(), "active", 0.0, 0.0));
    let report = |state| cluster.queue.report(Task::new("t", state).resources(&[(cluster.gpu, 1.0)])).unwrap();
    let seconds = || cluster.queue.read_obstacle(Scope::Own, Obstacle::Full).unwrap().seconds;
    for second in 1..=600 {
        report(if second % 2 == 0 { TaskState::PENDING } else { TaskState::RUNNING });
        cluster.registry.set_time(Duration::from_secs(second)).unwrap();
    }
    let before = seconds();
    report(TaskState::RUNNING);
    cluster.registry.set_time(Duration::from_secs(100_000)).unwrap();
    assert_eq!(seconds(), before);
}

#[test]
fn a_node_that_is_ready_is_active() {
    let cluster = Cluster::manual();
    cluster.node("a", "Ready", 8.0, 0.0);
    cluster.node("b", "NotReady", 8.0, 0.0);
    cluster.node("c", "OFF", 8.0, 0.0);
    assert_eq!(cluster.sample("sched_nodes", &[("state", "active")]), 1.0);
    assert_eq!(cluster.sample("sched_node_resource", &[("state", "unusable"), ("resource", "gpu")]), 8.0);
}

#[test]
fn a_state_that_no_node_has_makes_room_for_a_new_one() {
    let cluster = Cluster::manual();
    (0..70).for_each(|node| cluster.node(&node.to_string(), &format!("state {node}"), 0.0, 0.0));
    assert_eq!(cluster.sample("sched_nodes", &[("state", "(other)")]), 6.0);
    cluster.registry.remove_node("3").unwrap();
    cluster.node("new", "draining", 0.0, 0.0);
    assert_eq!(cluster.sample("sched_nodes", &[("state", "draining")]), 1.0);
}

#[test]
fn seven_sevenths_of_a_shape_fit_in_one() {
    let cluster = Cluster::manual();
    cluster.registry.declare_shape("seventh", [(cluster.gpu, 1.0 / 7.0)]).unwrap();
    cluster.node("a", "active", 1.0, 0.0);
    assert_eq!(cluster.sample("sched_shape_fits", &[("shape", "seventh")]), 7.0);
}

#[test]
fn the_time_of_the_last_sweep_stands_still() {
    let cluster = Cluster::new(Options::new());
    cluster.queue.sweep_tasks(cluster.registry.mark().unwrap(), None).unwrap();
    let line = || {
        let page = cluster.registry.render("/metrics").unwrap();
        page.lines().find(|line| line.starts_with("sched_last_sweep_time_seconds")).unwrap().to_owned()
    };
    let first = line();
    assert!((0..20).all(|_| line() == first));
}

#[test]
fn a_short_wait_has_a_classic_bucket_near_it() {
    let cluster = Cluster::manual();
    cluster.queue.report(Task::new("t", TaskState::RUNNING).waited(Duration::from_millis(20))).unwrap();
    assert_eq!(["0.01", "0.05"].map(|bound| cluster.sample("sched_wait_seconds_bucket", &[("le", bound)])), [0.0, 1.0]);
}
