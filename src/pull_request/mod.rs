//! From a pull request to its report and exit status: the part that `action` and `pr` share.

mod base_branch;
mod config;
mod dependents;
mod gate;
pub(crate) mod publish;
mod push;
mod sources;

pub(crate) use self::config::ConfigFile;
pub(crate) use self::gate::{CheckGate, Decision, Policy};
use crate::analysis::links::Hosting;
use crate::analysis::model::exit::Exit;
use crate::analysis::model::finding::{Report, Verdict};
use crate::analysis::pipeline::{Evidence, Mode};
use crate::analysis::repo::patch::Patch;
use crate::analysis::report::RenderContext;
use crate::ci::{self, BuildQuery, GatheredBuilds, Notes, Options, Runner, Stop, Waiter, short};
use crate::github::{GitHub, Pull};
use crate::pull_request::publish::Publication;

/// A pull request at one commit.
#[derive(Debug)]
pub(crate) struct PullHead {
    pub(crate) number: u64,
    /// The commit that gets the check.
    pub(crate) commit: String,
    /// In the merge queue, the commit that `commit` stands on.
    pub(crate) queue_base: Option<String>,
}

pub(crate) struct Evaluator<'a> {
    pub(crate) github: &'a GitHub,
    pub(crate) options: &'a Options,
    pub(crate) runner: &'a Runner,
    pub(crate) config: &'a ConfigFile,
    pub(crate) gate: CheckGate,
    /// Whether a build that has not appeared yet is waited for.
    pub(crate) expects_builds: bool,
}

pub(crate) struct PullOutcome {
    pub(crate) number: u64,
    pub(crate) report: Report,
    pub(crate) context: RenderContext,
    pub(crate) patch: Option<Patch>,
    /// The docs build was skipped on every commit of the pull request.
    was_never_built: bool,
    pub(crate) exit: Exit,
    /// Why the exit status is that of an error.
    pub(crate) error: Option<anyhow::Error>,
}

/// What is known of the pull request even if checking it fails later.
#[derive(Default)]
struct PullFacts {
    /// `None` for the default branch.
    base_branch: Option<String>,
    merge_base: Option<String>,
    patch: Option<Patch>,
    waiver_label: Option<String>,
    was_never_built: bool,
}

