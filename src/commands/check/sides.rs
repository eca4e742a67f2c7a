//! Builds both sides with one command, or takes builds that were kept, and compares them.
//!
//! A kept base only ever confirms a clean pass. Where the comparison shows anything at all, the base is built again,
//! since something that no stamp covers may have changed: a server that answers, or a file outside the repository.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use super::built::{BuiltLog, Products};
use super::change::{ChangeCopies, ChangeEnds};
use super::comparison::{compare, is_clean_pass};
use super::doubts;
use super::plan::Plan;
use crate::analysis::model::config::Config;
use crate::analysis::model::finding::{FailOn, Report, Verdict};
use crate::analysis::parallel::both;
use crate::analysis::pipeline::{Evidence, Mode};
use crate::analysis::repo::snapshot::Snapshot;
use crate::analysis::text::{digest, quote};
use crate::analysis::tool::setup::CONFIG_PATH;
use crate::local::build::{self, BuildOutcome};
use crate::local::copy::{self, Installed};
use crate::local::dependents;
use crate::local::hosting;
use crate::local::stamp;
use crate::local::store::{Store, Stored};
use crate::local::workspace::Workspace;

/// Inventories and other things that a build fetches change in time.
const MAX_BASE_AGE: Duration = Duration::from_hours(24);
/// A build of the head is used again only by a `--fix` that comes straight after the check.
const MAX_HEAD_AGE: Duration = Duration::from_mins(15);
/// The base starts first by this much. A command that fails at once, or sets up a shared cache, has then done so.
const HEAD_START: Duration = Duration::from_secs(1);

/// What stays the same for all the builds of one run of the command.
pub(super) struct Session<'a> {
    pub(super) scope: &'a ChangeEnds,
    pub(super) store: Store,
    pub(super) fail_on: FailOn,
    /// The checkouts of other repositories that link into the docs.
    pub(super) dependents: &'a [PathBuf],
    pub(super) may_reuse_base: bool,
    pub(super) may_reuse_head: bool,
    /// The keys of the kept bases that are as good as fresh ones: this run built them, or continues the check that did.
    pub(super) current_bases: HashSet<String>,
}

pub(super) struct Judged {
    pub(super) report: Report,
    /// The builds ran at the same time and gave no verdict, and one of them alone might have got through.
    pub(super) may_have_collided: bool,
}

/// One plan's builds.
struct PlanBuilds<'a> {
    scope: &'a ChangeEnds,
    store: &'a Store,
    plan: &'a Plan,
    config: &'a Config,
    installed: Installed,
    base_key: String,
    head_key: String,
}

/// A side that is to be built.
struct SideToBuild<'a> {
    side: &'static str,
    name: String,
    key: &'a str,
    workspace: &'a Workspace,
}

type Finished = (Stored, BuildOutcome);

