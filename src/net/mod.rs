//! HTTP for every service: time limits, size limits, redirects and retries.

mod addresses;
mod error;
mod rate_limit;
mod response;
mod runtime;

use std::time::{Duration, Instant};

use anyhow::Context;
use backon::{ExponentialBuilder, Retryable};
use http::HeaderMap;
use url::Url;

pub(crate) use self::addresses::{encoded, encoded_path, printable, web_address};
pub(crate) use self::error::{Error, ErrorKind, Result};
pub(crate) use self::rate_limit::{MINUTE, RateLimit};
pub(crate) use self::response::{Response, pause_asked_for};
pub(crate) use self::runtime::until_interrupted;

const MAX_REDIRECTS: usize = 5;
const MAX_RETRIES: usize = 8;
/// The time limit of one request, even if its answer keeps arriving.
const MAX_REQUEST_TIME: Duration = Duration::from_secs(10 * 60);
/// The time limit of all attempts at one request. It does not apply to waiting for a rate limit.
const MAX_OUTAGE: Duration = Duration::from_secs(3 * 60);

/// How long to wait for builds and how often to ask. The limits on single requests follow from these.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing {
    pub(crate) wait: Duration,
    pub(crate) poll_interval: Duration,
}

/// A client that honours the proxy variables and the system's certificates, and holds no credentials.
#[derive(Clone)]
pub(crate) struct Net {
    pub(crate) client: reqwest::Client,
    pub(crate) timing: Timing,
    pub(crate) user_agent: String,
}

impl Timing {
    /// How long a server may say nothing. GitHub itself ends a request after ten seconds.
    fn max_silence(self) -> Duration {
        self.poll_interval.saturating_mul(2).clamp(Duration::from_secs(10), Duration::from_secs(30))
    }

    /// How long to wait for a rate limit. With the default interval this is over a minute, even if `wait` is zero.
    fn patience(self) -> Duration {
        self.wait.max(self.poll_interval.saturating_mul(6))
    }
}

impl Net {
    /// `contact` is the page of the repository that is checked. Read the Docs asks automated clients to name one.
    pub(crate) fn new(timing: Timing, contact: &str) -> anyhow::Result<Self> {
        let user_agent = format!("xref-guard/{} (+{contact})", env!("CARGO_PKG_VERSION"));
        // This fails only where a provider is installed already.
        #[allow(deprecated, reason = "ring lacks only post-quantum key exchange, and builds without CMake")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = reqwest::Client::builder()
            .user_agent(&user_agent)
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(timing.max_silence())
            .read_timeout(timing.max_silence())
            .timeout(MAX_REQUEST_TIME)
            .build()
            .context("cannot set up HTTPS; check the proxy variables and `SSL_CERT_FILE`")?;
        Ok(Self { client, timing, user_agent })
    }

    /// Gets a successful answer. `headers` is called for each redirect, so that a token goes only to its own origin.
    pub(crate) async fn get(&self, url: &Url, headers: impl Fn(&Url) -> HeaderMap) -> Result<Response> {
        self.retry(Error::is_transient, async || self.try_get(url, &headers).await).await
    }

    /// One attempt at [`Self::get`].
    pub(crate) async fn try_get(&self, url: &Url, headers: impl Fn(&Url) -> HeaderMap) -> Result<Response> {
        follow_redirects(url, async |url: &Url| self.get_once(url, headers(url)).await).await?.accepted(url)
    }

    pub(crate) async fn get_once(&self, url: &Url, headers: HeaderMap) -> Result<Response> {
        let response = self.client.get(url.clone()).headers(headers).send().await;
        let response = response.map_err(|error| Error::transport(url, &error.without_url()))?;
        Response::read(url, http::Response::from(response)).await
    }

    /// Repeats `attempt` with growing pauses, or after the pause that a rate limit asks for.
    pub(crate) async fn retry<T>(&self, when: fn(&Error) -> bool, attempt: impl AsyncFn() -> Result<T>) -> Result<T> {
        let (started, patience) = (Instant::now(), self.timing.patience());
        let pauses = ExponentialBuilder::new()
            .with_min_delay(self.timing.poll_interval.min(Duration::from_millis(500)))
            .with_max_delay(self.timing.poll_interval)
            .with_max_times(MAX_RETRIES);
        (|| attempt())
            .retry(pauses)
            .when(when)
            .adjust(|error, pause| {
                let (pause, limit) = match error.kind {
                    ErrorKind::Throttled(asked) => (pause?.max(asked), patience),
                    _ => (pause?, patience.min(MAX_OUTAGE)),
                };
                (started.elapsed().saturating_add(pause) <= limit).then_some(pause)
            })
            .notify(|error, pause| tracing::info!("{error}; trying again in {:.1} s", pause.as_secs_f32()))
            .await
    }
}

/// Redirects are followed here and not by the client, which would apply its own rules on where a token may go.
pub(crate) async fn follow_redirects(url: &Url, send: impl AsyncFn(&Url) -> Result<Response>) -> Result<Response> {
    let mut next = url.clone();
    for _ in 0..=MAX_REDIRECTS {
        let response = send(&next).await?;
        match response.redirect().and_then(|location| next.join(location).ok()) {
            Some(location) => next = location,
            None => return Ok(response),
        }
    }
    Err(Error::new(ErrorKind::Other, url, "redirects too many times"))
}
