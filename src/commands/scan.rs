//! `xref-guard scan`.

use std::path::PathBuf;

use anyhow::Result;

use super::output::print;
use crate::analysis::edit::Edits;
use crate::analysis::model::address::SiteUrl;
use crate::analysis::model::exit::Exit;
use crate::analysis::pipeline;
use crate::analysis::report::{self, ScanFormat};
use crate::local::{files, hosting, site};

const AFTER_HELP: &str = "\
Examples:
  xref-guard scan build.log --repo .
  xref-guard scan build.log --repo . --format patch | git apply
  xref-guard scan --site public --repo .
  xref-guard scan --repo .
  sphinx-build -n docs docs/_build 2>&1 | xref-guard scan - --format json";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(super) struct ScanArguments {
    /// The build log, or - for standard input
    #[arg(required_unless_present_any = ["site", "repo"])]
    log: Option<PathBuf>,
    /// The built site, whose links are checked too. With it, the log is optional
    #[arg(long, value_name = "DIR")]
    site: Option<PathBuf>,
    /// Where the site is published, such as https://docs.example.org/widget/
    #[arg(long, value_name = "URL")]
    site_url: Option<SiteUrl>,
    /// The checkout that was built, for exact lines and fixes. With no log or site, only the source files are checked
    #[arg(long, value_name = "DIR")]
    repo: Option<PathBuf>,
    /// A configuration file, such as .github/xref-guard.yml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: ScanFormat,
}

pub(super) fn run(arguments: &ScanArguments) -> Result<Exit> {
    files::check_folder(arguments.repo.as_ref())?;
    let mut config = files::config(arguments.config.as_ref())?;
    config.site_url = arguments.site_url.clone().or(config.site_url);
    let build = arguments.log.as_deref().map(|log| files::build(log, &config)).transpose()?;
    let site = arguments.site.as_deref().map(site::read).transpose()?;
    let sources = arguments.repo.as_deref().map(files::snapshot).transpose()?;
    let hosting = hosting::of_folder(arguments.repo.as_deref());
    let scan = pipeline::scan(build.as_slice(), site.as_ref(), &config, sources.as_ref(), &hosting);
    print(&report::render_scan(&scan, arguments.format))?;
    if arguments.format == ScanFormat::Patch && Edits::of_findings(&scan.findings).count() == 0 {
        let hint = if sources.is_none() { "; fixes take --repo" } else { "" };
        tracing::info!("no fix is known, so the patch is empty{hint}");
    }
    Ok(if scan.is_conclusive { Exit::Pass } else { Exit::Inconclusive })
}
