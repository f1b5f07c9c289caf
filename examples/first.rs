//! Reports a running task, and prints the page.

use schedmetrics::{Error, Registry, Task, TaskState};

fn main() -> Result<(), Error> {
    let registry = Registry::new()?;
    let cpu = registry.register_resource("cpu")?;
    let queue = registry.register_queue("root.batch")?;

    queue.report(Task::new("task-1", TaskState::RUNNING).resources(&[(cpu, 2.0)]))?;

    print!("{}", registry.render("/metrics")?);
    Ok(())
}
