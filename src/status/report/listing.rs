//! Which queues a report lists, and in what order.

use crate::status::survey::{Condition, Survey, greatest};
use std::collections::BTreeMap;

/// A long run of siblings would push the next branch out of sight. The viewed queue's own children have no such cap.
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

    /// The queues that have the text in their path, and the partitions that have it in their name, in any case.
    /// Whole names come first, then whole last segments.
    pub fn matching(survey: &Survey, text: &str, separator: &str, rows: usize) -> Listing {
        let wanted = text.to_lowercase();
        let last_segment = separator.to_lowercase() + &wanted;
        let closeness = survey.queues.iter().map(|surveyed| {
            let name = if surveyed.queue.is_top() { surveyed.queue.partition_name() } else { surveyed.queue.path() };
            let lower = name.to_lowercase();
            lower.contains(&wanted).then(|| (name == text, lower == wanted, lower.ends_with(&last_segment)))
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
        // A queue ranks as the worst of its subtree, so its ancestors come before it.
        for index in greatest(descendants.iter().copied(), usize::MAX, |index| survey.queues[index].worst) {
            let parent = survey.queues[index].parent.unwrap_or(top);
            let listed = children.len() - 1;
            let Some(siblings) = children.get_mut(&parent) else { continue };
            if parent != top && siblings.len() == MOST_CHILDREN {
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
