//! `xref-guard check`: builds the merge base and the working tree, and compares them.

mod sides;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use self::sides::{Sides, WorkingTree};
use super::print_report;
use crate::analysis::edit::Edits;
use crate::analysis::model::config::Config;
use crate::analysis::model::exit::Exit;
use crate::analysis::model::finding::{FailOn, Report, Verdict};
use crate::analysis::pipeline::{self, Evidence};
use crate::analysis::report::{Format, RenderContext};
use crate::analysis::text::{count, paths};
use crate::analysis::tool::setup::project::Project;
use crate::analysis::tool::setup::{self, CONFIG_PATH};
use crate::local::build::BuildCommand;
use crate::local::files;
use crate::local::git::Checkout;
use crate::net::until_interrupted;

/// A fix can let the build get further, and so bring other broken references to light.
const MOST_ROUNDS_OF_FIXES: usize = 3;

const AFTER_HELP: &str = "\
Examples:
  xref-guard check
  xref-guard check --fix -- make -C docs html
  xref-guard check --against origin/2.x --site public -- npm run build";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct Arguments {
    /// The branch that the change is for [default: the remote's default branch, else main or master]
    #[arg(long, value_name = "REF")]
    against: Option<String>,
    /// Apply the suggested fixes to the working tree, then check again
    #[arg(long)]
    fix: bool,
    /// The folder that the build writes, from the top of the repository. Its links are checked too
    #[arg(long, value_name = "DIR", value_parser = inner_folder)]
    site: Option<String>,
    /// Build the base again, as after installing other packages
    #[arg(long)]
    rebuild: bool,
    /// A configuration file [default: .github/xref-guard.yml, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// What makes the exit status 1
    #[arg(long, value_enum, default_value_t)]
    fail_on: FailOn,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// What builds the docs, from the top of the repository. A single argument goes to the shell
    /// [default: the configuration's `build`, else the usual command of the docs tool found]
    #[arg(last = true, value_name = "BUILD COMMAND")]
    command: Vec<String>,
}

fn inner_folder(text: &str) -> Result<String> {
    let folder = paths::normalise(text);
    let is_inside = !paths::is_absolute(&folder) && folder.split('/').all(|part| !matches!(part, "" | ".."));
    ensure!(is_inside, "give a folder inside the repository, as a path from its top");
    Ok(folder)
}

pub(super) fn run(arguments: &Arguments) -> Result<Exit> {
    until_interrupted(async {
        let checkout = Checkout::around(Path::new(".")).context("`check` needs a git checkout")?;
        let mut report = check(&checkout, arguments, arguments.rebuild).await?;
        for _ in 0..if arguments.fix { MOST_ROUNDS_OF_FIXES } else { 0 } {
            let fixes = Edits::of_report(&report);
            if fixes.count() == 0 {
                break;
            }
            for (path, edits) in fixes.files() {
                crate::local::rewrite::rewrite(&checkout.top, path, |content| edits.apply(content))
                    .with_context(|| format!("`{path}` was not fixed"))?;
            }
            tracing::info!("fixed {}; `git diff` shows how. Checking again", count(fixes.count(), "reference"));
            report = check(&checkout, arguments, false).await?;
        }
        print_report(&report, arguments.format, &RenderContext::default())?;
        match Edits::of_report(&report).count() {
            0 if arguments.fix && report.verdict == Verdict::Fail => tracing::info!("no fix is known for what is left"),
            0 => {}
            fixable => tracing::info!("`--fix` corrects {}", count(fixable, "reference")),
        }
        Ok(Exit::of(&report))
    })
}

async fn check(checkout: &Checkout, arguments: &Arguments, rebuild: bool) -> Result<Report> {
    let usual_config = Some(checkout.top.join(CONFIG_PATH)).filter(|path| path.exists());
    let config = files::config(arguments.config.as_ref().or(usual_config.as_ref()))?;
    let against = arguments.against.clone().or_else(|| checkout.default_branch());
    let against =
        against.context("found no default branch here; fetch the change's base, and name it with --against")?;
    let merge_base = checkout.merge_base(&against)?;

    let tree = WorkingTree::copy(checkout, &merge_base)?;
    if tree.is_unchanged {
        tracing::warn!("the working tree does not differ from its merge base with `{against}`");
    }
    let (command, site) = choose_build(arguments, &config, &Project::new(&tree.sources))?;
    let sides = Sides { checkout, command: &command, site: site.as_deref(), config: &config };
    let base = sides.base(&merge_base, &against, rebuild).await?;
    let head = sides.head(&tree).await?;

    let mut logs = vec![head.describe(), base.describe()];
    if base.has_died() && arguments.command.is_empty() && config.build.is_none() {
        logs.push(format!(
            "If that is not how the docs are built, give the command after `--`, or as `build` in {CONFIG_PATH}."
        ));
    }
    let (base_site, head_site) = base.site.zip(head.site).unzip();
    let lacks_site = site.is_some() && head_site.is_none();
    let (base, head, patch, fail_on) = (vec![base.build], vec![head.build], Some(tree.patch), arguments.fail_on);
    let evidence = Evidence { base, head, base_site, head_site, patch, config, fail_on, ..Evidence::default() };
    let mut report = pipeline::compare(&evidence, Some(&tree.sources)).report;
    if lacks_site && report.verdict == Verdict::Pass {
        let note =
            "A build failed before it wrote its site, so no site was checked. Repair that build, or drop `--site`.";
        report = Report::without_findings(Verdict::Inconclusive, note);
    }
    if report.verdict == Verdict::Inconclusive {
        report.notes.extend(logs);
    }
    Ok(report)
}

/// The command, and the folder in which it leaves a site to check.
fn choose_build(arguments: &Arguments, config: &Config, project: &Project) -> Result<(BuildCommand, Option<String>)> {
    let given = Some(arguments.command.clone()).filter(|words| !words.is_empty());
    let given = given.or_else(|| config.build.clone().map(|line| vec![line])).map(BuildCommand);
    let mut tools = setup::configured(project).into_iter();
    let usual = tools.find(|(tool, _)| given.as_ref().is_none_or(|command| tool.is_run_by(&command.text())));
    let recipe = usual.and_then(|(tool, file)| tool.recipe(project, file));
    let site = arguments.site.clone().or_else(|| recipe.as_ref()?.site.clone());
    let command = given.or_else(|| Some(BuildCommand(vec![recipe?.build?]))).with_context(|| {
        format!("cannot tell how the docs are built; give the build command after `--`, or as `build` in {CONFIG_PATH}")
    })?;
    Ok((command, site))
}
