//! Reads the repositories that the configuration lists as `dependents`, each at its default branch.

use std::collections::HashSet;

use futures_util::{StreamExt, stream};

use crate::analysis::coverage::prose::is_page;
use crate::analysis::dependents::{Dependent, DependentSearch};
use crate::analysis::model::finding::OtherRepository;
use crate::analysis::pipeline::{self, Evidence};
use crate::analysis::repo::snapshot::Snapshot;
use crate::analysis::site::role::is_in_docs_folder;
use crate::analysis::text::{count, quote};
use crate::github::{Error, ErrorKind, GitHub, RepositoryInfo};

/// Each archive is in memory, still packed, while it is searched.
const DOWNLOADS_AT_ONCE: usize = 3;

/// Asks no other repository if the change takes nothing away. `own` is the repository that shows the report.
pub(super) async fn read(
    github: &GitHub,
    own: Option<&RepositoryInfo>,
    evidence: &Evidence,
    sources: &Snapshot,
) -> Vec<Dependent> {
    // A list may be shared by all repositories of an organisation, and so name this one too.
    let mut seen = HashSet::from([github.repository.to_lowercase()]);
    let names = evidence.config.dependents.iter().map(|name| name.as_str());
    let names: Vec<_> = names.filter(|name| seen.insert(name.to_lowercase())).collect();
    if names.is_empty() {
        return Vec::new();
    }
    let Some(search) = pipeline::search_in_dependents(evidence, sources) else { return Vec::new() };
    tracing::info!("looking for what this change removes in {}", count(names.len(), "dependent"));
    let reads = stream::iter(names).map(|name| read_one(github.of_other_repository(name), own, &search));
    reads.buffered(DOWNLOADS_AT_ONCE).collect().await
}

async fn read_one(github: GitHub, own: Option<&RepositoryInfo>, search: &DependentSearch) -> Dependent {
    let repository = OtherRepository { name: github.repository.clone(), files_url: None };
    let mut dependent = Dependent { repository, is_secret: true, files: Snapshot::default(), problem: None };
    if let Err(error) = search_archive(&github, own, search, &mut dependent).await {
        dependent.problem = Some(explained(&error, dependent.is_secret));
    }
    dependent
}

async fn search_archive(
    github: &GitHub,
    own: Option<&RepositoryInfo>,
    search: &DependentSearch,
    dependent: &mut Dependent,
) -> anyhow::Result<()> {
    let info = github.repository_info().await?;
    dependent.is_secret = !info.may_be_quoted_in(own);
    let commit = github.tip_of(info.default_branch()).await?;
    if !dependent.is_secret {
        dependent.repository.files_url = Some(format!("{}/blob/{commit}", github.repository_url));
    }

    let mut unseen = github.tree(&commit).await?;
    unseen.retain(|path, _| is_page(path) && is_in_docs_folder(path) && search.reads(path));
    let files = &mut dependent.files;
    let archive = github.read_archive(&commit, |path, file| {
        unseen.remove(path);
        file.map_or(Ok(()), |(size, content)| search.offer(files, path, size, content))
    });
    archive.await?;
    if !unseen.is_empty() {
        dependent.problem = Some(format!(
            "GitHub's archive of it leaves out {}, which its `.gitattributes` marks `export-ignore`. Take the mark \
             off its docs, or take it out of `dependents`.",
            count(unseen.len(), "page")
        ));
    }
    Ok(())
}

fn explained(error: &anyhow::Error, is_secret: bool) -> String {
    match error.downcast_ref::<Error>() {
        Some(Error { kind: ErrorKind::NotFound | ErrorKind::Forbidden, .. }) => {
            "It does not exist, or the token may not read it. Correct its name in `dependents`, or give a \
             `github-token` that can read its contents."
                .to_owned()
        }
        Some(error) => format!("Reading it failed: {error}. Run the check again."),
        // The complaint about a damaged archive may name a file in it.
        None if is_secret => "Its archive is damaged or too large. Run the check again.".to_owned(),
        None => format!("Its archive could not be read: {}.", quote(&format!("{error:#}"))),
    }
}
