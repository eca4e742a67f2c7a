//! HTTP for every service: time limits, size limits, redirects and retries.

mod error;
mod rate_limit;
mod runtime;

use std::pin::pin;
use std::time::{Duration, Instant};

use anyhow::Context;
use backon::{ExponentialBuilder, Retryable};
use http::header::LOCATION;
use http::{HeaderMap, StatusCode};
use http_body_util::BodyExt;
use serde::de::DeserializeOwned;
use url::Url;

pub(crate) use self::error::{Error, ErrorKind, pause_asked_for};
pub(crate) use self::rate_limit::{MINUTE, RateLimit};
pub(crate) use self::runtime::until_interrupted;
use crate::analysis::model::limits;

pub(crate) type Result<T> = std::result::Result<T, Error>;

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

/// A whole response, of any status.
#[derive(Clone, Debug)]
pub(crate) struct Response {
    pub(crate) status: StatusCode,
    pub(crate) headers: HeaderMap,
    pub(crate) body: Vec<u8>,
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

impl Response {
    pub(crate) async fn read<B>(url: &Url, response: http::Response<B>) -> Result<Self>
    where
        B: BodyExt<Data: AsRef<[u8]>, Error: std::error::Error + 'static>,
    {
        let (parts, stream) = response.into_parts();
        let fits = |size| limits::DOWNLOAD.check(size).map_err(|error| Error::too_large(url, &error));
        fits(stream.size_hint().lower())?;
        let (mut stream, mut body) = (pin!(stream), Vec::new());
        while let Some(frame) = stream.frame().await {
            if let Some(data) = frame.map_err(|error| Error::transport(url, &error))?.data_ref() {
                fits((body.len() + data.as_ref().len()) as u64)?;
                body.extend_from_slice(data.as_ref());
            }
        }
        Ok(Self { status: parts.status, headers: parts.headers, body })
    }

    /// Turns any status but success and "not modified" into an error.
    pub(crate) fn accepted(self, url: &Url) -> Result<Self> {
        if self.status.is_success() || self.status == StatusCode::NOT_MODIFIED {
            return Ok(self);
        }
        Err(Error::refusal(url, &self))
    }

    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The address that a redirect names, as it is written.
    pub(crate) fn redirect(&self) -> Option<&str> {
        if self.status.is_redirection() { self.header(LOCATION.as_str()) } else { None }
    }

    /// A body that is no JSON at all, such as a proxy's page, counts as a lost answer and so is asked for again.
    pub(crate) fn json<T: DeserializeOwned>(&self, url: &Url) -> Result<T> {
        serde_json::from_slice(&self.body).map_err(|error| {
            let kind = if error.is_data() { ErrorKind::Other } else { ErrorKind::Lost };
            Error::new(kind, url, &format!("did not answer with the expected JSON: {error}"))
        })
    }
}

/// An `http` or `https` address. An error does not repeat the text, which may hold a secret.
pub(crate) fn web_address(text: &str) -> anyhow::Result<Url> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.context("expected an address that starts with https://")
}

/// Makes text safe as several segments of a path.
pub(crate) fn encoded_path(path: &str) -> String {
    path.split('/').map(encoded).collect::<Vec<_>>().join("/")
}

/// Makes text safe as one segment of a path or one value of a query.
pub(crate) fn encoded(text: &str) -> String {
    const RESERVED: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
    percent_encoding::utf8_percent_encode(text, RESERVED).to_string()
}

/// The address without a password or a query, either of which may be a secret.
pub(crate) fn printable(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}
