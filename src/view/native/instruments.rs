//! The families of instruments, the host's and the built-in ones.

use super::page::{Level, Page};
use super::queues::level_of;
use crate::snapshot::{ShownFamily, ShownSeries};
use crate::view::sample::{Header, Labels};

pub fn write(page: &mut Page) {
    let snapshot = page.snapshot;
    for ShownFamily { family, series, .. } in &snapshot.families {
        let header = Header { name: &family.name, help: family.help(), unit: family.unit(), kind: family.kind() };
        for level in [Level::Cluster, Level::Partition, Level::Queue] {
            let mut series =
                series.iter().filter(|series| level_of(&snapshot.queues[series.queue]) == level).peekable();
            if series.peek().is_some() && level == Level::Partition && page.is_claimed(level, header) {
                page.collisions += 1;
            } else if series.peek().is_some() && page.begin_as(level, header) {
                for ShownSeries { queue, labels, reading, start_time } in series {
                    page.sink.start_time(*start_time);
                    let labels: Labels = snapshot.queues[*queue].queue.labels().chain(labels.iter()).collect();
                    page.sink.reading(&labels, reading, family.layout.as_deref());
                }
            }
        }
    }
}
