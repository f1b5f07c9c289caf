//! Resource types.

use super::Names;
use crate::base::error::{Result, ensure};
use crate::base::label::Label;

/// Counts from 1, so that a field left at zero is caught.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ResourceId(pub u32);

/// How the status page shows a type's amounts.
#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    pub name: String,
    /// Units in one of the host's amounts.
    pub scale: f64,
}

#[derive(Clone, Debug)]
pub struct ResourceType {
    pub label: Label,
    /// No ask has it.
    pub ignored: bool,
    pub unit: Option<Unit>,
}

impl Names {
    pub fn resources(&self) -> impl ExactSizeIterator<Item = (ResourceId, &Label)> {
        self.resources.iter().enumerate().map(|(index, resource)| (ResourceId(index as u32 + 1), &resource.label))
    }

    /// The type behind an id that has been checked.
    pub fn resource_type(&self, id: ResourceId) -> &ResourceType {
        &self.resources[id.0 as usize - 1]
    }

    pub(in crate::model) fn resource_type_mut(&mut self, id: ResourceId) -> &mut ResourceType {
        &mut self.resources[id.0 as usize - 1]
    }

    /// The label of an id that has been checked.
    pub fn resource(&self, id: ResourceId) -> &Label {
        &self.resource_type(id).label
    }

    #[inline(always)]
    pub fn check_resource(&self, ResourceId(id): ResourceId) -> Result<()> {
        ensure!((1..=self.resources.len()).contains(&(id as usize)), UnknownResource, "unknown resource id {id}");
        Ok(())
    }

    pub(in crate::model) fn add_resource(&mut self, name: &str) -> ResourceId {
        self.resources.push(ResourceType { label: Label::new("resource", name), ignored: false, unit: None });
        ResourceId(self.resources.len() as u32)
    }
}
