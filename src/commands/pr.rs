//! `xref-guard pr`: the action's answer for any pull request, in a terminal.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use secrecy::SecretString;
use url::Url;

use super::output::print_report;
use crate::analysis::model::exit::Exit;
use crate::analysis::model::finding::{FailOn, Report, Verdict};
use crate::analysis::report::{Format, RenderContext};
use crate::analysis::text::{group, regex};
use crate::ci::{Options, ProviderKind, Runner};
use crate::github::{Error, ErrorKind, GitHub, GitHubUrls};
use crate::net;
use crate::pull_request::publish::CheckKind;
use crate::pull_request::{CheckGate, ConfigFile, Evaluator, PullHead};

const AFTER_HELP: &str = "\
Examples:
  xref-guard pr OWNER/REPO#123
  GH_TOKEN=$(gh auth token) xref-guard pr https://github.com/OWNER/REPO/pull/123 --workflow docs.yml

Environment:
  GH_TOKEN or GITHUB_TOKEN   needed for job logs, artifacts, private repositories and --post
  READTHEDOCS_TOKEN          for a private project, or a higher rate limit
  GITHUB_SERVER_URL          a GitHub Enterprise Server";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct PrArguments {
    /// The pull request, open or closed; or its URL
    #[arg(value_name = "OWNER/REPO#N", value_parser = PullAddress::parse)]
    pull: PullAddress,
    /// Post the review and the check. Without this, nothing is written
    #[arg(long)]
    post: bool,
    /// The check's name, with --post
    #[arg(long, default_value = env!("CARGO_PKG_NAME"))]
    name: String,
    /// A configuration file on this machine [default: the base branch's .github/xref-guard.yml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// What makes the exit status 1
    #[arg(long, value_enum, default_value_t)]
    fail_on: FailOn,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Debug, PartialEq)]
struct PullAddress {
    site: Option<Url>,
    repository: String,
    number: u64,
}

pub(crate) fn run(mut arguments: PrArguments) -> Result<Exit> {
    arguments.options.readthedocs_token = secret("READTHEDOCS_TOKEN");
    arguments.options.validate()?;
    net::until_interrupted(check(&arguments))
}

async fn check(arguments: &PrArguments) -> Result<Exit> {
    let PrArguments { options, pull: address, .. } = arguments;
    let github = connect(arguments)?;
    let pull = match github.pull(address.number).await {
        Ok(pull) => pull,
        Err(error) if error.is_transient() => return out_of_reach(&error, arguments.format),
        Err(error) => return Err(unreadable(&error, address)),
    };
    let head = PullHead::of(&pull);
    let config =
        &arguments.config.clone().map_or_else(|| ConfigFile::OnBase(ConfigFile::USUAL.into()), ConfigFile::Local);
    let (runner, gate) = (&Runner::default(), CheckGate { fail_on: arguments.fail_on, ..CheckGate::default() });
    let evaluator = Evaluator { github: &github, options, runner, config, gate, expects_builds: false };
    let outcome = evaluator.evaluate(&head).await;
    if let Some(error) = outcome.error {
        return Err(error);
    }
    print_report(&outcome.report, arguments.format, &outcome.context)?;
    if arguments.post {
        let publication = outcome.publication(&arguments.name);
        let review = publication.review(&github, outcome.patch.as_ref()).await;
        let check = publication.check(&github, CheckKind::CheckRun).await;
        review.context("the review was not posted")?;
        check.context("the check was not written")?;
        tracing::info!("{}/pull/{} is up to date", github.repository_url, head.number);
    }
    Ok(outcome.exit)
}

fn connect(arguments: &PrArguments) -> Result<GitHub> {
    let PullAddress { site, repository, .. } = &arguments.pull;
    let mut addresses = GitHubUrls::from_environment()?;
    let mut token = secret("GH_TOKEN").or_else(|| secret("GITHUB_TOKEN"));
    // A pasted address must not be able to send the token somewhere else.
    if let Some(site) = site.as_ref().filter(|site| site.origin() != addresses.site.origin()) {
        if token.take().is_some() {
            let site = site.origin().ascii_serialization();
            tracing::warn!("the token is not sent to {site}; if it is meant for that, set GITHUB_SERVER_URL={site}");
        }
        addresses = GitHubUrls::of_site(site.clone())?;
    }
    let needs_token =
        arguments.post || matches!(arguments.options.kind(), ProviderKind::Actions | ProviderKind::Artifact);
    ensure!(token.is_some() || !needs_token, "job logs, artifacts and --post need a token; set GH_TOKEN");
    GitHub::new(addresses, repository, token.as_ref(), arguments.options.timing())
}

fn out_of_reach(error: &Error, format: Format) -> Result<Exit> {
    let remedy = match error.kind {
        ErrorKind::Throttled(_) => "Set `GH_TOKEN`, which raises the rate limit, or try again later.",
        _ => "Check the connection, and try again.",
    };
    let report = Report::without_findings(
        Verdict::Inconclusive,
        format!("The pull request could not be read: {error}. {remedy}"),
    );
    print_report(&report, format, &RenderContext::default())?;
    Ok(Exit::Inconclusive)
}

fn unreadable(error: &Error, PullAddress { repository, number, .. }: &PullAddress) -> anyhow::Error {
    match error.kind {
        ErrorKind::NotFound => {
            anyhow!("there is no pull request {repository}#{number}; if it is private, set GH_TOKEN")
        }
        ErrorKind::Unauthorized => anyhow!("{error}; set GH_TOKEN to a valid token"),
        _ => anyhow!("cannot read the pull request: {error}"),
    }
}

fn secret(variable: &str) -> Option<SecretString> {
    let value = std::env::var(variable).ok()?;
    Some(value.trim()).filter(|value| !value.is_empty()).map(SecretString::from)
}

impl PullAddress {
    fn parse(text: &str) -> Result<Self> {
        let form = regex!(
            r"(?x)^(?<site>https?://[^/]+/)? (?<repository>[A-Za-z0-9_-]+/[A-Za-z0-9_.-]+)
              (?:\#|/pull/) (?<number>[0-9]+) (?:[/?\#].*)?$"
        );
        let found = form.captures(text).context("expected OWNER/REPO#N, or the address of a pull request")?;
        Ok(Self {
            site: found
                .name("site")
                .map(|site| net::web_address(&site.as_str().replace("//www.", "//")))
                .transpose()?,
            repository: group(&found, "repository").to_owned(),
            number: group(&found, "number").parse()?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pull_request_is_named_briefly_or_by_any_of_its_pages() {
        let brief = PullAddress::parse("acme/widgets.rs#12").unwrap();
        assert_eq!(brief, PullAddress { site: None, repository: "acme/widgets.rs".into(), number: 12 });
        let page = PullAddress::parse("https://www.github.com/acme/widgets.rs/pull/12/files#r3").unwrap();
        assert_eq!(page, PullAddress { site: "https://github.com".parse().ok(), ..brief });
        assert!(PullAddress::parse("https://github.com/acme/widgets/issues/12").is_err());
    }
}
