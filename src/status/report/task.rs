//! A live task. It reaches the page only where ids may.

use super::address::Address;
use super::{Source, seconds};
use crate::registry::JudgedTask;
use serde::Serialize;

const MOST_TYPES: usize = 16;

#[derive(Serialize)]
pub struct Task {
    id: String,
    app: Option<String>,
    name: Option<String>,
    queue: Address,
    state: String,
    obstacle: Option<Explained>,
    cause: Option<String>,
    note: Option<String>,
    count: u32,
    together: bool,
    resources: Vec<(u32, f64)>,
    dimensions: Vec<(String, String)>,
    wait: Option<f64>,
    run: Option<f64>,
}

#[derive(Serialize)]
struct Explained {
    name: &'static str,
    explanation: String,
}

impl Task {
    pub fn new(source: &Source, JudgedTask { info: task, finding }: JudgedTask) -> Task {
        let names = &task.names;
        let resources = task.resources.iter().take(MOST_TYPES);
        let dimensions = names.dimensions.iter().map(|dimension| dimension.name.clone()).zip(task.dimensions);
        Task {
            id: String::from_utf8_lossy(&task.id).into_owned(),
            app: task.app.as_deref().map(str::to_owned),
            name: task.name.as_deref().map(str::to_owned),
            queue: Address::of(&task.queue),
            state: names.known(task.state).label.value().to_owned(),
            cause: task.cause.map(|cause| names.cause(cause).label.value().to_owned()),
            obstacle: finding
                .map(|finding| Explained { name: finding.obstacle.name(), explanation: finding.explanation }),
            note: task.note.as_deref().map(str::to_owned),
            count: task.count,
            together: task.together,
            resources: resources
                .map(|amount| (source.types.mention(amount.resource), amount.fixed().to_f64()))
                .collect(),
            dimensions: dimensions.filter(|(_, value)| !value.is_empty()).collect(),
            wait: task.wait.map(seconds),
            run: task.run.map(seconds),
        }
    }
}
