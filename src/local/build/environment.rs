//! The variables of a build. None of them leads into the real checkout.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::python;
use crate::local::git::REPOSITORY_VARIABLES;
use crate::local::workspace::Workspace;
use crate::local::{processes, scratch};

/// The user's own settings stay where they are, also where a CI service puts them into the checkout.
const HOMES: [&str; 3] = ["HOME", "USERPROFILE", "GIT_CONFIG_GLOBAL"];

/// `side` is a word that differs between the two sides.
pub(super) fn set(command: &mut Command, workspace: &Workspace, side: &str) -> Result<()> {
    let relocation = &workspace.relocation;
    for (name, value) in env::vars_os().filter(|(name, _)| !HOMES.iter().any(|home| name == home)) {
        if let Some(value) = value.to_str() {
            command.env(name, relocation.text(value));
        }
    }
    for variable in REPOSITORY_VARIABLES {
        command.env_remove(variable);
    }
    if relocation.inside(&scratch::temporary_folder()).is_some() {
        let temporary = workspace.beside("tmp");
        fs_err::create_dir_all(&temporary)?;
        command.envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, &temporary)));
    }
    // In a shared folder, Cargo would take one side's results for the other's, since it goes by the files' times.
    if let Some(shared) = env::var_os("CARGO_TARGET_DIR").map(PathBuf::from)
        && shared.is_absolute()
        && relocation.inside(&shared).is_none()
    {
        command.env("CARGO_TARGET_DIR", shared.join(format!("xref-guard-{side}")));
    }
    if let Some(path) = env::var_os("PATH") {
        command.env("PATH", program_path(&path, workspace)?);
    }
    command.env("PYTHONPATH", python::search_path(workspace)?);
    command.env("PWD", workspace.top()).env(processes::VARIABLE, workspace.top());
    Ok(())
}

/// A folder of programs that the copy lacks, such as that of a conda environment, is used where it is.
fn program_path(path: &OsString, workspace: &Workspace) -> Result<OsString> {
    let folders = env::split_paths(path).flat_map(|folder| match workspace.relocation.inside(&folder) {
        Some(inner) if workspace.top().join(inner).is_dir() => vec![workspace.top().join(inner)],
        Some(inner) => vec![workspace.top().join(inner), folder],
        None => vec![folder],
    });
    Ok(env::join_paths(folders)?)
}
