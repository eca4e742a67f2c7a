//! What builds leave in `.git/xref-guard`: each one's log and, if it may be used again, its outcome and its site.

use std::cmp::Reverse;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};

use super::build::BuildOutcome;
use super::git::Checkout;
use super::{files, scratch};

/// Enough for both sides of a few docs projects or branches.
const MAX_KEPT: usize = 8;
const OUTCOME: &str = "outcome.json";

pub(crate) struct Store(PathBuf);

/// The folder of one build. No other build writes to it, and it is not removed while this value lives.
pub(crate) struct Stored {
    folder: PathBuf,
    _in_use: File,
}

impl Store {
    pub(crate) fn of(checkout: &Checkout) -> Result<Self> {
        let usual = checkout.common_folder()?.join("xref-guard");
        if std::fs::create_dir_all(&usual).is_ok() && tempfile::tempfile_in(&usual).is_ok() {
            return Ok(Self(usual));
        }
        // The checkout is read-only, as it often is in a container.
        let folder = tempfile::TempDir::with_prefix("xref-guard.logs-").context("cannot make a folder for the logs")?;
        Ok(Self(folder.keep()))
    }

    /// A new folder for a build whose input is `key`. The oldest others make room for it.
    pub(crate) fn add(&self, key: &str) -> Result<Stored> {
        for (old, _) in self.newest_first().iter().skip(MAX_KEPT - 1) {
            scratch::remove_if_abandoned(old);
        }
        let folder = tempfile::TempDir::with_prefix_in(format!("{key}-"), &self.0)?.keep();
        Ok(Stored { _in_use: scratch::mark_in_use(&folder)?, folder })
    }

    /// The last build of `key`, if it was kept, is recent enough, and what it used is still as it was.
    pub(crate) fn find(&self, key: &str, max_age: Duration) -> Option<(Stored, BuildOutcome)> {
        let is_of_key = |folder: &Path| folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with(key));
        let (folder, modified) = self.newest_first().into_iter().find(|(folder, _)| is_of_key(folder))?;
        let stored = Stored { _in_use: scratch::share(&folder).ok()?, folder };
        let outcome: BuildOutcome = serde_json::from_slice(&std::fs::read(stored.folder.join(OUTCOME)).ok()?).ok()?;
        (modified.elapsed().ok()? <= max_age && outcome.is_up_to_date()).then_some((stored, outcome))
    }

    fn newest_first(&self) -> Vec<(PathBuf, SystemTime)> {
        let entries = std::fs::read_dir(&self.0).into_iter().flatten().flatten();
        let mut all: Vec<_> =
            entries.filter_map(|it| Some((it.path(), it.metadata().ok()?.modified().ok()?))).collect();
        all.sort_by_key(|(_, modified)| Reverse(*modified));
        all
    }
}

impl Stored {
    pub(crate) fn log(&self) -> PathBuf {
        self.folder.join("build.log")
    }

    pub(crate) fn site(&self) -> PathBuf {
        self.folder.join("site")
    }

    /// Takes the site away from its place. The outcome is written last, so a build that is half kept is never used.
    pub(crate) fn keep(&self, outcome: &BuildOutcome, site: Option<&Path>) -> Result<()> {
        if let Some(site) = site {
            self.take_site(site)?;
        }
        Ok(fs_err::write(self.folder.join(OUTCOME), serde_json::to_vec(outcome)?)?)
    }

    fn take_site(&self, site: &Path) -> Result<()> {
        // Through a link, the folder may be somebody else's.
        let is_own = site.canonicalize().is_ok_and(|real| real == site);
        if is_own && std::fs::rename(site, self.site()).is_ok() {
            return Ok(());
        }
        fs_err::create_dir(self.site())?;
        for path in files::below(site, false)? {
            let (from, to) = (site.join(&path), self.site().join(&path));
            anyhow::ensure!(!from.is_symlink(), "the site has symbolic links");
            fs_err::create_dir_all(to.parent().unwrap_or(&to))?;
            fs_err::copy(from, to)?;
        }
        Ok(())
    }
}
