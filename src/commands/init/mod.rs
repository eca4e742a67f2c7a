//! `xref-guard init`: writes the workflow that suits a repository. Only this file touches the disk.

mod actions;
mod candidate;
mod choose;
mod circleci;
mod expression;
mod guess;
mod hosts;
mod job;
mod node_site;
mod other_generators;
mod plan;
mod publishing;
mod transplant;
mod upload;
mod workflow;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use self::plan::PlanOptions;
use self::workflow::WORKFLOW_PATH;
use super::output::print;
use crate::analysis::model::exit::Exit;
use crate::analysis::text::regex;
use crate::analysis::tool::setup;
use crate::analysis::tool::setup::project::ProjectFiles;
use crate::local::tracked;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  xref-guard init\n  xref-guard init --repo ../project --action OWNER/xref-guard@v0"
)]
pub(crate) struct InitArguments {
    /// The top of the repository
    #[arg(long, value_name = "DIR", default_value = ".")]
    repo: PathBuf,
    /// The action, as the workflow names it after `uses:`
    #[arg(long, value_name = "OWNER/REPO@REF", default_value_t = default_action(), value_parser = checked_action)]
    action: String,
    /// Write a workflow that checks only the source files, for docs that are not built
    #[arg(long)]
    no_build: bool,
}

pub(crate) fn run(arguments: &InitArguments) -> Result<Exit> {
    let top = &arguments.repo;
    ensure!(top.is_dir(), "`{}` is not a folder; give --repo the top of the repository", top.display());
    let default_branch = default_branch(top);
    let options = PlanOptions {
        default_branch: default_branch.as_deref(),
        action: &arguments.action,
        no_build: arguments.no_build,
    };
    let plan = plan::make(&ProjectFiles::new(&tracked::snapshot(top)?), &options)?;
    if let Some(workflow) = &plan.workflow {
        create(&top.join(WORKFLOW_PATH), workflow)?;
    }
    print(&plan.describe())?;
    Ok(Exit::Pass)
}

/// A release knows the repository that built it. Any other build leaves the owner for the user to fill in.
fn default_action() -> String {
    let repository = option_env!("XREF_GUARD_REPOSITORY").filter(|name| !name.is_empty());
    format!("{}@v{}", repository.unwrap_or("OWNER/xref-guard"), env!("CARGO_PKG_VERSION_MAJOR"))
}

fn checked_action(text: &str) -> Result<String> {
    ensure!(regex!(r"^[\w.-]+/[\w./-]+@[\w./-]+$").is_match(text), "write it as OWNER/REPO@REF");
    Ok(text.to_owned())
}

/// The remote's default branch, which git records only in a clone.
fn default_branch(top: &Path) -> Option<String> {
    let reference = fs_err::read_to_string(top.join(".git/refs/remotes/origin/HEAD")).ok()?;
    reference.trim().strip_prefix("ref: refs/remotes/origin/").map(str::to_owned)
}

fn create(path: &Path, text: &str) -> Result<()> {
    if let Some(folder) = path.parent() {
        fs_err::create_dir_all(folder)?;
    }
    match fs_err::File::create_new(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            bail!("`{}` exists and was left as it is; move it away to have a new one written", path.display())
        }
        file => Ok(file?.write_all(text.as_bytes())?),
    }
}

/// Whether the repository seems to have a site generator for which no build command is known.
pub(super) fn shows_unknown_generator(project: &ProjectFiles) -> bool {
    setup::unbuilt_docs(project).is_none() && guess::unknown_build(project).is_some()
}
