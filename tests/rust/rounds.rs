//! Opens and removes series in rounds, with default options, and prints how that ended.
//!
//! usage: rounds freed|kept|counters|families

use schedmetrics::{Error, FamilyOptions, Registry};

fn rounds(registry: &Registry, shape: &str) -> Result<(), Error> {
    // What a garbage collector has not yet found.
    let mut dead_handles = Vec::new();
    for round in 0..if shape == "families" { 9000 } else { 40 } {
        let name = format!("round_{round}");
        if shape == "counters" {
            let family = registry.declare(FamilyOptions::counter(&name, "").labels(&["node"]))?;
            (0..20_000).try_for_each(|node| family.counter(&[&node.to_string()]).map(drop))?;
            continue;
        }
        let family = registry.declare(FamilyOptions::timer(&name, "").labels(&["node"]).striped())?;
        let count = if shape == "families" { 0 } else { 200 };
        let timers: Vec<_> = (0..count).map(|node| family.timer(&[&node.to_string()])).collect::<Result<_, _>>()?;
        family.remove_series(&[])?;
        if shape == "kept" {
            dead_handles.push(timers);
        }
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    let registry = Registry::new()?;
    match rounds(&registry, &std::env::args().nth(1).unwrap_or_default()) {
        Ok(()) => println!("levelled off"),
        Err(refusal) => println!("{:?}: {refusal}", refusal.kind()),
    }
    Ok(())
}
