//! A transaction that rolls back unless it is committed.

use super::traits::Target;
use crate::error::Result;

pub struct Transaction<'a> {
    target: &'a mut dyn Target,
    is_open: bool,
}

impl<'a> Transaction<'a> {
    /// Waits for any other transaction that was begun for the same `subject`.
    pub fn begin(target: &'a mut dyn Target, subject: &str) -> Result<Self> {
        target.begin(subject)?;
        Ok(Self {
            target,
            is_open: true,
        })
    }

    pub fn target(&mut self) -> &mut dyn Target {
        self.target
    }

    pub fn commit(mut self) -> Result<()> {
        self.target.commit()?;
        self.is_open = false;
        Ok(())
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        if self.is_open {
            self.target.rollback();
        }
    }
}
