//! Read the Docs' two APIs. Only version 2 serves logs; version 3 lists builds, but allows few requests.

use std::cell::Cell;
use std::time::Duration;

use http::header::AUTHORIZATION;
use http::{HeaderMap, HeaderValue};
use secrecy::ExposeSecret;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use url::Url;

use crate::ci::log::Log;
use crate::ci::options::Options;
use crate::ci::query::BuildQuery;
use crate::ci::stop::{Stop, StopResult};
use crate::net::{self, ErrorKind, MINUTE, Net, RateLimit, encoded};

/// Read the Docs asks automated clients to stay under four requests a second.
const REQUESTS_A_SECOND: usize = 3;
/// Version 3 allows this many requests a minute without a token.
const SEARCHES_A_MINUTE: usize = 5;
/// API version 2 cannot list the builds of one pull request, and sends each build with its whole log.
const MAX_BUILDS_WITH_LOGS: usize = 50;

/// A project on Read the Docs.
#[derive(Clone)]
pub(super) struct HostedProject {
    pub(super) slug: String,
    /// The origin of its dashboard and API.
    pub(super) site: Url,
}

/// A build as either version describes it.
#[derive(Clone, Debug, Deserialize)]
pub(super) struct BuildInfo {
    pub(super) id: u64,
    /// The build of a branch has no commit until it has cloned the repository.
    pub(super) commit: Option<String>,
    state: BuildState,
    success: Option<bool>,
    /// The slug in version 3, a number in version 2.
    #[serde(default)]
    version: serde_json::Value,
    version_slug: Option<String>,
    docs_url: Option<String>,
    cold_storage: Option<bool>,
    #[serde(default)]
    commands: Vec<IgnoredAny>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
enum BuildState {
    V2(String),
    V3 { code: String },
}

/// A build with its commands' output.
pub(super) struct BuildRecord {
    pub(super) build: BuildInfo,
    json: Vec<u8>,
}

#[derive(Deserialize)]
struct ResultsPage<T> {
    results: Vec<T>,
}

pub(super) struct Api<'a> {
    net: &'a Net,
    options: &'a Options,
    requests: RateLimit,
    searches: RateLimit,
    v3_refused: Cell<bool>,
}

impl HostedProject {
    pub(super) fn page_of(&self, build: u64) -> String {
        format!("{}/projects/{}/builds/{build}/", net::printable(&self.site).trim_end_matches('/'), encoded(&self.slug))
    }

    fn url(&self, route: &str) -> Url {
        let path = format!("{}/{route}", self.site.path().trim_end_matches('/'));
        self.site.join(&path).unwrap_or_else(|_| self.site.clone())
    }
}

impl BuildInfo {
    fn state(&self) -> &str {
        let (BuildState::V2(code) | BuildState::V3 { code }) = &self.state;
        code
    }

    pub(super) fn is_over(&self) -> bool {
        self.state() == "finished" || self.was_cancelled()
    }

    /// A build that was skipped counts as cancelled too.
    pub(super) fn was_cancelled(&self) -> bool {
        self.state() == "cancelled"
    }

    pub(super) fn version(&self) -> &str {
        self.version_slug.as_deref().or(self.version.as_str()).unwrap_or_default()
    }
}

impl BuildRecord {
    /// A project that only receives an uploaded site may have no log.
    pub(super) fn has_log(&self) -> bool {
        !self.build.commands.is_empty()
    }

    /// An old build's log is in cold storage, and comes back empty when that fails.
    pub(super) fn has_lost_log(&self) -> bool {
        !self.has_log() && self.build.cold_storage == Some(true)
    }

    pub(super) fn log(&self, query: &BuildQuery<'_>, project: &HostedProject, commit: &str) -> StopResult<Log> {
        let mut log = Log::read(&project.slug, commit, self.json.as_slice(), query.config)?;
        log.build.failed |= self.build.success == Some(false);
        Ok(Log { url: Some(project.page_of(self.build.id)), site_url: self.build.docs_url.clone(), ..log })
    }
}

impl<'a> Api<'a> {
    pub(super) fn new(net: &'a Net, options: &'a Options) -> Self {
        Self {
            net,
            options,
            requests: RateLimit::new(REQUESTS_A_SECOND, Duration::from_secs(1)),
            searches: RateLimit::new(SEARCHES_A_MINUTE, MINUTE),
            v3_refused: Cell::new(false),
        }
    }

    pub(super) async fn record(&self, project: &HostedProject, id: u64) -> StopResult<BuildRecord> {
        let url = project.url(&format!("api/v2/build/{id}/"));
        let (build, json) = self.get(&url).await.map_err(|error| self.refusal(error))?;
        Ok(BuildRecord { build, json })
    }

    /// The builds of a commit in any version of the docs, newest first.
    pub(super) async fn builds_of(&self, project: &HostedProject, commit: &str) -> StopResult<Vec<BuildInfo>> {
        let route = format!("builds/?commit={}&limit=100", encoded(commit));
        if self.searches.try_turn()
            && let Some(builds) = self.list_v3(project, &route).await?
        {
            return Ok(builds);
        }
        self.builds_of_in_v2(project, commit).await
    }

