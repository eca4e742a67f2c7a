//! The place in which one side is copied and built.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::git::Checkout;
use super::processes;
use super::relocation::Relocation;
use super::scratch::Scratch;

/// Dropping it ends whatever still runs there, and removes the copy.
pub(crate) struct Workspace {
    pub(super) copy: Checkout,
    pub(super) relocation: Relocation,
    scratch: Scratch,
}

impl Workspace {
    pub(crate) fn new(real: &Checkout) -> Result<Self> {
        let scratch = Scratch::new().context("cannot make a temporary folder; set TMPDIR to one that has room")?;
        // A copy keeps the checkout's name, which some builds read.
        let top = scratch.path().join("copy").join(real.top.file_name().unwrap_or("checkout".as_ref()));
        Ok(Self { relocation: Relocation::new(&real.top, &top)?, copy: Checkout { top }, scratch })
    }

    /// The top of the copy.
    pub(crate) fn top(&self) -> &Path {
        &self.copy.top
    }

    /// A place outside the copy for this program's own files.
    pub(super) fn beside(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        processes::end_build_in(self.top());
    }
}
