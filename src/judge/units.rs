//! Amounts in the units of a person.

use crate::base::number::Fixed;
use crate::model::{Names, ResourceId};

const BYTES: &str = "bytes";

pub struct Units<'a> {
    name: &'a str,
    unit: &'a str,
    scale: f64,
}

/// Three significant digits, or all of a whole part that has more.
fn digits(value: f64) -> String {
    let decimals = if value == 0.0 { 0.0 } else { 2.0 - value.abs().log10().floor() };
    let text = format!("{value:.*}", decimals.clamp(0.0, 9.0) as usize);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
}

impl<'a> Units<'a> {
    pub fn of(resource: ResourceId, names: &'a Names) -> Units<'a> {
        let (unit, name) = (names.resource_type(resource).unit.as_ref(), names.resource(resource).value());
        Units { name, unit: unit.map_or("", |unit| &unit.name), scale: unit.map_or(1.0, |unit| unit.scale) }
    }

    /// Beside an amount that says what it is of: "4", "4 GiB".
    pub fn bare(&self, amount: Fixed) -> String {
        let value = amount.to_f64() * self.scale;
        if self.unit != BYTES || value == 0.0 {
            return digits(value);
        }
        let power = (value.abs().log2() / 10.0).floor().clamp(0.0, 6.0);
        let unit = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][power as usize];
        format!("{} {unit}", digits(value / 1024f64.powf(power)))
    }

    /// "8 gpu", "1 core", "4 GiB of memory".
    pub fn named(&self, amount: Fixed) -> String {
        let bare = self.bare(amount);
        let singular = self.noun().strip_suffix('s').filter(|stem| bare == "1" && !stem.ends_with(['s', 'u', 'i']));
        let noun = singular.unwrap_or(self.noun());
        format!("{bare} {}{noun}", if self.unit == BYTES { "of " } else { "" })
    }

    pub fn noun(&self) -> &'a str {
        if self.unit.is_empty() || self.unit == BYTES { self.name } else { self.unit }
    }

    /// "none is", "1 is", "4 are", "4 GiB is".
    pub fn counted(&self, amount: Fixed) -> String {
        match self.bare(amount) {
            _ if amount <= Fixed::ZERO => "none is".to_owned(),
            bare if bare == "1" || self.unit == BYTES => format!("{bare} is"),
            bare => format!("{bare} are"),
        }
    }
}
