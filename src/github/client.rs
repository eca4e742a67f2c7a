//! Requests to one repository's API. The only module that knows octocrab, which serves as transport only.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use anyhow::{Context, ensure};
use http::header::{ACCEPT, IF_NONE_MATCH};
use http::{HeaderMap, Method, StatusCode};
use octocrab::Octocrab;
use secrecy::{ExposeSecret, SecretString};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use url::Url;

use super::addresses::GitHubUrls;
use crate::analysis::text::{quote, regex};
use crate::net::{self, Error, ErrorKind, MINUTE, Net, RateLimit, Response, Result, Timing};

const JSON: &str = "application/vnd.github+json";
const RAW: &str = "application/vnd.github.raw+json";
/// A page has a hundred items, so a list may have ten thousand.
pub(super) const MAX_PAGES: usize = 100;
/// GitHub's secondary limit on requests that create content.
const WRITES_A_MINUTE: usize = 80;

/// The client for one repository. Its methods take routes from the repository's address, such as `pulls/7/reviews`.
pub(crate) struct GitHub {
    /// This client holds no token, so it is used for other services too.
    pub(crate) net: Net,
    addresses: GitHubUrls,
    /// `owner/name`.
    pub(crate) repository: String,
    /// The repository's page, without a final slash.
    pub(crate) repository_url: String,
    rest: Octocrab,
    graphql: Octocrab,
    /// The last answer from each address. Asking whether it has changed costs nothing of the rate limit.
    seen: RefCell<HashMap<Url, Response>>,
    writes: RateLimit,
    /// The last request failed through all its attempts.
    is_down: Rc<Cell<bool>>,
}

impl GitHub {
    pub(crate) fn new(
        addresses: GitHubUrls,
        repository: &str,
        token: Option<&SecretString>,
        timing: Timing,
    ) -> anyhow::Result<Self> {
        // octocrab panics on a token that cannot stand in a header.
        let is_plain = |token: &SecretString| token.expose_secret().bytes().all(|byte| byte.is_ascii_graphic());
        ensure!(token.is_none_or(is_plain), "the GitHub token holds a space or a character that no token has");
        let repository_url = format!("{}/{repository}", net::printable(&addresses.site).trim_end_matches('/'));
        let net = Net::new(timing, &repository_url)?;
        // The base is the bare origin, since octocrab forces a base's path onto every address.
        let client = |url: &Url| {
            let builder = Octocrab::builder().base_uri(url.origin().ascii_serialization())?;
            let mut builder = builder.add_header(http::header::USER_AGENT, net.user_agent.clone());
            if let Some(token) = token {
                builder = builder.personal_token(token.clone());
            }
            builder.build_with_reqwest(net.client.clone())
        };
        Ok(Self {
            rest: client(&addresses.api).context("the address of GitHub's API is not usable")?,
            graphql: client(&addresses.graphql).context("the address of GitHub's GraphQL API is not usable")?,
            net,
            addresses,
            repository: repository.to_owned(),
            repository_url,
            seen: RefCell::default(),
            writes: RateLimit::new(WRITES_A_MINUTE, MINUTE),
            is_down: Rc::default(),
        })
    }

    /// The client for another repository of the same installation, with the same token.
    pub(crate) fn of_other_repository(&self, repository: &str) -> Self {
        Self {
            net: self.net.clone(),
            addresses: self.addresses.clone(),
            repository: repository.to_owned(),
            repository_url: format!("{}/{repository}", net::printable(&self.addresses.site).trim_end_matches('/')),
            rest: self.rest.clone(),
            graphql: self.graphql.clone(),
            seen: RefCell::default(),
            writes: RateLimit::new(WRITES_A_MINUTE, MINUTE),
            is_down: self.is_down.clone(),
        }
    }

    pub(super) async fn get<T: DeserializeOwned>(&self, route: &str) -> Result<T> {
        let url = self.url(route)?;
        self.get_cached(&url).await?.json(&url)
    }

    /// Every page of a route that answers with a bare list.
    pub(super) async fn get_all<T: DeserializeOwned>(&self, route: &str) -> Result<Vec<T>> {
        self.get_pages(route, |page: Vec<T>| page).await
    }

