//! Logs in an artifact: each file of a zip, or the one file of an artifact that is stored unzipped.

use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use super::job_list::{JobList, unfinished};
use super::workflow::Actions;
use crate::analysis::model::config::Config;
use crate::analysis::model::limits;
use crate::analysis::text::{paths, quote, regex};
use crate::ci::log::Log;
use crate::ci::provider::{BaseLogs, BuildGroup, BuildLookup, HeadBuilds, Unusable};
use crate::ci::query::listed;
use crate::ci::stop::{Stop, StopResult};
use crate::github::WorkflowJob;

const MAX_FILES: usize = 1000;

impl Actions<'_> {
    pub(super) async fn head_artifact(&self, list: &JobList<'_>, name: &str) -> StopResult<BuildLookup> {
        // Until a re-run has uploaded its own, the artifact is that of the attempt before.
        let is_awaited = |job: &&WorkflowJob| {
            if self.filter.is_some() { !job.is_over() } else { job.is_rerun() && job.is_running() }
        };
        if let Some(job) = self.uploaders(list).into_iter().find(is_awaited) {
            return Ok(BuildLookup::Pending(unfinished(job)));
        }
        let mut logs = match self.unpacked(list, name).await? {
            Ok(logs) => logs,
            Err(why @ (Unusable::Expired | Unusable::Damaged)) => {
                let fate = if why == Unusable::Expired { "has expired" } else { "could not be unpacked" };
                return Err(Stop::Inconclusive(format!(
                    "The artifact {} {fate}. Run the docs build again.",
                    quote(name)
                )));
            }
            Err(_) => {
                let remedy = "Check its name, and upload it with `if: always()`, so that a failed build has a log too.";
                return self.without_log(list, &format!("no artifact named {}", quote(name)), remedy);
            }
        };
        if let Some(checkout) = self.checkout(list).await? {
            for log in &mut logs {
                log.is_test_merge = checkout.is_test_merge;
                log.build.merged_into.clone_from(&checkout.build.merged_into);
                log.build.test_merge.clone_from(&checkout.build.test_merge);
            }
        }
        Ok(BuildLookup::Done(HeadBuilds { logs, ..HeadBuilds::default() }))
    }

    /// `None` while the artifact may still come.
    pub(super) async fn base_artifact(
        &self,
        list: &JobList<'_>,
        name: &str,
        group: &BuildGroup<'_>,
    ) -> StopResult<Option<BaseLogs>> {
        Ok(match self.unpacked(list, name).await? {
            Err(Unusable::NeverBuilt) if !list.is_settled => None,
            found => Some(found.and_then(|logs| group.accept_baseline(logs, self.query.config))),
        })
    }

    async fn unpacked(&self, list: &JobList<'_>, name: &str) -> StopResult<BaseLogs> {
        let (github, run) = (self.query.github, list.run);
        let Some(artifact) = github.artifact(run.id, name).await? else { return Ok(Err(Unusable::NeverBuilt)) };
        tracing::info!("reading the artifact {} of run {}", quote(name), run.id);
        let Some(bytes) = github.artifact_content(&artifact).await? else { return Ok(Err(Unusable::Expired)) };
        let mut logs = match read(name, &run.head_sha, &bytes, self.query.config) {
            Ok(logs) => self.without_other_files(name, logs),
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
                return Err(anyhow::Error::new(error)
                    .context(format!("cannot read the artifact {}", quote(name)))
                    .into());
            }
            Err(error) => {
                self.query.notes.add(format!(
                    "The artifact {} of run {} is damaged: {}.",
                    quote(name),
                    run.id,
                    quote(&error.to_string())
                ));
                return Ok(Err(Unusable::Damaged));
            }
        };
        if logs.is_empty() {
            return Err(Stop::Inconclusive(format!("The artifact {} is empty. Upload the log in it.", quote(name))));
        }
        let uploaders = self.uploaders(list);
        for log in &mut logs {
            log.build.failed |= uploaders.iter().any(|job| job.failed());
            log.is_test_merge = run.event == "pull_request";
            (log.url, log.run) = (Some(self.page_of(run)), Some(run.id));
        }
        Ok(Ok(logs))
    }

    /// Leaves out pages, pictures and the like, with a note. A file that is named as a log stays even if it cannot be
    /// read, as `doxygen.log.xz`, so that the comparison does not pass without it.
    fn without_other_files(&self, name: &str, files: Vec<Log>) -> Vec<Log> {
        let has_log = files.iter().any(|file| file.build.not_a_log.is_none());
        let is_named_as_log = |file: &Log| {
            let file_name = paths::file_name(&file.name);
            regex!(r"(?i)(?:^|[._-])(?:logs?|warnings|stderr)[._-]").is_match(&format!("{file_name}."))
                && !file_name.ends_with(".html")
        };
        let (mut logs, others): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| !has_log || file.build.not_a_log.is_none() || is_named_as_log(file));
        if !others.is_empty() {
            let others = listed(others.iter().map(|file| &file.name));
            self.query.notes.add(format!("These files in the artifact are not logs, and were not read: {others}."));
        }
        // A single log takes the artifact's name, so that it still pairs with the base's after its file is renamed.
        if let [only] = logs.as_mut_slice() {
            name.clone_into(&mut only.name);
        }
        logs
    }

    /// The jobs that may have uploaded an artifact. GitHub does not record which one did.
    pub(super) fn uploaders<'r>(&self, list: &'r JobList<'_>) -> Vec<&'r WorkflowJob> {
        let mut jobs = self.chosen(list);
        jobs.retain(|job| !job.was_skipped());
        if jobs.iter().any(|job| job.has_step_named("upload")) {
            jobs.retain(|job| job.has_step_named("upload"));
        }
        jobs
    }

    /// The log of the uploading job. Unlike the artifact, it shows which commit was checked out.
    async fn checkout(&self, list: &JobList<'_>) -> StopResult<Option<Log>> {
        if list.run.event != "pull_request" {
            return Ok(None);
        }
        match self.uploaders(list).into_iter().find(|job| job.is_over()) {
            Some(job) => self.log(list.run, job).await,
            None => Ok(None),
        }
    }
}

/// An error is of the kind `FileTooLarge` for a limit. Any other means that the artifact is damaged.
fn read(name: &str, commit: &str, bytes: &[u8], config: &Config) -> io::Result<Vec<Log>> {
    if !bytes.starts_with(b"PK") {
        return Ok(vec![Log::read(name, commit, bytes, config)?]);
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    if archive.len() > MAX_FILES {
        let problem = format!("it has more than {MAX_FILES} files; upload the log by itself");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, problem));
    }
    let (mut logs, mut total) = (Vec::new(), 0_u64);
    for index in 0..archive.len() {
        let file = archive.by_index(index)?;
        if !file.is_file() {
            continue;
        }
        let (path, size) = (String::from_utf8_lossy(file.name_raw()).into_owned(), file.size());
        total = total.saturating_add(size);
        limits::UNPACKED_ARTIFACT.check(total)?;
        // The archive may state too small a size, and that must not silently shorten the log.
        let mut content = file.take(size + 1);
        logs.push(Log::read(&format!("{name}/{path}"), commit, &mut content, config)?);
        if content.limit() == 0 {
            return Err(io::Error::other(format!("{path} is larger than the archive says")));
        }
    }
    Ok(logs)
}
