//! Fetches the head's sources, where they may change the report. A runner's workspace holds some other commit.
//!
//! The sources come as one archive. GitHub leaves out of it what `.gitattributes` marks `export-ignore`, and the
//! archive may be too large to download. The files that it does not supply are fetched one by one, as far as they are
//! needed.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use futures_util::{StreamExt, TryStreamExt, stream};

use super::{base_branch, dependents};
use crate::analysis::coverage::prose::is_page;
use crate::analysis::model::address::SiteUrl;
use crate::analysis::model::finding::{Report, Verdict};
use crate::analysis::pipeline::{self, Compared, Evidence, Mode, needs};
use crate::analysis::repo::snapshot::Snapshot;
use crate::analysis::site::Site;
use crate::analysis::text::{count, paths, quote, regex};
use crate::ci::{self, BuildQuery, Stop, StopResult};
use crate::github::GitHub;

/// Each file that a verdict needs costs a request, and a workflow's token has 1,000 requests an hour.
const MAX_NEEDED_FILES: usize = 300;
/// The files around the needed ones may hold the tool's configuration, or the target that the author meant.
const MAX_NEARBY_FILES: usize = 40;
const DOWNLOADS_AT_ONCE: usize = 4;

/// The files of one commit, as far as they have been fetched.
struct RemoteSources<'a> {
    github: &'a GitHub,
    commit: &'a str,
    snapshot: Snapshot,
    /// The text files that the snapshot knows by name only, since they have not been fetched.
    unfetched: BTreeSet<String>,
    /// The files without which the report cannot pass.
    needed: BTreeSet<String>,
    /// How many more needed files may be fetched.
    needed_left: usize,
    /// How many more nearby files may be fetched.
    nearby_left: usize,
    /// Why there is no archive.
    archive_problem: Option<String>,
}

/// Compares the builds. A pass that the sources might have overturned does not stand without them.
pub(super) async fn compare(
    query: &BuildQuery<'_>,
    evidence: &mut Evidence,
    preview: Option<&SiteUrl>,
) -> StopResult<Report> {
    let Compared { mut report, needs_sources } = pipeline::compare(evidence, None);
    if !needs_sources {
        return Ok(report);
    }
    tracing::info!("reading the sources of the pull request");
    let problem = match compare_with_sources(query, evidence, preview).await {
        Ok(report) => return Ok(report),
        Err(error) => described(&error),
    };
    if report.verdict == Verdict::Pass || evidence.mode == Mode::NoBuild {
        return Err(Stop::Inconclusive(format!(
            "The sources are needed to tell whether this change breaks anything, and could not be read: {problem}. \
             Run the check again."
        )));
    }
    report.notes.push(format!(
        "The sources could not be read, so line numbers may be wrong and fixes may be missing: {problem}."
    ));
    Ok(report)
}

async fn compare_with_sources(
    query: &BuildQuery<'_>,
    evidence: &mut Evidence,
    preview: Option<&SiteUrl>,
) -> anyhow::Result<Report> {
    let mut sources = RemoteSources::fetch(query.github, query.head).await?;
    sources.fetch_for_change(evidence).await?;
    evidence.hosting.repository = Some(base_branch::urls(query, &sources.snapshot).await?);
    let questions = pipeline::questions(evidence, &sources.snapshot);
    evidence.hosting.base_tip = Some(base_branch::ask_tip(query, &sources.snapshot, questions.for_base_tip).await?);
    let answers = match preview {
        Some(site) => {
            let with_new_roles = |listed: &Site| pipeline::pages_with_new_roles(evidence, &sources.snapshot, listed);
            let choose_pages = pipeline::wants_inventory(evidence, &sources.snapshot).then_some(with_new_roles);
            ci::preview::ask(&query.github.net, site, &questions.for_preview, choose_pages).await
        }
        None => Default::default(),
    };
    evidence.hosting.preview = answers.addresses;
    evidence.head_preview = answers.excerpt;
    evidence.dependents = dependents::read(query.github, query.base.repo.as_ref(), evidence, &sources.snapshot).await;
    let mut report = pipeline::compare(evidence, Some(&sources.snapshot)).report;

    let unfetched_before = sources.unfetched.len();
    sources.fetch_for_findings(&report).await?;
    if sources.unfetched.len() < unfetched_before {
        report = pipeline::compare(evidence, Some(&sources.snapshot)).report;
    }
    report.notes.extend(answers.notes);
    sources.account_for_unread(&mut report);
    Ok(report)
}

/// The sources for a branch's summary. A file that the archive leaves out is known by its name, so links to it work.
pub(super) async fn of_branch(github: &GitHub, commit: &str) -> anyhow::Result<Snapshot> {
    let sources = RemoteSources::fetch(github, commit).await?;
    match sources.archive_problem {
        Some(problem) => Err(anyhow::Error::msg(problem)),
        None => Ok(sources.snapshot),
    }
}

impl<'a> RemoteSources<'a> {
    async fn fetch(github: &'a GitHub, commit: &'a str) -> anyhow::Result<Self> {
        let names = github.tree(commit).await?;
        let (mut snapshot, archive_problem) = match github.snapshot(commit).await {
            Ok(snapshot) => (snapshot, None),
            Err(error) => {
                tracing::info!("{error:#}; fetching the files that are needed one by one");
                (Snapshot::default(), Some(described(&error)))
            }
        };
        let archived: HashSet<_> = snapshot.paths().collect();
        let mut unfetched: BTreeSet<_> = names.into_keys().filter(|path| !archived.contains(path.as_str())).collect();
        for path in &unfetched {
            snapshot.add_name(path.clone());
        }
        unfetched.retain(|path| may_be_text(path));
        let (needed, needed_left, nearby_left) = (BTreeSet::new(), MAX_NEEDED_FILES, MAX_NEARBY_FILES);
        Ok(Self { github, commit, snapshot, unfetched, needed, needed_left, nearby_left, archive_problem })
    }