    /// Every page of a route that answers with an object. `items` takes the list out of each page.
    pub(super) async fn get_pages<P: DeserializeOwned, T>(
        &self,
        route: &str,
        items: impl Fn(P) -> Vec<T>,
    ) -> Result<Vec<T>> {
        let mut url = self.url(route)?;
        url.query_pairs_mut().append_pair("per_page", "100");
        let mut all = Vec::new();
        for _ in 0..MAX_PAGES {
            let response = self.get_cached(&url).await?;
            all.extend(items(response.json(&url)?));
            let next = response.header("link").and_then(|links| regex!(r#"<([^>]+)>; *rel="next""#).captures(links));
            match next.and_then(|next| url.join(&next[1]).ok()) {
                Some(next) => url = next,
                None => return Ok(all),
            }
        }
        Err(Error::new(ErrorKind::TooLarge, &url, &format!("has more than {MAX_PAGES} pages")))
    }

    /// A file, log or archive. Each attempt starts at the API, since the address that it hands out soon expires.
    pub(super) async fn download(&self, route: &str) -> Result<Vec<u8>> {
        let url = self.url(route)?;
        let accept = if route.starts_with("contents/") { RAW } else { JSON };
        let request = ApiRequest { accept, ..ApiRequest::GET };
        let attempt = async || {
            let response = self.send(&url, &request).await?;
            if response.header("content-type").is_some_and(|media| media.starts_with("text/html")) {
                return Err(Error::new(ErrorKind::Lost, &url, "answered with a web page"));
            }
            Ok(response.body)
        };
        self.retry(Error::is_transient, attempt).await
    }

    /// Waits out rate limits. A POST that ends in [`ErrorKind::Lost`] is not repeated: look whether it was applied.
    pub(super) async fn write(&self, method: Method, route: &str, body: &Value) -> Result<()> {
        let url = self.url(route)?;
        let when = if method == Method::POST { Error::was_turned_away } else { Error::is_transient };
        let request = ApiRequest { method, body: Some(body), ..ApiRequest::GET };
        self.writes.wait_for_turn().await;
        self.retry(when, async || self.send_for_json(&url, &request).await).await.map(drop)
    }

    /// The answer's `data`. Any failure is repeated, so a mutation must be safe to run twice.
    pub(super) async fn graphql<T: DeserializeOwned>(&self, query: &str, variables: Value) -> Result<T> {
        let url = &self.addresses.graphql;
        let body = json!({ "query": query, "variables": variables });
        let request = ApiRequest { method: Method::POST, body: Some(&body), ..ApiRequest::GET };
        let attempt = async || {
            let response = self.send(url, &request).await?;
            let mut result: Value = response.json(url)?;
            let error = &result["errors"][0];
            if error.is_null() {
                return Ok(result.get_mut("data").map(Value::take).unwrap_or_default());
            }
            let message = error["message"].as_str().unwrap_or_default();
            let kind = match error["type"].as_str() {
                Some("FORBIDDEN" | "INSUFFICIENT_SCOPES") => ErrorKind::Forbidden,
                Some("NOT_FOUND") => ErrorKind::NotFound,
                Some("RATE_LIMIT" | "RATE_LIMITED") => {
                    ErrorKind::Throttled(net::pause_asked_for(&response, message).unwrap_or_default())
                }
                _ => ErrorKind::Other,
            };
            Err(Error::new(kind, url, &format!("refused: {}", quote(message))))
        };
        serde_json::from_value(self.retry(Error::is_transient, attempt).await?)
            .map_err(|error| Error::new(ErrorKind::Other, url, &format!("gave unexpected data: {error}")))
    }

    /// Runs a mutation whose one variable is `$id`.
    pub(super) async fn mutate(&self, mutation: &str, id: &str) -> Result<()> {
        self.writes.wait_for_turn().await;
        self.graphql::<IgnoredAny>(mutation, json!({ "id": id })).await.map(drop)
    }

    /// Once a request has used up its retries on an outage, later requests fail at once until one succeeds.
    async fn retry<T>(&self, when: fn(&Error) -> bool, attempt: impl AsyncFn() -> Result<T>) -> Result<T> {
        let result = self.net.retry(if self.is_down.get() { Error::is_rate_limit } else { when }, attempt).await;
        let gave_up = result.as_ref().is_err_and(|error| when(error) && !error.is_rate_limit());
        self.is_down.set(gave_up || self.is_down.get() && result.as_ref().is_err_and(Error::is_transient));
        result
    }

    fn url(&self, route: &str) -> Result<Url> {
        let api = self.addresses.api.as_str().trim_end_matches('/');
        let slash = if route.is_empty() { "" } else { "/" };
        let url = format!("{api}/repos/{}{slash}{route}", self.repository);
        Url::parse(&url).map_err(|_| Error::new(ErrorKind::Other, &self.addresses.api, "has no such route"))
    }

    async fn get_cached(&self, url: &Url) -> Result<Response> {
        let earlier = self.seen.borrow().get(url).cloned();
        let request =
            ApiRequest { etag: earlier.as_ref().and_then(|response| response.header("etag")), ..ApiRequest::GET };
        let response = self.retry(Error::is_transient, async || self.send_for_json(url, &request).await).await?;
        if response.status == StatusCode::NOT_MODIFIED
            && let Some(earlier) = earlier
        {
            return Ok(earlier);
        }
        // A full page can stay the same while a next one appears, which "not modified" would hide.
        if response.header("etag").is_some() && !is_full_last_page(&response) {
            self.seen.borrow_mut().insert(url.clone(), response.clone());
        }
        Ok(response)
    }

    async fn send_for_json(&self, url: &Url, request: &ApiRequest<'_>) -> Result<Response> {
        let response = self.send(url, request).await?;
        if response.status != StatusCode::NOT_MODIFIED {
            response.json::<IgnoredAny>(url)?;
        }
        Ok(response)
    }

    async fn send(&self, url: &Url, request: &ApiRequest<'_>) -> Result<Response> {
        net::follow_redirects(url, async |url: &Url| self.send_once(url, request).await).await?.accepted(url)
    }

    async fn send_once(&self, url: &Url, request: &ApiRequest<'_>) -> Result<Response> {
        let GitHubUrls { api, graphql, .. } = &self.addresses;
        let client = if url == graphql {
            &self.graphql
        } else if url.origin() == api.origin() && url.path().starts_with(api.path()) {
            &self.rest
        } else {
            return self.get_from_storage(url).await;
        };
        let mut head =
            http::Request::builder().method(&request.method).uri(url.as_str()).header(ACCEPT, request.accept);
        if let Some(etag) = request.etag {
            head = head.header(IF_NONE_MATCH, etag);
        }
        let response = async { client.execute(client.build_request(head, request.body)?).await }.await;
        Response::read(url, response.map_err(|error| Error::transport(url, &error))?).await
    }

    /// Downloads redirect to a storage service, which must not see the token. Its refusal therefore says nothing about
    /// the token's permissions: the signed address has expired, or the service is at fault.
    async fn get_from_storage(&self, url: &Url) -> Result<Response> {
        let response = self.net.get_once(url, HeaderMap::new()).await?;
        if [StatusCode::UNAUTHORIZED, StatusCode::FORBIDDEN].contains(&response.status) {
            let what_happened = format!("(GitHub's storage) refused the download with {}", response.status.as_u16());
            return Err(Error::new(ErrorKind::Lost, url, &what_happened));
        }
        Ok(response)
    }
}

struct ApiRequest<'a> {
    method: Method,
    accept: &'static str,
    etag: Option<&'a str>,
    body: Option<&'a Value>,
}

impl ApiRequest<'_> {
    const GET: Self = Self { method: Method::GET, accept: JSON, etag: None, body: None };
}

