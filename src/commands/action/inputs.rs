//! The action's inputs, from `INPUT_*`. One that is empty or absent takes its default.

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;
use secrecy::SecretString;

use crate::analysis::text::paths;
use crate::analysis::text::quote;
use crate::ci::{self, Options, SiteOptions};
use crate::net;
use crate::pull_request::{CheckGate, ConfigFile};

pub(super) struct Inputs {
    pub(super) token: Option<SecretString>,
    pub(super) options: Options,
    pub(super) config: ConfigFile,
    pub(super) gate: CheckGate,
    pub(super) review: bool,
    pub(super) name: String,
}

/// The name must fit in a commit status, and in the name of the report file.
const MAX_NAME_BYTES: usize = 200;

impl Inputs {
    pub(super) fn read() -> Result<Self> {
        let options = Options {
            source: parsed("source", "auto", choice)?,
            readthedocs_project: text("readthedocs-project"),
            readthedocs_url: optional("readthedocs-url", net::web_address)?,
            readthedocs_token: text("readthedocs-token").map(SecretString::from),
            workflow: text("workflow"),
            job: text("job"),
            artifact: text("artifact"),
            head_log: optional("head-log", str::parse)?,
            base_log: optional("base-log", str::parse)?,
            wait: parsed("wait", Options::WAIT, ci::duration)?,
            poll_interval: parsed("poll-interval", Options::POLL_INTERVAL, ci::interval)?,
            site: SiteOptions {
                site_artifact: text("site-artifact"),
                head_site: text("head-site").map(Into::into),
                base_site: text("base-site").map(Into::into),
                site_url: optional("site-url", str::parse)?,
            },
        };
        options.validate()?;
        let usual = CheckGate::default();
        Ok(Self {
            token: text("github-token").map(SecretString::from),
            options,
            config: ConfigFile::OnBase(parsed("config", ConfigFile::USUAL, repository_path)?),
            gate: CheckGate {
                fail_on: optional("fail-on", choice)?.unwrap_or(usual.fail_on),
                on_inconclusive: optional("on-inconclusive", choice)?.unwrap_or(usual.on_inconclusive),
                on_skipped: optional("on-skipped", choice)?.unwrap_or(usual.on_skipped),
            },
            review: parsed("review", "true", boolean)?,
            name: parsed("name", env!("CARGO_PKG_NAME"), name)?,
        })
    }
}

/// A variable of the runner's, unless it is empty.
pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn text(input: &str) -> Option<String> {
    variable(&format!("INPUT_{}", input.to_uppercase()))
}

fn optional<T>(input: &str, parse: fn(&str) -> Result<T>) -> Result<Option<T>> {
    text(input).map(|value| parse(&value).with_context(|| format!("cannot use the input `{input}`"))).transpose()
}

fn parsed<T>(input: &str, default: &str, parse: fn(&str) -> Result<T>) -> Result<T> {
    optional(input, parse)?.map_or_else(|| parse(default), Ok)
}

fn choice<T: ValueEnum>(value: &str) -> Result<T> {
    T::from_str(value, true).map_err(|_| {
        let choices = T::value_variants().iter().filter_map(T::to_possible_value);
        let names: Vec<_> = choices.map(|choice| choice.get_name().to_owned()).collect();
        anyhow!("{} is not one of {}", quote(value), names.join(", "))
    })
}

fn boolean(value: &str) -> Result<bool> {
    value.to_lowercase().parse().map_err(|_| anyhow!("{} is neither true nor false", quote(value)))
}

fn repository_path(value: &str) -> Result<String> {
    let path = paths::normalise(value);
    let is_inside = !path.is_empty() && !paths::is_absolute(&path) && !path.starts_with("..");
    ensure!(is_inside, "{} is not a path from the top of the repository", quote(value));
    Ok(path)
}

fn name(value: &str) -> Result<String> {
    ensure!(
        value.len() <= MAX_NAME_BYTES && !value.contains(char::is_control),
        "expected one line of at most {MAX_NAME_BYTES} bytes"
    );
    Ok(value.to_owned())
}
