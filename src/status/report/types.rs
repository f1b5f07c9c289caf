//! The resource types that a report mentions. Each name and unit is sent once.

use crate::model::{Names, ResourceId};
use serde::Serialize;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Types(RefCell<BTreeSet<ResourceId>>);

#[derive(Serialize)]
pub struct Type {
    name: String,
    unit: String,
    scale: f64,
}

impl Types {
    /// Gives the key by which the page finds the type.
    pub fn mention(&self, resource: ResourceId) -> u32 {
        self.0.borrow_mut().insert(resource);
        resource.0
    }

    pub fn describe(&self, names: &Names) -> BTreeMap<u32, Type> {
        let describe = |&resource: &ResourceId| {
            let unit = names.resource_type(resource).unit.as_ref();
            let described = Type {
                name: names.resource(resource).value().to_owned(),
                unit: unit.map(|unit| unit.name.clone()).unwrap_or_default(),
                scale: unit.map_or(1.0, |unit| unit.scale),
            };
            (resource.0, described)
        };
        self.0.borrow().iter().map(describe).collect()
    }
}