impl Session<'_> {
    /// `in_turn` lets the base's build end before the head's starts.
    pub(super) fn judge(
        &mut self,
        plan: &Plan,
        config: &Config,
        change: ChangeCopies,
        in_turn: bool,
    ) -> Result<Judged> {
        let sides = PlanBuilds::new(self.scope, &self.store, plan, config, &change)?;
        let ChangeCopies { head: head_copy, patch, sources, .. } = change;
        let added = plan.config.as_ref().and_then(|path| patch.by_new_path(path));
        let is_new_project = added.is_some_and(|file| file.old_path.is_none());
        let mode = if is_new_project { Mode::NoBaseline } else { Mode::BothBuilds };
        let (patch, fail_on) = (Some(patch), self.fail_on);
        let checkout_name = dependents::name_of(&self.scope.checkout.top);
        let mut evidence =
            Evidence { mode, patch, config: config.clone(), fail_on, checkout_name, ..Evidence::default() };
        hosting::add_to(&mut evidence, &self.scope.checkout, &self.scope.baseline, &sources)?;

        let may_reuse_base = self.may_reuse_base || self.current_bases.contains(&sides.base_key);
        let kept_base = may_reuse_base.then(|| self.store.find(&sides.base_key, MAX_BASE_AGE)).flatten();
        let kept_head = self.may_reuse_head.then(|| self.store.find(&sides.head_key, MAX_HEAD_AGE)).flatten();
        let is_base_current =
            kept_base.is_none() || kept_head.is_some() || self.current_bases.contains(&sides.base_key);
        for (kept, name) in [(&kept_base, self.scope.base_name()), (&kept_head, self.scope.head_name())] {
            if kept.is_some() {
                tracing::info!("reusing the build of {name}");
            }
        }

        let mut base_copy =
            (kept_base.is_none() && !is_new_project).then(|| Workspace::new(&self.scope.checkout)).transpose()?;
        let head_to_build = kept_head.is_none().then_some(&head_copy);
        let (fresh_base, fresh_head, overlapped) = sides.build(base_copy.as_ref(), head_to_build, in_turn)?;
        let head = fresh_head.or(kept_head).context("the head was not built")?;
        let (head, Products { log, site }) = sides.read("head", head, head_to_build)?;
        (evidence.head, evidence.head_site) = (vec![log], site);
        let mut base = sides.add_base(&mut evidence, fresh_base.or(kept_base), base_copy.as_ref())?;
        evidence.dependents = dependents::read(self.dependents, &evidence, &sources);
        let mut report = compare(&mut evidence, &sources, base.as_ref());

        let lacks_verdict_anyway = head.has_died && report.verdict == Verdict::Inconclusive;
        if is_base_current {
            self.current_bases.insert(sides.base_key.clone());
        } else if !is_clean_pass(&report) && !lacks_verdict_anyway {
            tracing::info!("building the base again, to be sure that the change alone makes the difference");
            base_copy = Some(Workspace::new(&self.scope.checkout)?);
            let (fresh_base, ..) = sides.build(base_copy.as_ref(), None, in_turn)?;
            base = sides.add_base(&mut evidence, fresh_base, base_copy.as_ref())?;
            evidence.dependents = dependents::read(self.dependents, &evidence, &sources);
            report = compare(&mut evidence, &sources, base.as_ref());
            self.current_bases.insert(sides.base_key.clone());
        }

        let builds: Vec<_> = [&head].into_iter().chain(&base).collect();
        let has_one_died = builds.iter().filter(|built| built.has_died).count() == 1;
        let may_have_collided = overlapped && has_one_died && report.verdict == Verdict::Inconclusive;
        add_notes(&mut report, plan, &builds, &evidence, &sources);
        if report.verdict != Verdict::Inconclusive {
            head.keep();
        }
        remove_both(head_copy, base_copy);
        Ok(Judged { report, may_have_collided })
    }
}

impl<'a> PlanBuilds<'a> {
    fn new(
        scope: &'a ChangeEnds,
        store: &'a Store,
        plan: &'a Plan,
        config: &'a Config,
        change: &ChangeCopies,
    ) -> Result<Self> {
        let installed = Installed::find(&scope.checkout, &plan.command.text())?;
        let (command, site) = (format!("{:?}", plan.command), plan.site.as_ref().map_or("", |site| &site.path));
        let setting = digest(&[&scope.baseline.commit, &command, site, &stamp::of_environment(), &installed.stamp()]);
        let (base_key, head_key) = (format!("base-{setting}"), format!("head-{}", digest(&[&setting, &change.digest])));
        Ok(Self { scope, store, plan, config, installed, base_key, head_key })
    }

