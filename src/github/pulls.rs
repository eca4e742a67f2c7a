//! Pull requests, and how to find the one that a commit belongs to.

use serde::Deserialize;

use super::{GitHub, Result};
use crate::net::encoded;

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Pull {
    pub(crate) number: u64,
    state: String,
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
    pub(crate) repo: Option<Repository>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Repository {
    id: u64,
    pub(crate) owner: Option<Account>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Account {
    pub(crate) login: String,
}

#[derive(Clone, Debug, Deserialize)]
struct Label {
    name: String,
}

impl Pull {
    pub(crate) fn is_open(&self) -> bool {
        self.state == "open"
    }

    /// GitHub takes no notice of case in a label's name.
    pub(crate) fn has_label(&self, name: &str) -> bool {
        self.labels.iter().any(|label| label.name.to_lowercase() == name.to_lowercase())
    }
}

impl Branch {
    pub(crate) fn is_in(&self, repository: Option<&Repository>) -> bool {
        self.repo.as_ref().map(|repo| repo.id) == repository.map(|repo| repo.id)
    }
}

impl GitHub {
    pub(crate) async fn pull(&self, number: u64) -> Result<Pull> {
        self.get(&format!("pulls/{number}")).await
    }

    /// The open pull requests whose head is `commit`. GitHub's own route for this leaves out those from forks.
    /// `branch` is `owner:name`, and spares the search through all of them.
    pub(crate) async fn open_pulls_at(&self, commit: &str, branch: Option<&str>) -> Result<Vec<Pull>> {
        let filter = branch.map(|branch| format!("&head={}", encoded(branch))).unwrap_or_default();
        let mut pulls: Vec<Pull> = self.get_all(&format!("pulls?state=open{filter}")).await?;
        pulls.retain(|pull| pull.head.sha == commit);
        Ok(pulls)
    }
}