    /// Fetches the changed files, the pages that their new links name, and the files that may link to what is removed.
    async fn fetch_for_change(&mut self, evidence: &Evidence) -> anyhow::Result<()> {
        if self.unfetched.is_empty() {
            return Ok(());
        }
        let changed = needs::changed_files(evidence);
        self.fetch_needed(&changed).await?;
        self.fetch_needed(&needs::linked_pages(evidence, &self.snapshot)).await?;
        // Pages hold most links. A group that is too large cannot pass anyway, so no requests are spent on it.
        let (pages, other_files): (Vec<_>, Vec<_>) =
            needs::linking_files(evidence, &self.snapshot).into_iter().partition(|path| is_page(path));
        for group in [pages, other_files] {
            if group.iter().filter(|path| self.unfetched.contains(*path)).count() <= self.needed_left {
                self.fetch_needed(&group).await?;
            }
            self.needed.extend(group);
        }
        self.fetch_nearby(&changed).await
    }

    /// Fetches the files that the logs name, which give each finding its true line.
    async fn fetch_for_findings(&mut self, report: &Report) -> anyhow::Result<()> {
        let in_head = report.new.iter().chain(&report.uncertain).map(|finding| finding.own_path());
        let in_base = report.fixed.iter().map(|finding| finding.own_path());
        let reported: Vec<_> = in_head.chain(in_base).flatten().map(String::from).collect();
        self.fetch_needed(&reported).await?;
        self.fetch_nearby(&reported).await
    }

    async fn fetch_needed(&mut self, paths: &[String]) -> anyhow::Result<()> {
        self.needed.extend(paths.iter().cloned());
        self.needed_left -= self.fetch_files(paths, self.needed_left).await?;
        Ok(())
    }

    async fn fetch_nearby(&mut self, paths: &[String]) -> anyhow::Result<()> {
        self.nearby_left -= self.fetch_files(&self.nearby(paths), self.nearby_left).await?;
        Ok(())
    }

    /// Fetches those of `paths` that are still unfetched, up to `limit`. Returns how many it fetched.
    async fn fetch_files(&mut self, paths: &[String], limit: usize) -> anyhow::Result<usize> {
        let wanted: Vec<_> = paths.iter().filter_map(|path| self.unfetched.take(path)).take(limit).collect();
        let files = stream::iter(&wanted).map(|path| self.github.file(path, self.commit)).buffered(DOWNLOADS_AT_ONCE);
        for (path, bytes) in wanted.iter().zip(files.try_collect::<Vec<_>>().await?) {
            let bytes = bytes.ok_or_else(|| anyhow::anyhow!("GitHub lists {path}, but does not serve it"))?;
            self.snapshot.add(path.clone(), bytes.len() as u64, bytes.as_slice())?;
        }
        Ok(wanted.len())
    }

    /// The unfetched files in the folders of `files` and in the folders above. Those named like settings come first.
    fn nearby(&self, files: &[String]) -> Vec<String> {
        let folders: HashSet<_> = files.iter().flat_map(|path| Path::new(path).ancestors().skip(1)).collect();
        let is_settings = |path: &str| regex!(r"(?i)conf[^/]*$|\.(?:toml|ya?ml|json)$").is_match(path);
        let is_near = |path: &&String| {
            // Some tools keep their settings in a folder of its own, beside the pages.
            let levels = if paths::file_name(path).starts_with("config.") { 2 } else { 1 };
            Path::new(path).ancestors().skip(1).take(levels).any(|folder| folders.contains(folder))
        };
        let mut nearby: Vec<_> = self.unfetched.iter().filter(is_near).cloned().collect();
        nearby.sort_by_key(|path| (!is_settings(path), path.matches('/').count()));
        nearby
    }

    /// Takes back a pass that rests on files which were not read, and says in any report what was left out.
    fn account_for_unread(&self, report: &mut Report) {
        // After a cached build, any page that was not read may still use what the change removed.
        let may_need_any = report.partial && self.archive_problem.is_some();
        let mut unread = self.unfetched.iter().filter(|path| may_need_any || self.needed.contains(*path));
        let Some(first) = unread.next() else { return };
        let (cause, remedy) = match &self.archive_problem {
            Some(problem) => (
                format!("The repository's archive could not be read: {problem}"),
                "Run the check again if that fault was temporary. Otherwise run `xref-guard check` or \
                 `xref-guard diff` in a checkout, which reads every file.",
            ),
            None => (
                "GitHub's archive of the repository leaves out what `.gitattributes` marks `export-ignore`".to_owned(),
                "Take the mark off those files, or run `xref-guard check` or `xref-guard diff` in a checkout.",
            ),
        };
        let note = format!(
            "{} that this change may affect could not be checked, such as {}. {cause}. More files are needed than \
             can be fetched one by one. {remedy}",
            count(1 + unread.count(), "file"),
            quote(first)
        );
        if report.verdict == Verdict::Pass {
            report.verdict = Verdict::Inconclusive;
            report.notes.insert(0, note);
        } else {
            report.partial = true;
            report.notes.push(note);
        }
    }
}

/// The error as it can stand in a note. An error of the network has its quotations marked already.
fn described(error: &anyhow::Error) -> String {
    if error.is::<crate::net::Error>() { error.to_string() } else { quote(&format!("{error:#}")) }
}

/// Saves the requests for pictures, fonts and data.
fn may_be_text(path: &str) -> bool {
    !regex!(r"(?i)\.(?:png|jpe?g|gif|webp|svg|ico|pdf|woff2?|ttf|mp4|zip|gz|jar|csv|lock)$").is_match(path)
}
