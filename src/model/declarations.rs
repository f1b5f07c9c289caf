//! Declaring names. Declaring the very same thing again gives the first.

use super::Model;
use super::amounts::Amount;
use super::names::{CauseId, Dimension, Phase, ResourceId, StateId, StateKind, Unit};
use crate::base::error::{Result, ensure, quoted};
use crate::base::limit::Limit;
use std::sync::Arc;

impl Model {
    pub fn declare_state(&mut self, kind: StateKind, name: &str, phase: Phase) -> Result<StateId> {
        self.options.limits.admit_text(name, "bytes in a state's name")?;
        let known = self.names.check_declaration(kind, name, phase)?;
        Ok(known.unwrap_or_else(|| Arc::make_mut(&mut self.names).add_state(kind, name, phase)))
    }

    pub fn declare_cause(&mut self, name: &str, limited: bool) -> Result<CauseId> {
        self.options.limits.admit_text(name, "bytes in a cause's name")?;
        let known = self.names.check_new_cause(name, limited)?;
        Ok(known.unwrap_or_else(|| Arc::make_mut(&mut self.names).add_cause(name, limited)))
    }

    pub fn declare_dimension(&mut self, name: &str, rows: u64, keeps_waits: bool) -> Result<usize> {
        self.options.limits.admit_text(name, "bytes in a dimension's name")?;
        let dimension = Dimension::new(name, rows, keeps_waits)?;
        self.options.check_free_labels(&[name])?;
        Ok(self.names.check_new_dimension(&dimension)?.unwrap_or_else(|| {
            Arc::make_mut(&mut self.names).dimensions.push(dimension);
            self.ledger.dimensions.add_dimension()
        }))
    }

    pub fn register_resource(&mut self, name: &str) -> Result<ResourceId> {
        self.options.limits.admit_text(name, "bytes in a resource's name")?;
        if let Some(id) = self.resource_ids.get(name) {
            return Ok(*id);
        }
        ensure!(!name.is_empty(), InvalidArgument, "a resource type needs a name");
        self.options.limits.admit(Limit::ResourceTypes, self.resource_ids.len() + 1, "resource types")?;
        let id = Arc::make_mut(&mut self.names).add_resource(name);
        self.resource_ids.insert(name.into(), id);
        self.used_types.push(false);
        Ok(id)
    }

    /// Registers a type, and adds to what is known of it. An empty unit with a scale of 0 keeps the last.
    pub fn declare_resource(&mut self, name: &str, ignored: bool, unit: &str, scale: f64) -> Result<ResourceId> {
        self.options.limits.admit_text(unit, "bytes in a unit")?;
        ensure!(scale.is_finite() && scale >= 0.0, InvalidNumber, "a scale must be finite and above 0, not {scale}");
        let id = self.register_resource(name)?;
        let is_too_late = ignored && self.used_types[id.0 as usize - 1] && !self.names.resource_type(id).ignored;
        ensure!(!is_too_late, Conflict, "the type {} is in use, so it is too late to ignore it", quoted(name));
        let resource = Arc::make_mut(&mut self.names).resource_type_mut(id);
        resource.ignored |= ignored;
        if !unit.is_empty() || scale > 0.0 {
            resource.unit = Some(Unit { name: unit.to_owned(), scale: if scale > 0.0 { scale } else { 1.0 } });
        }
        Ok(id)
    }

    /// From here on it is too late to ignore these types, since a pass may have weighed them.
    #[inline(always)]
    pub(super) fn note_used(&mut self, amounts: &[Amount]) {
        for amount in amounts {
            self.used_types[amount.resource.0 as usize - 1] = true;
        }
    }
}
