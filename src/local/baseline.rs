//! Finds the commit that a change starts from.

use anyhow::{Context, Result, bail};

use super::git::Checkout;

pub(crate) struct LocalBaseline {
    /// The branch that the change is for, as in `origin/main`.
    pub(crate) against: String,
    /// The newest commit of that branch.
    pub(super) tip: String,
    /// The merge base with that branch.
    pub(crate) commit: String,
}

impl LocalBaseline {
    /// For the commit that is `judged`, or else the working tree.
    pub(crate) fn find(checkout: &Checkout, against: Option<&str>, judged: Option<&str>) -> Result<Self> {
        let head = || checkout.commit("HEAD").context("this branch has no commit yet; commit the docs first");
        let tips = match judged {
            Some(commit) => vec![commit.to_owned()],
            // During a merge, the working tree holds the work of both parents.
            None => [head()?].into_iter().chain(checkout.commit("MERGE_HEAD")).collect(),
        };
        let with = |against: &str| Self::with(checkout, against, &tips);
        if let Some(against) = against {
            return with(against);
        }
        match (default_branch(checkout, "upstream/"), default_branch(checkout, "origin/")) {
            (Some(upstream), Some(origin)) => match (with(&upstream), with(&origin)) {
                (Ok(upstream), Ok(origin)) => Self::nearer(checkout, upstream, origin, &tips),
                (upstream, origin) => upstream.or(origin),
            },
            (upstream, origin) => with(
                &(upstream.or(origin).or_else(|| default_branch(checkout, "")))
                    .context("found no default branch here; fetch the change's base, and name it with --against")?,
            ),
        }
    }

    fn with(checkout: &Checkout, against: &str, tips: &[String]) -> Result<Self> {
        let branch = checkout.commit(against);
        let branch =
            branch.with_context(|| format!("there is no commit `{against}` here; fetch it, or change --against"))?;
        let question: Vec<_> = ["merge-base", &branch].into_iter().chain(tips.iter().map(String::as_str)).collect();
        match checkout.line(&question) {
            Ok(commit) => Ok(Self { against: against.to_owned(), tip: branch, commit }),
            Err(_) if checkout.line(&["rev-parse", "--is-shallow-repository"])? == "true" => {
                bail!("this shallow clone lacks the merge base with `{against}`; run `git fetch --unshallow`")
            }
            Err(_) => bail!("this branch shares no history with `{against}`; name its base with --against"),
        }
    }

    /// In a fork, either remote may be behind the other. The older merge base would count others' commits as the change's.
    fn nearer(checkout: &Checkout, upstream: Self, origin: Self, tips: &[String]) -> Result<Self> {
        let is_ancestor = |old: &str, new: &str| checkout.line(&["merge-base", "--is-ancestor", old, new]).is_ok();
        if is_ancestor(&origin.commit, &upstream.commit) {
            return Ok(upstream);
        }
        // The commits that only `origin` has may also be the change itself, made on the fork's default branch.
        let is_on_default_branch = checkout.branch().is_some_and(|branch| origin.against == format!("origin/{branch}"));
        let is_checked_out = checkout.commit("HEAD").as_ref() == tips.first();
        if is_on_default_branch && is_checked_out || !is_ancestor(&upstream.commit, &origin.commit) {
            let (origin, upstream) = (origin.against, upstream.against);
            bail!(
                "`{origin}` has commits that `{upstream}` lacks, so the start of the change is not clear; \
                 run `git fetch upstream`, or name one of the two with --against"
            );
        }
        Ok(origin)
    }
}

/// `prefix` is that of a remote's branches, or empty for the local ones.
pub(super) fn default_branch(checkout: &Checkout, prefix: &str) -> Option<String> {
    let names: &[_] = if prefix.is_empty() { &["main", "master"] } else { &["HEAD", "main", "master"] };
    names
        .iter()
        .find_map(|name| checkout.line(&["rev-parse", "--verify", "--abbrev-ref", &format!("{prefix}{name}")]).ok())
}
