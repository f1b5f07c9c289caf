//! All the families of a registry, and their series. It is behind the lock `store`.

mod entry;
pub mod key;
mod table;
mod usage;

pub use entry::Entry;
pub use table::{Discarded, Table};
pub use usage::Usage;

use crate::base::error::{ErrorKind, Result, ensure, quoted};
use crate::base::limit::Limit;
use crate::base::options::Options;
use crate::instruments::{BuiltIn, Declaration, Family};
use hashbrown::{HashMap, HashSet};
use std::sync::Arc;

/// So many families take nothing of `max_series_bytes`, so that the built-in ones and a view's always fit.
const RESERVED_FAMILIES: usize = 64;

pub struct Store {
    options: Arc<Options>,
    /// By the id of their family.
    pub(super) tables: Vec<Table>,
    /// By the name that was declared, and by the name on the page.
    ids: HashMap<String, usize>,
    claimed_names: HashSet<String>,
    usage: Arc<Usage>,
}

impl Store {
    pub fn new(options: Arc<Options>, usage: Arc<Usage>) -> Result<Store> {
        let mut store =
            Store { options, tables: Vec::new(), ids: HashMap::new(), claimed_names: HashSet::new(), usage };
        for built_in in BuiltIn::ALL {
            store.declare(built_in.declaration())?;
        }
        Ok(store)
    }

    /// Declaring the very same family again gives the first.
    pub fn declare(&mut self, declaration: Declaration) -> Result<Arc<Family>> {
        let known = self.ids.get(&declaration.name).map(|&id| &self.tables[id].family);
        if let Some(same) = known.filter(|family| family.declared == declaration) {
            return Ok(same.clone());
        }
        let family = Arc::new(Family::new(self.tables.len(), declaration, &self.options)?);
        let claims = family.claimed_names();
        for name in &claims {
            let is_free = !self.claimed_names.contains(name);
            ensure!(is_free, Conflict, "the name {} is taken by another family", quoted(name));
        }
        ensure!(known.is_none(), Conflict, "another family was declared as {}", quoted(&family.declared.name));
        self.options.limits.admit(Limit::Families, self.tables.len() + 1, "families")?;
        if self.tables.len() >= RESERVED_FAMILIES {
            self.usage.bytes.admit(family.bytes(), &self.options.limits)?;
            self.usage.bytes.change(0, family.bytes());
        }
        self.claimed_names.extend(claims);
        self.ids.extend([(family.name.clone(), family.id), (family.declared.name.clone(), family.id)]);
        self.tables.push(Table::new(family.clone(), self.usage.clone()));
        Ok(family)
    }

    pub fn find(&self, name: &str) -> Result<Arc<Family>> {
        let found = self.ids.get(name).map(|&id| self.tables[id].family.clone());
        found.ok_or_else(|| ErrorKind::UnknownFamily.because(format!("unknown family {}", quoted(name))))
    }

    pub fn built_in(&self, built_in: BuiltIn) -> &Arc<Family> {
        &self.tables[built_in as usize].family
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        let mut discarded = Discarded::default();
        self.tables.iter_mut().for_each(|table| table.clear(&mut discarded));
    }
}
