//! Opens and removes timers in rounds, or adds series or families without end. It does so with default options,
//! and prints how that ended.
//!
//! usage: rounds freed|kept|counters|families

use schedmetrics::{Error, FamilyOptions, Registry};

fn timers(registry: &Registry, keeps_handles: bool) -> Result<(), Error> {
    // What a garbage collector has not yet found.
    let mut dead_handles = Vec::new();
    for round in 0..40 {
        let family = registry.declare(FamilyOptions::timer(&format!("t{round}"), "").labels(&["node"]).striped())?;
        let timers: Vec<_> = (0..200).map(|node| family.timer(&[&node.to_string()])).collect::<Result<_, _>>()?;
        family.remove_series(&[])?;
        dead_handles.extend(keeps_handles.then_some(timers));
    }
    Ok(())
}

fn counters(registry: &Registry) -> Result<(), Error> {
    let family = registry.declare(FamilyOptions::counter("binds", "").labels(&["node"]))?;
    (0..1_000_000).try_for_each(|node| family.counter(&[&node.to_string()]).map(drop))
}

fn families(registry: &Registry) -> Result<(), Error> {
    let help = "?".repeat(4096);
    (0..9000)
        .try_for_each(|number| registry.declare(FamilyOptions::gauge(&format!("g{number:04000}"), &help)).map(drop))
}

fn main() -> Result<(), Error> {
    let registry = Registry::new()?;
    let ending = match std::env::args().nth(1).as_deref() {
        Some("counters") => counters(&registry),
        Some("families") => families(&registry),
        shape => timers(&registry, shape == Some("kept")),
    };
    match ending {
        Ok(()) => println!("levelled off"),
        Err(refusal) => println!("{:?}: {refusal}", refusal.kind()),
    }
    Ok(())
}
