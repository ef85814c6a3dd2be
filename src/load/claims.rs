//! Keeps colleagues off the files that are being worked on. A claim ends with its process.

use crate::error::Result;
use crate::ledger::Load;
use crate::target::Target;
use std::collections::HashSet;

/// The names of the files that this connection has to itself.
#[derive(Default)]
pub(super) struct Claims {
    names: HashSet<String>,
}

impl Claims {
    /// Fails with `Error::Later` if a colleague has the file.
    pub fn take(&mut self, target: &mut dyn Target, name: &str) -> Result<()> {
        target.claim(&lock_name(name))?;
        self.names.insert(name.to_owned());
        Ok(())
    }

    pub fn take_sources(&mut self, target: &mut dyn Target, load: &Load) -> Result<()> {
        for source in &load.sources {
            self.take(target, &source.name)?;
        }
        Ok(())
    }

    pub fn has_a_source_of(&self, load: &Load) -> bool {
        let mut sources = load.sources.iter();
        sources.any(|source| self.names.contains(&source.name))
    }

    pub fn release_all(&mut self, target: &mut dyn Target) {
        self.release_except(target, |_| false);
    }

    pub fn release_except(&mut self, target: &mut dyn Target, is_kept: impl Fn(&str) -> bool) {
        for name in self.names.extract_if(|name| !is_kept(name)) {
            target.release(&lock_name(&name));
        }
    }
}

fn lock_name(file: &str) -> String {
    format!("file {file}")
}
