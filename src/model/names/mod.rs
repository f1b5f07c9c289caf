//! The names that a host declares, and resolves to integers.

mod causes;
mod dimensions;
mod resources;
mod states;

pub use causes::{Cause, CauseId};
pub use dimensions::{Dimension, MAX_DIMENSIONS};
pub use resources::{ResourceId, ResourceType, Unit};
pub use states::{Phase, State, StateId, StateKind};

use crate::base::label::Label;
use crate::base::number::Fixed;

/// A named ask, of which the nodes tell how many would fit.
#[derive(Clone, Debug)]
pub struct Shape {
    pub label: Label,
    pub amounts: Vec<(ResourceId, Fixed)>,
}

#[derive(Clone, Debug, Default)]
pub struct Names {
    states: [Vec<State>; 3],
    resources: Vec<ResourceType>,
    causes: Vec<Cause>,
    pub dimensions: Vec<Dimension>,
    pub shapes: Vec<Shape>,
    /// `state="<name>"`, for each state that a node has been in.
    pub node_states: Vec<Label>,
}

impl Names {
    pub fn built_in() -> Names {
        let mut names = Names::default();
        for (kind, phase, states) in states::BUILT_IN {
            for name in states {
                names.add_state(kind, name, phase);
            }
        }
        for (name, limited) in causes::BUILT_IN {
            names.add_cause(name, limited);
        }
        names
    }
}
