//! `xref-guard diff`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::output::print_report;
use crate::analysis::model::address::SiteUrl;
use crate::analysis::model::exit::Exit;
use crate::analysis::model::finding::FailOn;
use crate::analysis::parallel::both;
use crate::analysis::pipeline::{self, Evidence, Mode};
use crate::analysis::report::{Format, RenderContext};
use crate::local::{dependents, files, hosting, site};

const AFTER_HELP: &str = "\
Examples:
  git diff -M main... > change.patch
  xref-guard diff --base main.log --head branch.log --patch change.patch --repo .

  Compare two built sites, whatever made them:
  xref-guard diff --base-site /tmp/main/public --head-site public --patch change.patch --repo .

  Check docs that have no build, such as plain Markdown:
  xref-guard diff --patch change.patch --repo .

  Apply the suggested fixes:
  xref-guard diff --base main.log --head branch.log --patch change.patch --repo . --format patch | git apply";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct DiffArguments {
    /// A log of the build before the change, or - for standard input. Repeat it for several logs
    #[arg(long, value_name = "LOG", requires = "head")]
    base: Vec<PathBuf>,
    /// A log of the build with the change, or - for standard input. Repeat it for several logs
    #[arg(long, value_name = "LOG", requires = "base")]
    head: Vec<PathBuf>,
    /// The site as built before the change. With both sites, the logs are optional
    #[arg(long, value_name = "DIR", requires = "head_site")]
    base_site: Option<PathBuf>,
    /// The site as built with the change
    #[arg(long, value_name = "DIR", requires = "base_site")]
    head_site: Option<PathBuf>,
    /// Where the site is published, such as https://docs.example.org/widget/
    #[arg(long, value_name = "URL")]
    site_url: Option<SiteUrl>,
    /// The change, as `git diff -M` prints it. With it, the report names causes and follows renamed files
    #[arg(long, value_name = "FILE")]
    patch: Option<PathBuf>,
    /// The checkout with the change. With it, the report has exact lines and fixes
    #[arg(long, value_name = "DIR")]
    repo: Option<PathBuf>,
    /// A checkout of another repository that links into these docs. Repeat it for several
    #[arg(long = "dependent", value_name = "DIR", requires_all = ["patch", "repo"])]
    dependents: Vec<PathBuf>,
    /// A configuration file, such as .github/xref-guard.yml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// What makes the exit status 1
    #[arg(long, value_enum, default_value_t)]
    fail_on: FailOn,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) fn run(arguments: &DiffArguments) -> Result<Exit> {
    let mode = mode(arguments)?;
    let inputs = arguments.base.iter().chain(&arguments.head).chain(&arguments.patch).chain(&arguments.config);
    let from_stdin = inputs.filter(|path| files::is_stdin(path)).count();
    ensure!(from_stdin <= 1, "only one input can be `-`; save the others to files");
    files::check_folder(arguments.repo.as_ref())?;
    dependents::check_folders(&arguments.dependents)?;
    let mut config = files::config(arguments.config.as_ref())?;
    config.site_url = arguments.site_url.clone().or(config.site_url);
    let patch = arguments.patch.as_deref().map(files::patch).transpose()?;
    let read = |logs: &[PathBuf]| logs.iter().map(|log| files::build(log, &config)).collect::<Result<Vec<_>>>();
    let (base, head) = both(|| read(&arguments.base), || read(&arguments.head));
    let (base, head) = (base?, head?);
    let base_site = arguments.base_site.as_deref().map(site::read).transpose()?;
    let head_site = arguments.head_site.as_deref().map(site::read).transpose()?;
    let mut evidence = Evidence {
        mode,
        base,
        head,
        base_site,
        head_site,
        patch,
        config,
        hosting: hosting::of_folder(arguments.repo.as_deref()),
        checkout_name: arguments.repo.as_deref().and_then(dependents::name_of),
        fail_on: arguments.fail_on,
        ..Evidence::default()
    };

    let sources = arguments.repo.as_deref().map(files::snapshot).transpose()?;
    if let Some(sources) = &sources {
        evidence.dependents = dependents::read(&arguments.dependents, &evidence, sources);
    }
    let report = pipeline::compare(&evidence, sources.as_ref()).report;
    // The process is about to end, and freeing huge logs' warnings one by one takes a tenth of its time.
    std::mem::forget((evidence, sources));
    print_report(&report, arguments.format, &RenderContext::default())?;
    Ok(Exit::of(&report))
}

/// Only the absence of the options selects "no build". A log that is empty never does.
fn mode(arguments: &DiffArguments) -> Result<Mode> {
    if !arguments.head.is_empty() || arguments.head_site.is_some() {
        return Ok(Mode::BothBuilds);
    }
    ensure!(
        arguments.patch.is_some() && arguments.repo.is_some(),
        "there is nothing to compare; give two logs (--base and --head), two sites (--base-site and --head-site), \
         or, for docs that have no build, both --patch and --repo"
    );
    Ok(Mode::NoBuild)
}
