//! Pull requests, and how to find the one that a commit belongs to.

use serde::Deserialize;

use super::client::{GitHub, found};
use crate::net::{Result, encoded};

const MAX_PAGES_SEARCHED: usize = 3;

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Pull {
    pub(crate) number: u64,
    state: String,
    pub(crate) created_at: Option<String>,
    pub(crate) head: Branch,
    pub(crate) base: Branch,
    #[serde(default)]
    labels: Vec<Label>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Branch {
    #[serde(rename = "ref")]
    pub(crate) name: String,
    pub(crate) sha: String,
    /// `None` once a fork is deleted.
    pub(crate) repo: Option<RepositoryInfo>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct RepositoryInfo {
    id: u64,
    owner: Option<Account>,
    default_branch: Option<String>,
    private: Option<bool>,
    /// `public`, `private`, or `internal` for one that a whole enterprise can read.
    visibility: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
struct Account {
    login: String,
}

#[derive(Clone, Debug, Deserialize)]
struct Label {
    name: String,
}

impl Pull {
    pub(crate) fn is_open(&self) -> bool {
        self.state == "open"
    }

    pub(crate) fn is_headed_by(&self, commit: &str) -> bool {
        self.is_open() && self.head.sha == commit
    }

    /// GitHub takes no notice of case in a label's name.
    pub(crate) fn has_label(&self, name: &str) -> bool {
        self.labels.iter().any(|label| label.name.to_lowercase() == name.to_lowercase())
    }
}

impl Branch {
    pub(crate) fn is_default(&self) -> bool {
        self.repo.as_ref().is_some_and(|repo| repo.default_branch.as_ref() == Some(&self.name))
    }

    pub(crate) fn is_in(&self, repository: Option<&RepositoryInfo>) -> bool {
        self.repo.as_ref().map(|repo| repo.id) == repository.map(|repo| repo.id)
    }
}

impl RepositoryInfo {
    pub(crate) fn default_branch(&self) -> &str {
        self.default_branch.as_deref().unwrap_or("HEAD")
    }

    /// Whether this repository is at least as open as the other. What GitHub does not say counts against that.
    pub(crate) fn may_be_quoted_in(&self, other: Option<&Self>) -> bool {
        let is_internal = |repository: &Self| repository.visibility.as_deref() == Some("internal");
        let is_as_closed = |other: &Self| other.private == Some(true) && (is_internal(self) || !is_internal(other));
        self.private == Some(false) || other.is_some_and(is_as_closed)
    }
}

impl GitHub {
    pub(crate) async fn repository_info(&self) -> Result<RepositoryInfo> {
        self.get("").await
    }

    pub(crate) async fn pull(&self, number: u64) -> Result<Pull> {
        self.get(&format!("pulls/{number}")).await
    }

    /// The open pull requests whose head is `commit`. GitHub leaves out those from forks.
    pub(crate) async fn pulls_at(&self, commit: &str) -> Result<Vec<Pull>> {
        let pulls = found(self.get_all(&format!("commits/{}/pulls", encoded(commit))).await)?;
        Ok(headed_by(commit, pulls.unwrap_or_default()))
    }

    /// The open pull requests from one branch, of a fork too, whose head is `commit`.
    pub(crate) async fn pulls_from(
        &self,
        repository: &RepositoryInfo,
        branch: &str,
        commit: &str,
    ) -> Result<Vec<Pull>> {
        let Some(owner) = &repository.owner else { return Ok(Vec::new()) };
        let label = encoded(&format!("{}:{branch}", owner.login));
        let mut pulls = headed_by(commit, self.get_all(&format!("pulls?state=open&head={label}")).await?);
        pulls.retain(|pull| pull.head.is_in(Some(repository)));
        Ok(pulls)
    }

    /// The last resort for a fork's commit. A push updates its pull request, so only recently updated ones are
    /// searched.
    pub(crate) async fn search_pulls_at(&self, commit: &str) -> Result<Vec<Pull>> {
        for page in 1..=MAX_PAGES_SEARCHED {
            let route = format!("pulls?state=open&sort=updated&direction=desc&per_page=100&page={page}");
            let pulls: Vec<Pull> = self.get(&route).await?;
            let (is_last, pulls) = (pulls.len() < 100, headed_by(commit, pulls));
            if is_last || !pulls.is_empty() {
                return Ok(pulls);
            }
        }
        Ok(Vec::new())
    }
}

fn headed_by(commit: &str, mut pulls: Vec<Pull>) -> Vec<Pull> {
    pulls.retain(|pull| pull.is_headed_by(commit));
    pulls
}
