//! `xref-guard check`: builds the merge base and the working tree, and compares them.

mod built;
mod change;
mod comparison;
mod doubts;
mod fix;
mod merge;
mod plan;
mod sides;
mod unbuilt;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use self::change::{ChangeCopies, ChangeEnds};
use self::plan::Plans;
use self::sides::Session;
use super::output::print_report;
use crate::analysis::model::config::Config;
use crate::analysis::model::exit::Exit;
use crate::analysis::model::finding::{FailOn, Report};
use crate::analysis::report::{Format, RenderContext};
use crate::analysis::text::{paths, quote};
use crate::analysis::tool::setup::CONFIG_PATH;
use crate::local::git::Checkout;
use crate::local::store::Store;
use crate::local::{dependents, files, interruption};

/// A fix can let the build get further, and so bring other broken references to light.
const MAX_ROUNDS_OF_FIXES: usize = 3;
/// pre-commit names the commit that is being pushed in this variable.
const PUSHED_COMMIT: &str = "PRE_COMMIT_TO_REF";

const AFTER_HELP: &str = "\
Examples:
  xref-guard check
  xref-guard check --fix -- make -C docs html
  xref-guard check --against origin/2.x --site public -- npm run build";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct CheckArguments {
    /// The branch that the change is for [default: the remote's default branch, else main or master]
    #[arg(long, value_name = "REF")]
    against: Option<String>,
    /// Check this commit instead of the working tree [default: under pre-commit, the one that is being pushed]
    #[arg(long, value_name = "REF")]
    commit: Option<String>,
    /// Apply the suggested fixes to the working tree, then check again
    #[arg(long)]
    fix: bool,
    /// The folder that the build writes, from the top of the repository. Its links are checked too
    #[arg(long, value_name = "DIR", value_parser = inner_folder)]
    site: Option<String>,
    /// A checkout of another repository that links into these docs. Repeat it for several
    #[arg(long = "dependent", value_name = "DIR")]
    dependents: Vec<PathBuf>,
    /// Build nothing, and judge the links from the sources alone [default: where no docs generator is found]
    #[arg(long, conflicts_with_all = ["site", "command"])]
    no_build: bool,
    /// Build both sides again, even if an earlier check has kept a build
    #[arg(long)]
    rebuild: bool,
    /// Build one side after the other. Use this if two builds need too much memory, or write to the same place
    #[arg(long)]
    serial: bool,
    /// A configuration file [default: .github/xref-guard.yml, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// What makes the exit status 1
    #[arg(long, value_enum, default_value_t)]
    fail_on: FailOn,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The command that builds the docs. It runs at the top of the repository. A single argument goes to the shell
    /// [default: the configuration's `build`, else the own task or the usual command of each docs project found]
    #[arg(last = true, value_name = "BUILD COMMAND")]
    command: Vec<String>,
}

fn inner_folder(text: &str) -> Result<String> {
    let folder = paths::normalise(text);
    ensure!(paths::is_in_repository(&folder), "give a folder inside the repository, as a path from its top");
    Ok(folder)
}

pub(super) fn run(arguments: &CheckArguments) -> Result<Exit> {
    interruption::watch()?;
    let report = check_and_fix(arguments);
    // Ctrl-C also ends the git command that is running, and that failure is not the reason.
    interruption::check()?;
    let report = report?;
    print_report(&report, arguments.format, &RenderContext::default())?;
    fix::advise(&report, arguments.fix);
    Ok(Exit::of(&report))
}

fn check_and_fix(arguments: &CheckArguments) -> Result<Report> {
    dependents::check_folders(&arguments.dependents)?;
    let checkout = Checkout::around(Path::new(".")).context("`check` needs a git checkout")?;
    let commit = arguments.commit.clone().or_else(|| std::env::var(PUSHED_COMMIT).ok().filter(|it| !it.is_empty()));
    let scope = &ChangeEnds::new(checkout, arguments.against.as_deref(), commit.as_deref())?;
    ensure!(
        !arguments.fix || scope.is_checked_out(),
        "`--fix` edits the working tree, which is not at {}; switch to its branch, or leave out `--fix`",
        scope.head_name()
    );
    let mut session = Session {
        scope,
        store: Store::of(&scope.checkout)?,
        fail_on: arguments.fail_on,
        dependents: &arguments.dependents,
        may_reuse_base: !arguments.rebuild,
        may_reuse_head: arguments.fix && !arguments.rebuild,
        current_bases: HashSet::new(),
    };
    let mut report = check(&mut session, arguments)?;
    for _ in 0..MAX_ROUNDS_OF_FIXES {
        if !arguments.fix || fix::apply(&report, &scope.checkout.top) == 0 {
            break;
        }
        if scope.commit.is_some() {
            tracing::info!(
                "the fixes are in the working tree, and {} still lacks them; commit them",
                scope.head_name()
            );
            break;
        }
        tracing::info!("checking again");
        report = check(&mut session, arguments)?;
    }
    Ok(report)
}

fn check(session: &mut Session, arguments: &CheckArguments) -> Result<Report> {
    let scope = session.scope;
    let first = ChangeCopies::capture(scope, arguments.site.as_deref().as_slice())?;
    if first.patch.files().is_empty() {
        tracing::warn!("{} does not differ from its merge base with `{}`", scope.head_name(), scope.baseline.against);
    }
    let config = config(arguments, scope, &first)?;
    let mut plans = Plans::default();
    if !arguments.no_build {
        plans = Plans::new(&arguments.command, arguments.site.as_deref(), &config, &first)?;
    }
    if plans.builds.is_empty() {
        return unbuilt::judge(session, config, first);
    }
    let pins = doubts::changed_pins(&first.patch);

    // Each build needs a copy of its own. The first one may hold old output, since the sites were not yet known.
    let sites = plans.sites();
    let is_in_site = |path: &str| sites.iter().any(|site| Path::new(path).starts_with(site));
    let holds_output = change::changed_paths(&first.patch).any(is_in_site);
    let mut unused = (!holds_output).then_some(first);
    let mut reports = Vec::new();
    for plan in &plans.builds {
        let change = unused.take().map_or_else(|| ChangeCopies::capture(scope, &sites), Ok)?;
        let mut judged = session.judge(plan, &config, change, arguments.serial || plan.writes_outside)?;
        if judged.may_have_collided {
            tracing::info!("one build failed while the other ran; trying again, one at a time");
            judged = session.judge(plan, &config, ChangeCopies::capture(scope, &sites)?, true)?;
        }
        reports.push(judged.report);
    }

    let mut report = merge::reports(reports).context("there is nothing to build")?;
    for path in &plans.unbuildable {
        let remedy = format!("Give a command that builds all the docs after `--`, or as `build` in {CONFIG_PATH}.");
        doubts::cast(
            &mut report,
            format!("No command is known for the docs of {}, so they were not checked. {remedy}", quote(path)),
        );
    }
    report.notes.extend(pins);
    Ok(report)
}

/// A commit is judged by its own configuration.
fn config(arguments: &CheckArguments, scope: &ChangeEnds, change: &ChangeCopies) -> Result<Config> {
    let top = if scope.commit.is_some() { change.head.top() } else { &scope.checkout.top };
    let usual = Some(top.join(CONFIG_PATH)).filter(|path| path.exists());
    files::config(arguments.config.as_ref().or(usual.as_ref()))
}
