//! Which configuration applies: the base branch's, so that a pull request cannot excuse itself.

use std::path::PathBuf;

use anyhow::{Context, anyhow};

use crate::analysis::model::config::Config;
use crate::analysis::model::limits;
use crate::analysis::repo::patch::Patch;
use crate::analysis::text::quote;
use crate::ci::{Notes, StopResult};
use crate::github::GitHub;

pub(crate) enum ConfigFile {
    /// A path in the repository.
    OnBase(String),
    Local(PathBuf),
}

impl ConfigFile {
    pub(crate) const USUAL: &str = ".github/xref-guard.yml";

    pub(super) async fn fetch(&self, github: &GitHub, base_branch: &str) -> StopResult<Option<Vec<u8>>> {
        match self {
            Self::OnBase(path) => Ok(github.file(path, base_branch).await?),
            Self::Local(path) => {
                let bytes = fs_err::File::open(path).and_then(|file| limits::CONFIGURATION.read_all(file));
                Ok(Some(bytes.context("cannot read the configuration")?))
            }
        }
    }

    /// The head's file counts only if it fixes an invalid file on the base. Otherwise that fix could never be merged.
    pub(super) async fn choose(
        &self,
        fetched: Option<Vec<u8>>,
        github: &GitHub,
        head: &str,
        patch: &Patch,
        notes: &Notes,
    ) -> StopResult<Config> {
        let of_base = parse(fetched.as_deref());
        let path = match self {
            Self::OnBase(path) => path,
            Self::Local(path) => return Ok(of_base.map_err(|error| invalid(&path.to_string_lossy(), "", &error))?),
        };
        let (name, is_changed) = (quote(path), patch.by_new_path(path).or(patch.by_old_path(path)).is_some());
        let error = match of_base {
            Ok(config) => {
                if is_changed {
                    notes.add(format!("The change to {name} counts once it is merged."));
                    warn_if_invalid(github, path, head, notes).await?;
                } else if fetched.is_none() && path != Self::USUAL {
                    notes.add(format!("The base branch has no {name}, so no configuration applies."));
                }
                return Ok(config);
            }
            Err(error) => invalid(path, " on the base branch", &error),
        };
        if is_changed && let Ok(config) = parse(github.file(path, head).await?.as_deref()) {
            notes
                .add(format!("The base branch's {name} is invalid, so the one that this pull request fixes was used."));
            return Ok(config);
        }
        Err(error.into())
    }
}

async fn warn_if_invalid(github: &GitHub, path: &str, head: &str, notes: &Notes) -> StopResult<()> {
    if let Err(error) = parse(github.file(path, head).await?.as_deref()) {
        let (name, problem) = (quote(path), described(&error));
        notes.add(format!("The new {name} is invalid, and would fail every check once it is merged: {problem}."));
    }
    Ok(())
}

fn parse(bytes: Option<&[u8]>) -> anyhow::Result<Config> {
    bytes.map_or_else(|| Ok(Config::default()), Config::parse)
}

fn invalid(path: &str, place: &str, error: &anyhow::Error) -> anyhow::Error {
    anyhow!("the configuration {}{place} is invalid: {}", quote(path), described(error))
}

/// The line is quoted by itself, since a long quotation loses its end.
fn described(error: &anyhow::Error) -> String {
    let text = format!("{error:#}");
    match text.rsplit_once(" at line ") {
        Some((problem, line)) => format!("{} at {}", quote(problem), quote(&format!("line {line}"))),
        None => quote(&text),
    }
}
