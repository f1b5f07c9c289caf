//! Readers and resets of the cells, beside two writers.

use crate::base::buckets::{Buckets, Scale};
use crate::base::decimal::{Decimal, PARTS};
use crate::base::layout::{Layout, MAX_VALUE};
use crate::base::words::Words;
use crate::explore;
use crate::instruments::cells::{Cells, Shape};
use crate::instruments::histogram::Histogram;
use crate::instruments::scalar::{Counter, Gauge};
use crate::instruments::wide_sum;
use crate::sync::Arc;
use loom::sync::atomic::AtomicU64;
use loom::thread;

/// Gives what `read` saw while a thread for each value wrote it. The writers have ended on return.
fn beside_writers<T: 'static, V: 'static, R>(
    cells: &Arc<T>,
    write: fn(&T, V),
    values: [V; 2],
    read: impl FnOnce(&T) -> R,
) -> R {
    let writers = values.map(|value| {
        let cells = cells.clone();
        thread::spawn(move || write(&cells, value))
    });
    let seen = read(cells);
    writers.into_iter().for_each(|writer| writer.join().unwrap());
    seen
}

fn cells(shape: Shape) -> Cells {
    Cells::new(Words::new(shape.words()), shape)
}

type Sum = [AtomicU64; 2];

fn add(sum: &Sum, value: u64) {
    wide_sum::add(&sum[0], &sum[1], value);
}

fn total(sum: &Sum) -> u128 {
    wide_sum::read(&sum[0], &sum[1])
}

fn wide_sums() {
    for (name, start) in [("a sum is exact as it passes 2^63", 0), ("a sum is exact as it passes 2^64", MAX_VALUE)] {
        explore(name, move || {
            let sum = Arc::<Sum>::default();
            add(&sum, start);
            add(&sum, MAX_VALUE - 2);
            let before = total(&sum);
            let seen = beside_writers(&sum, add, [1, 4], total);
            assert!([0, 1, 4, 5].contains(&(seen - before)));
            assert_eq!(total(&sum), u128::from(start) + u128::from(MAX_VALUE) + 3);
        });
    }
    explore("a sum is never too high while vast adds are in flight", || {
        let sum = Arc::<Sum>::default();
        assert!(beside_writers(&sum, add, [MAX_VALUE; 2], total) <= 1 << 64);
        assert_eq!(total(&sum), 1 << 64);
    });
}

fn histograms() {
    let layout = Arc::new(Layout::new(Buckets { bounds: vec![], labels: [], scale: Scale::Whole }, false));
    let new = move || Arc::new(Histogram::new(layout.clone(), cells(Histogram::shape(&layout, false))));
    for values in [[0, 5], [MAX_VALUE; 2]] {
        let (sum, new) = (values.map(u128::from).iter().sum::<u128>(), new.clone());
        explore(&format!("a histogram's count and sum never fall while it takes {values:?}"), move || {
            let histogram = new();
            let [first, second] =
                beside_writers(&histogram, Histogram::record, values, |histogram| [histogram.read(), histogram.read()]);
            assert!(first.count() <= second.count() && second.count() <= 2);
            assert!(first.sum <= second.sum && second.sum <= sum);
            let last = histogram.read();
            assert_eq!((last.count(), last.sum), (2, sum));
        });
    }
    let new_too = new.clone();
    explore("a histogram's reset loses nothing", move || {
        let histogram = new_too();
        let taken = beside_writers(&histogram, Histogram::record, [3, 5], Histogram::take);
        let left = histogram.read();
        assert_eq!((taken.count() + left.count(), taken.sum + left.sum), (2, 8));
    });
    explore("a recording is in exactly one window", move || {
        let histogram = new();
        beside_writers(&histogram, Histogram::record, [3, 5], Histogram::close_window);
        let (closed, open) = (histogram.last_window(), histogram.open_window());
        assert_eq!((closed.count() + open.count(), closed.sum + open.sum), (2, 8));
    });
}

pub fn run() {
    wide_sums();
    histograms();
    explore("a striped counter never falls, and its reset loses nothing", || {
        let counter = Arc::new(Counter::new(cells(Shape::new(Counter::WORDS, true))));
        let (seen, taken) = beside_writers(&counter, Counter::add, [1, 2], |counter| (counter.read(), counter.take()));
        assert!(seen.whole <= taken.whole);
        assert_eq!(taken.plus(counter.read()).whole, 3);
    });
    explore("nor do a counter's fractions", || {
        let counter = Arc::new(Counter::new(cells(Shape::new(Counter::WORDS, false))));
        let terms = [Decimal { whole: 1, parts: PARTS / 4 * 3 }, Decimal { whole: 0, parts: PARTS / 2 }];
        let (seen, taken) =
            beside_writers(&counter, Counter::add_decimal, terms, |counter| (counter.read(), counter.take()));
        assert!(seen.in_parts() <= taken.in_parts());
        assert_eq!(taken.plus(counter.read()), Decimal { whole: 2, parts: PARTS / 4 });
    });
    explore("a gauge loses no add, and stays finite", || {
        let gauge = Arc::<Gauge>::default();
        let seen = beside_writers(&gauge, |gauge, delta| assert!(gauge.add(delta)), [1.0, 2.0], Gauge::read);
        assert!([0.0, 1.0, 2.0, 3.0].contains(&seen) && gauge.read() == 3.0);
        beside_writers(&gauge, |gauge, delta| _ = gauge.add(delta), [f64::MAX; 2], |_| ());
        assert_eq!(gauge.read(), f64::MAX);
    });
}
