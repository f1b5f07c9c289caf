//! Which queues a report lists, and in what order.

use crate::status::survey::{Condition, Survey, greatest};
use std::collections::BTreeMap;

/// A long run of siblings would push the next branch out of sight. The viewed queue's own children have no such cap,
/// nor has a branch with a starved queue.
const MOST_CHILDREN: usize = 12;

#[derive(Default)]
pub struct Listing {
    /// How many queues match, or lie within the viewed one.
    pub found: usize,
    /// Whether more rows would list more.
    pub cut_short: bool,
    pub queues: Vec<usize>,
}

impl Listing {
    fn flat<K: Ord>(found: Vec<usize>, rows: usize, key: impl Fn(usize) -> K) -> Listing {
        Listing { found: found.len(), cut_short: found.len() > rows, queues: greatest(found.into_iter(), rows, key) }
    }

    /// Worst first. Of a parent and a child that are as bad, the child is the one to look at.
    pub fn in_condition(survey: &Survey, condition: Condition, rows: usize) -> Listing {
        let found = (0..survey.queues.len()).filter(|&index| survey.queues[index].condition() == condition);
        Listing::flat(found.collect(), rows, |index| (survey.queues[index].rank, survey.queues[index].depth))
    }

    /// Those with this path, in any partition.
    pub fn namesakes(survey: &Survey, path: &str, rows: usize) -> Listing {
        let found =
            (0..survey.queues.len()).filter(|&index| !path.is_empty() && survey.queues[index].queue.path() == path);
        Listing::flat(found.collect(), rows, |index| survey.queues[index].worst)
    }

    /// The queues that have the text in their path, and the partitions that have it in their name, in any case.
    /// Whole names come first, then whole last segments. The text may be as the page shows a name: "gpu / root.ml",
    /// or "Partition gpu".
    pub fn matching(survey: &Survey, text: &str, separator: &str, rows: usize) -> Listing {
        let lower_text = text.to_lowercase();
        let closeness = survey.queues.iter().map(|surveyed| {
            let (queue, partition) = (surveyed.queue, surveyed.queue.partition_name().to_lowercase());
            let (name, after_prefix) = if queue.is_top() {
                (queue.partition_name(), lower_text.strip_prefix("partition "))
            } else {
                let rest = lower_text.strip_prefix(&partition).filter(|_| !partition.is_empty());
                (queue.path(), rest.and_then(|rest| rest.trim_start().strip_prefix('/')))
            };
            let lower = name.to_lowercase();
            let readings = [&*lower_text].into_iter().chain(after_prefix.map(str::trim_start));
            let is_last_segment = |wanted| lower.strip_suffix(wanted).is_some_and(|rest| rest.ends_with(separator));
            let found = readings.filter(|wanted| lower.contains(wanted));
            found.map(|wanted| (name == text, lower == wanted, is_last_segment(wanted))).max()
        });
        let closeness: Vec<_> = closeness.collect();
        let found = (0..closeness.len()).filter(|&index| closeness[index].is_some());
        Listing::flat(found.collect(), rows, |index| (closeness[index], survey.queues[index].worst))
    }

    /// The first of `subtree` and its worst descendants: each before its children, the worst branch first.
    pub fn tree(survey: &Survey, subtree: &[usize], rows: usize) -> Listing {
        let Some((&top, descendants)) = subtree.split_first() else { return Listing::default() };
        let mut children = BTreeMap::from([(top, Vec::new())]);
        let mut cut_short = false;
        let has_starved = |index: usize| survey.queues[index].counts().starved > 0;
        // A queue ranks as the worst of its subtree, so its ancestors come before it.
        let rank = |index| (has_starved(index), survey.queues[index].worst);
        for index in greatest(descendants.iter().copied(), usize::MAX, rank) {
            let parent = survey.queues[index].parent.unwrap_or(top);
            let listed = children.len() - 1;
            let Some(siblings) = children.get_mut(&parent) else { continue };
            if parent != top && siblings.len() >= MOST_CHILDREN && !has_starved(index) {
                continue;
            }
            if listed == rows {
                cut_short = true;
                break;
            }
            siblings.push(index);
            children.insert(index, Vec::new());
        }
        let (mut queues, mut next) = (Vec::new(), vec![top]);
        while let Some(index) = next.pop() {
            queues.push(index);
            next.extend(children[&index].iter().rev());
        }
        let found = descendants.iter().filter(|&&index| !survey.queues[index].queue.is_top()).count();
        Listing { found, cut_short, queues }
    }
}