    /// The same from API version 2, which has no rate limit but sends each build with its whole log.
    pub(super) async fn builds_of_in_v2(&self, project: &HostedProject, commit: &str) -> StopResult<Vec<BuildInfo>> {
        self.list_v2(project, &format!("commit={}", encoded(commit))).await
    }

    async fn list_v2(&self, project: &HostedProject, query: &str) -> StopResult<Vec<BuildInfo>> {
        let url = project.url(&format!("api/v2/build/?project__slug={}&{query}", encoded(&project.slug)));
        let (page, _) = self.get::<ResultsPage<BuildInfo>>(&url).await.map_err(|error| self.refusal(error))?;
        Ok(page.results)
    }

    /// The recent builds of each active version that follows the branch, whatever its owner has named it.
    pub(super) async fn builds_of_branch(&self, project: &HostedProject, branch: &str) -> StopResult<Vec<BuildInfo>> {
        #[derive(Deserialize)]
        struct Version {
            slug: String,
            verbose_name: Option<String>,
            identifier: Option<String>,
        }
        let follows =
            |name: &Option<String>| name.as_ref().is_some_and(|name| name.trim_start_matches("origin/") == branch);
        let versions: Option<Vec<Version>> =
            self.list_v3(project, "versions/?active=true&type=branch&limit=100").await?;
        let mut builds = Vec::new();
        for version in versions.iter().flatten().filter(|it| follows(&it.identifier) || follows(&it.verbose_name)) {
            builds.extend(self.builds_of_version(project, &version.slug).await?.unwrap_or_default());
        }
        Ok(builds)
    }

    /// A pull request is a version that is named by its number.
    pub(super) async fn builds_of_pull(&self, project: &HostedProject, number: u64) -> StopResult<Vec<BuildInfo>> {
        let version = number.to_string();
        if let Some(builds) = self.builds_of_version(project, &version).await? {
            return Ok(builds);
        }
        let mut builds = self.list_v2(project, &format!("limit={MAX_BUILDS_WITH_LOGS}")).await?;
        builds.retain(|build| build.version() == version);
        Ok(builds)
    }

    async fn builds_of_version(&self, project: &HostedProject, version: &str) -> StopResult<Option<Vec<BuildInfo>>> {
        self.list_v3(project, &format!("versions/{}/builds/?limit=100", encoded(version))).await
    }

    /// `None` if version 3 is refused, as Cloudflare may do to a runner's address.
    async fn list_v3<T: DeserializeOwned>(&self, project: &HostedProject, route: &str) -> StopResult<Option<Vec<T>>> {
        if self.v3_refused.get() {
            return Ok(None);
        }
        let url = project.url(&format!("api/v3/projects/{}/{route}", encoded(&project.slug)));
        match self.get::<ResultsPage<T>>(&url).await {
            Ok((page, _)) => Ok(Some(page.results)),
            Err(error) if matches!(error.kind, ErrorKind::Unreachable | ErrorKind::TooLarge) => Err(error.into()),
            Err(error) => {
                tracing::warn!("{error}; using the older API instead");
                self.v3_refused.set(true);
                Ok(None)
            }
        }
    }

    /// The parsed answer and its bytes.
    async fn get<T: DeserializeOwned>(&self, url: &Url) -> net::Result<(T, Vec<u8>)> {
        let attempt = async || {
            self.requests.wait_for_turn().await;
            let response = self.net.try_get(url, |url| self.headers(url)).await?;
            Ok((response.json(url)?, response.body))
        };
        self.net.retry(net::Error::is_transient, attempt).await
    }

    fn headers(&self, url: &Url) -> HeaderMap {
        if !may_see_token(self.options, url) {
            return HeaderMap::new();
        }
        let token = self.options.readthedocs_token.as_ref();
        let value = token.and_then(|token| HeaderValue::from_str(&format!("Token {}", token.expose_secret())).ok());
        value.into_iter().map(|value| (AUTHORIZATION, value)).collect()
    }

    fn refusal(&self, error: net::Error) -> Stop {
        let remedy = match self.options.readthedocs_token {
            _ if error.kind == ErrorKind::NotFound => {
                "Read the Docs deletes a pull request's builds 90 days after it closes. It also hides a private \
                 project's logs, which a `readthedocs-token` may not open; pass those in as `head-log` and `base-log`."
            }
            None => {
                "If Read the Docs refuses requests from this machine, give a `readthedocs-token`. A fork's \
                 `pull_request` run cannot have that token, so to check forks too, run the action on the `status` event."
            }
            Some(_) => {
                "Check `readthedocs-token`. It may not open a private project's logs, since the API that serves them \
                 ignores tokens in Read the Docs' public source. Then pass the logs in as `head-log` and `base-log`."
            }
        };
        Stop::elsewhere(error, remedy)
    }
}

/// Anyone who can write a status chooses its link, so the token is never sent to an origin that only a link names.
fn may_see_token(options: &Options, url: &Url) -> bool {
    let is_official = |url: &Url| {
        let origin = url.origin().ascii_serialization();
        crate::analysis::text::regex!(r"^https://(?:app\.)?readthedocs\.(?:org|com)$").is_match(&origin)
    };
    match &options.readthedocs_url {
        Some(named) => named.origin() == url.origin() || is_official(named) && is_official(url),
        None => is_official(url),
    }
}