    /// Builds the sides that have a workspace; the base's is still empty. The last result says whether they overlapped.
    fn build(
        &self,
        base: Option<&Workspace>,
        head: Option<&Workspace>,
        in_turn: bool,
    ) -> Result<(Option<Finished>, Option<Finished>, bool)> {
        let ChangeEnds { checkout, baseline, branch, .. } = self.scope;
        let prepare_base = |base| {
            copy::commit(checkout, &baseline.commit, branch.as_deref(), base)
                .and_then(|()| self.installed.copy_to(base))
        };
        let (base_ready, head_ready) =
            both(|| base.map(prepare_base).transpose(), || head.map(|head| self.installed.copy_to(head)).transpose());
        base_ready.context("cannot copy the base to the temporary folder")?;
        head_ready.context("cannot copy the installed packages to the temporary folder")?;

        let base = base.map(|workspace| SideToBuild {
            side: "base",
            name: self.scope.base_name(),
            key: &self.base_key,
            workspace,
        });
        let head = head.map(|workspace| SideToBuild {
            side: "head",
            name: self.scope.head_name(),
            key: &self.head_key,
            workspace,
        });
        let (mut running, mut stored, mut overlapped) = (Vec::new(), Vec::new(), false);
        for job in base.iter().chain(&head) {
            build::wait(&mut running, if in_turn { Duration::MAX } else { HEAD_START })?;
            overlapped = !running.iter().all(build::Running::has_ended);
            tracing::info!("building {}: {}", job.name, self.plan.command.text());
            let place = self.store.add(job.key).context("cannot make a folder for the build's log")?;
            running.push(self.plan.command.start(job.side, job.workspace, &place.log())?);
            stored.push(place);
        }
        let waited = build::wait(&mut running, Duration::MAX);
        base.iter().chain(&head).for_each(|job| build::restore_editable_installs(job.workspace, &checkout.top));
        waited?;

        let mut ended = running.iter().zip(stored);
        let mut finish = |job: Option<SideToBuild>| -> Result<Option<Finished>> {
            let Some((job, (run, place))) = job.and_then(|job| Some((job, ended.next()?))) else { return Ok(None) };
            let outcome = BuildOutcome::of(run.status(), job.workspace, &self.installed, &place.log())?;
            Ok(Some((place, outcome)))
        };
        Ok((finish(base)?, finish(head)?, overlapped))
    }

    fn read(&self, side: &'static str, finished: Finished, copy: Option<&Workspace>) -> Result<(BuiltLog, Products)> {
        BuiltLog::read(side, finished, copy.map(Workspace::top), self.plan, self.config)
    }

    /// `copy` is where the base has just been built, unless its build is a kept one.
    fn add_base(
        &self,
        evidence: &mut Evidence,
        base: Option<Finished>,
        copy: Option<&Workspace>,
    ) -> Result<Option<BuiltLog>> {
        let Some(base) = base else { return Ok(None) };
        let (built, Products { log, site }) = self.read("base", base, copy)?;
        (evidence.base, evidence.base_site) = (vec![log], site);
        built.keep();
        Ok(Some(built))
    }
}

fn add_notes(report: &mut Report, plan: &Plan, builds: &[&BuiltLog], evidence: &Evidence, sources: &Snapshot) {
    let is_build_at_fault = report.verdict == Verdict::Inconclusive;
    doubts::add_missing_site(report, plan, builds);
    if let Some(patch) = evidence.patch.as_ref().filter(|patch| !patch.files().is_empty())
        && let Some(reason) = builds.iter().rev().find_map(|built| doubts::foreign_files(built, patch, sources))
    {
        doubts::cast(report, reason);
    }
    if report.verdict == Verdict::Inconclusive {
        report.notes.extend(builds.iter().map(|built| built.describe()));
    }
    if is_build_at_fault && plan.config.is_some() && builds.iter().all(|built| built.has_died) {
        let command = quote(&plan.command.text());
        report.notes.push(format!(
            "If {command} is not how the docs are built, give the command after `--`, or as `build` in {CONFIG_PATH}."
        ));
    }
}

/// A copy of `node_modules` takes seconds to remove.
fn remove_both(head: Workspace, base: Option<Workspace>) {
    std::thread::scope(|scope| {
        // Where no thread can be had, the base is dropped here with the closure.
        let _ = std::thread::Builder::new().spawn_scoped(scope, move || drop(base));
        drop(head);
    });
}