impl Evaluator<'_> {
    /// Never fails: whatever goes wrong becomes a report, so that the check does not stay silent.
    pub(crate) async fn evaluate(&self, pull_head: &PullHead) -> PullOutcome {
        let (notes, mut facts) = (Notes::default(), PullFacts::default());
        let (mut report, error) = match self.report(pull_head, &notes, &mut facts).await {
            Ok(report) => (report, None),
            Err(stop) => {
                let report = Report::without_findings(Verdict::Inconclusive, stop.note());
                (report, if let Stop::Error(error) = stop { Some(error) } else { None })
            }
        };
        report.fail_on = self.gate.fail_on;
        notes.move_to(&mut report);
        let decision = match error {
            Some(_) => Decision { exit: Exit::Error, remark: None },
            None => self.decide(&report, pull_head, facts.waiver_label.as_deref()).await,
        };
        let can_be_waived = matches!(decision.exit, Exit::Fail | Exit::Inconclusive);
        let context = RenderContext {
            repository_url: Some(self.github.repository_url.clone()),
            head: pull_head.commit.clone(),
            merge_base: facts.merge_base,
            run_url: self.runner.own_run.map(|id| self.github.run_url(id)),
            base_branch: facts.base_branch,
            waiver_label: if can_be_waived { facts.waiver_label } else { None },
            remark: decision.remark,
            ..RenderContext::default()
        };
        PullOutcome {
            number: pull_head.number,
            report,
            context,
            patch: facts.patch,
            was_never_built: facts.was_never_built,
            exit: decision.exit,
            error,
        }
    }

    async fn report(&self, pull_head: &PullHead, notes: &Notes, facts: &mut PullFacts) -> ci::StopResult<Report> {
        let Self { github, options, runner, .. } = *self;
        if pull_head.queue_base.is_some() && options.head_is_on_readthedocs() {
            let note = "Read the Docs does not build the merge queue's commits. \
                        The pull request was checked to enter the queue.";
            return Ok(Report { partial: true, ..Report::without_findings(Verdict::Pass, note) });
        }
        tracing::info!("checking commit {} of {}#{}", short(&pull_head.commit), github.repository, pull_head.number);
        let pull = &github.pull(pull_head.number).await?;
        facts.base_branch = (!pull.base.is_default()).then(|| pull.base.name.clone());
        let head = pull_head.commit.as_str();
        let (comparison, base_config) = tokio::join!(
            github.compare(base_revision(pull_head, pull), head),
            self.config.fetch(github, &pull.base.name)
        );
        let comparison = &comparison?;
        facts.merge_base = Some(comparison.merge_base_commit.sha.clone());
        let patch = &*facts.patch.insert(github.whole_patch(comparison, pull, head).await?);
        let mut config = self.config.choose(base_config?, github, head, patch, notes).await?;
        config.site_url = options.site.site_url.clone().or(config.site_url);
        facts.waiver_label.clone_from(&config.waiver_label);

        let waiter = &Waiter::new(options.timing(), self.expects_builds);
        let query = BuildQuery {
            github,
            options,
            runner,
            config: &config,
            pull: Some(pull),
            base: &pull.base,
            head,
            comparison,
            patch,
            waiter,
            notes,
        };
        let builds = match ci::gather(&query).await {
            Err(Stop::SkippedUnchecked(note)) => return self.fail_by_links_or_stop(&query, note).await,
            builds => builds?,
        };
        let (mode, dropped_commit) = (builds.mode, builds.dropped_commit.clone());
        let report = self.compare(&query, builds).await?;
        if mode == Mode::SkippedBuild {
            facts.was_never_built = true;
            return Ok(self.after_skipped_build(report));
        }
        match dropped_commit {
            None => Ok(report),
            Some(_) if report.verdict == Verdict::Pass => Ok(Report { partial: true, ..report }),
            // The force-push may have fixed what that build shows, or not.
            Some(commit) => {
                let note = format!(
                    "The last docs build of this pull request did not pass, and a force-push has dropped its commit \
                     {}. Push a commit whose docs build is not skipped.",
                    short(&commit)
                );
                self.fail_by_links_or_stop(&query, note).await
            }
        }
    }

    async fn compare(&self, query: &BuildQuery<'_>, builds: GatheredBuilds) -> ci::StopResult<Report> {
        let repository = Some(base_branch::possible_urls(query));
        let mut evidence = Evidence {
            head_preview: None,
            mode: builds.mode,
            base: builds.base,
            head: builds.head,
            base_site: builds.base_site,
            head_site: builds.head_site,
            patch: Some(query.patch.clone()),
            to_test_merge: builds.to_test_merge,
            base_is_stand_in: builds.base_is_stand_in,
            baseline_remedy: builds.baseline_remedy,
            hosting: Hosting { repository, site_url: builds.hosted.base, ..Hosting::default() },
            checkout_name: None,
            dependents: Vec::new(),
            config: query.config.clone(),
            fail_on: self.gate.fail_on,
        };
        sources::compare(query, &mut evidence, builds.hosted.preview.as_ref()).await
    }

    /// For a skipped build that cannot pass, for the reason in `note`. A link that needs no build can still fail it.
    async fn fail_by_links_or_stop(&self, query: &BuildQuery<'_>, note: String) -> ci::StopResult<Report> {
        match self.compare(query, GatheredBuilds { mode: Mode::SkippedBuild, ..GatheredBuilds::default() }).await {
            Ok(mut report) if report.verdict == Verdict::Fail => {
                report.notes.insert(0, note);
                Ok(Report { partial: true, ..report })
            }
            _ => Err(Stop::Inconclusive(note)),
        }
    }

    /// Applies `on-skipped` to the report on the links that need no build.
    fn after_skipped_build(&self, mut report: Report) -> Report {
        let mut note = "The docs build was skipped on purpose, on every commit of this pull request, so the \
                        references that need a build were not checked."
            .to_owned();
        if self.gate.on_skipped == Policy::Fail {
            note += " With `on-skipped: fail`, that fails the check.";
            report.verdict = Verdict::Fail;
        }
        report.notes.push(note);
        Report { partial: true, ..report }
    }

    /// The labels are read last, since one may have been added or removed during the wait.
    async fn decide(&self, report: &Report, pull_head: &PullHead, waiver_label: Option<&str>) -> Decision {
        let decision = self.gate.decide(report);
        let Some(label) = waiver_label else { return decision };
        if decision.exit == Exit::Pass {
            return decision;
        }
        match self.github.pull(pull_head.number).await {
            Ok(pull) if pull.has_label(label) => Decision::waived(label),
            Ok(_) => decision,
            Err(error) => {
                tracing::warn!("cannot look for the waiver label: {error}");
                decision
            }
        }
    }
}

impl PullHead {
    pub(crate) fn of(pull: &Pull) -> Self {
        Self { number: pull.number, commit: pull.head.sha.clone(), queue_base: None }
    }
}

impl PullOutcome {
    pub(crate) fn publication<'a>(&'a self, name: &'a str) -> Publication<'a> {
        Publication {
            name,
            number: self.number,
            report: &self.report,
            context: &self.context,
            passes: self.exit == Exit::Pass,
            was_never_built: self.was_never_built,
        }
    }
}

/// The revision to compare the head with. An open pull request uses its base branch, since its `base.sha` can be stale.
/// A merged one uses `base.sha`, since the branch holds the head already.
fn base_revision<'a>(pull_head: &'a PullHead, pull: &'a Pull) -> &'a str {
    pull_head.queue_base.as_ref().unwrap_or(if pull.is_open() { &pull.base.name } else { &pull.base.sha })
}