fn is_full_last_page(response: &Response) -> bool {
    let items = serde_json::from_slice::<Vec<IgnoredAny>>(&response.body);
    let is_last = response.header("link").is_none_or(|links| !links.contains(r#"rel="next""#));
    is_last && items.is_ok_and(|items| items.len() >= 100)
}

/// The permission that reading an address takes, by its path: `/repos/acme/actions/pulls/7` takes `pull-requests`.
pub(crate) fn permission_to_read(path: &str) -> &'static str {
    let route = path.split_once("/repos/").map_or("", |(_, route)| route);
    match route.split('/').skip(2).collect::<Vec<_>>().as_slice() {
        ["actions", ..] => "actions",
        ["commits", _, "statuses"] => "statuses",
        ["pulls", ..] | ["commits", _, "pulls"] => "pull-requests",
        _ => "contents",
    }
}

/// `None` where GitHub does not have the thing, or no longer has it. It answers 422 for some unknown commits.
pub(crate) fn found<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error { kind: ErrorKind::NotFound | ErrorKind::Gone | ErrorKind::Unprocessable(_), .. }) => Ok(None),
        result => result.map(Some),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_permission_follows_from_the_route_and_not_from_names() {
        assert_eq!(permission_to_read("/repos/actions/actions/pulls/7"), "pull-requests");
        assert_eq!(permission_to_read("/api/v3/repos/acme/pulls/actions/runs/1"), "actions");
        assert_eq!(permission_to_read("/repos/acme/widgets/contents/docs/actions/statuses"), "contents");
    }
}
