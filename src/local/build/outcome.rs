//! How a build ended, and what it used besides its own copy of the repository.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::python;
use crate::local::copy::Installed;
use crate::local::workspace::Workspace;
use crate::local::{scratch, stamp};

/// One file is enough to cast doubt on a build. The others only make sure that a source file is among them.
const MAX_NAMED_FILES: usize = 10_000;

#[derive(Deserialize, Serialize)]
pub(crate) struct BuildOutcome {
    /// `None` if a signal ended the build.
    pub(crate) status: Option<i32>,
    /// The top of the copy that it ran in.
    pub(crate) folder: String,
    /// The files of the real checkout that it imported or that its log names, from the top.
    pub(crate) real_files: BTreeSet<String>,
    /// A module that it imported, and that was compiled from the working tree before the check.
    pub(crate) precompiled: Option<String>,
    /// The stamp of each file and folder outside the copy that it is known to depend on.
    dependencies: BTreeMap<String, String>,
}

impl BuildOutcome {
    pub(crate) fn of(status: Option<i32>, workspace: &Workspace, installed: &Installed, log: &Path) -> Result<Self> {
        let (relocation, temporary) = (&workspace.relocation, scratch::temporary_folder());
        let text = |path: &Path| path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let mut outcome = Self {
            status,
            folder: workspace.top().to_string_lossy().into_owned(),
            real_files: BTreeSet::new(),
            precompiled: None,
            dependencies: BTreeMap::new(),
        };
        for path in python::used(workspace) {
            let is_compiled = path.extension().is_some_and(|extension| extension == "so" || extension == "pyd");
            if scratch::is_scratch(&path, &temporary) {
                let copied = path.strip_prefix(workspace.top()).ok().filter(|it| is_compiled && installed.lists(it));
                outcome.precompiled = outcome.precompiled.or(copied.map(text));
                continue;
            }
            if let Some(inner) = relocation.inside(&path) {
                outcome.real_files.insert(text(inner));
                if is_compiled && !inner.iter().any(|part| part == "site-packages" || part == "lib-dynload") {
                    outcome.precompiled = Some(text(inner));
                }
            }
            outcome.dependencies.insert(text(&path), stamp::of_path(&path));
        }
        for line in BufReader::new(fs_err::File::open(log)?).split(b'\n') {
            let line = anstream::adapter::strip_str(&String::from_utf8_lossy(&line?)).to_string();
            if outcome.real_files.len() < MAX_NAMED_FILES {
                outcome.real_files.extend(relocation.paths_in(&line).map(|path| text(Path::new(path))));
            }
        }
        Ok(outcome)
    }

    pub(crate) fn is_up_to_date(&self) -> bool {
        self.dependencies.iter().all(|(path, known)| stamp::of_path(Path::new(path)) == *known)
    }
}
