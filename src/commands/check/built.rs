//! One side's build, as it was just run or as it was kept.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::plan::{Plan, SiteNeed};
use crate::analysis::build::Build;
use crate::analysis::model::config::Config;
use crate::analysis::site::Site;
use crate::analysis::text::quote;
use crate::local::build::{BuildOutcome, how_it_ended, last_lines};
use crate::local::store::Stored;
use crate::local::{files, site};

/// Enough to show why a build died: Hugo and mdBook follow the reason with a line or two of their own.
const LINES_SHOWN: usize = 6;
/// The status with which a shell reports a program that it cannot find.
const NOT_FOUND: i32 = 127;
/// A shell reports a signal as this status plus the signal's number.
const SIGNALLED: i32 = 128;

pub(super) struct BuiltLog {
    /// "base" or "head".
    pub(super) side: &'static str,
    pub(super) outcome: BuildOutcome,
    /// It failed before it got through its checks. A strict build fails too, but only after them.
    pub(super) has_died: bool,
    pub(super) has_site: bool,
    stored: Stored,
    /// `None` for a build that was kept by an earlier check.
    fresh: Option<Fresh>,
}

struct Fresh {
    site: Option<PathBuf>,
    is_worth_keeping: bool,
}

/// What the analysis takes from a build.
pub(super) struct Products {
    pub(super) log: Build,
    pub(super) site: Option<Site>,
}

impl BuiltLog {
    /// `copy` is the top of the copy in which the build has just run. It is `None` for a build that was kept.
    pub(super) fn read(
        side: &'static str,
        (stored, outcome): (Stored, BuildOutcome),
        copy: Option<&Path>,
        plan: &Plan,
        config: &Config,
    ) -> Result<(Self, Products)> {
        let mut log = files::build(&stored.log(), config)?;
        (log.failed, log.has_exit_status) = (outcome.status != Some(0), true);
        log.checkout = Some(outcome.folder.clone());
        // The command may override the tool's settings, and a plain log does not show the command.
        for run in &mut log.runs {
            run.command.text.get_or_insert_with(|| plan.command.words.join(" ").into());
        }
        let got_through = log.got_through(|_| true);
        let has_died = log.failed && !got_through;
        if has_died {
            last_lines(&stored.log(), LINES_SHOWN).iter().for_each(|line| tracing::info!("{side} | {line}"));
        }

        let mut folder = None;
        if let Some(wanted) = &plan.site {
            folder = Some(copy.map_or_else(|| stored.site(), |top| top.join(&wanted.path))).filter(|it| it.is_dir());
            if folder.is_none() && wanted.need == SiteNeed::Named && !log.failed {
                bail!("the {side} build wrote no `{}`; name its output with --site", wanted.path);
            }
        }
        let site = folder.as_deref().map(site::read).transpose()?;

        // A build that died, perhaps for want of a package, is tried again next time.
        let was_killed = outcome.status.is_none_or(|status| status >= SIGNALLED);
        let is_complete_without_tool = !log.failed && !log.shows_docs_tool() && (site.is_some() || config.quiet_build);
        let may_have_stopped_at_a_reference = side == "head" && log.shows_docs_tool();
        let is_worth_keeping =
            !was_killed && (got_through || is_complete_without_tool || may_have_stopped_at_a_reference);
        let fresh = copy.map(|_| Fresh { site: folder, is_worth_keeping });
        Ok((Self { side, outcome, has_died, has_site: site.is_some(), stored, fresh }, Products { log, site }))
    }

    /// Keeps a fresh build for later checks, if it is sound. Failing to do so only costs time then.
    pub(super) fn keep(&self) {
        if let Some(Fresh { site, is_worth_keeping: true }) = &self.fresh
            && let Err(error) = self.stored.keep(&self.outcome, site.as_deref())
        {
            tracing::debug!("the {} build is not kept: {error:#}", self.side);
        }
    }

    /// A note for whoever has to find out what went wrong.
    pub(super) fn describe(&self) -> String {
        let (status, log) = (self.outcome.status, self.stored.log());
        let mut note = format!("The {} build {}", self.side, how_it_ended(status));
        if status != Some(0)
            && let Some(line) = last_lines(&log, 1).pop()
        {
            note += &format!(", after {}", quote(&line));
        }
        if status == Some(NOT_FOUND) {
            note += ". Install that program, or activate the environment that has it";
        }
        format!("{note}. Its log is {}.", quote(&log.to_string_lossy()))
    }
}
