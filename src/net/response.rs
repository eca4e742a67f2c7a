//! A server's answer, and the error that its status stands for.

use std::pin::pin;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use http::header::LOCATION;
use http::{HeaderMap, StatusCode};
use http_body_util::BodyExt;
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

use super::error::{Error, ErrorKind, Result};
use crate::analysis::model::limits;
use crate::analysis::text::quote;

/// A whole response, of any status.
#[derive(Clone, Debug)]
pub(crate) struct Response {
    pub(crate) status: StatusCode,
    pub(crate) headers: HeaderMap,
    pub(crate) body: Vec<u8>,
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

impl Error {
    pub(super) fn refusal(url: &Url, response: &Response) -> Self {
        let reasons = reasons(&response.body);
        let mut text = format!("answered {}", response.status.as_u16());
        if !reasons.is_empty() {
            text += &format!(": {}", quote(&reasons));
        } else if let Some(ray) = response.header("cf-ray") {
            text += &format!(" from Cloudflare (ray {})", quote(ray));
        }
        let kind = match (response.status.as_u16(), pause_asked_for(response, &reasons)) {
            (403 | 422 | 429 | 503, Some(pause)) => ErrorKind::Throttled(pause),
            (429, None) => ErrorKind::Throttled(Duration::ZERO),
            (401, _) => ErrorKind::Unauthorized,
            (403, _) => ErrorKind::Forbidden,
            (404, _) => ErrorKind::NotFound,
            (410, _) => ErrorKind::Gone,
            (422, _) => ErrorKind::Unprocessable(reasons),
            (408 | 500.., _) => ErrorKind::Lost,
            _ => ErrorKind::Other,
        };
        Self::new(kind, url, &text)
    }
}

/// GitHub's `message` and `errors`, which hold strings or objects, or Read the Docs' `detail`.
fn reasons(body: &[u8]) -> String {
    let body: Value = serde_json::from_slice(body).unwrap_or_default();
    let errors = body["errors"].as_array().into_iter().flatten();
    let reasons = [&body["message"], &body["detail"]].into_iter().chain(errors);
    let texts = reasons.filter_map(|reason| reason.as_str().or(reason["message"].as_str()).or(reason["code"].as_str()));
    texts.collect::<Vec<_>>().join("; ")
}

pub(crate) fn pause_asked_for(response: &Response, reasons: &str) -> Option<Duration> {
    let seconds = |name| response.header(name)?.trim().parse().ok().map(Duration::from_secs);
    if let Some(pause) = seconds("retry-after") {
        return Some(pause);
    }
    if response.header("x-ratelimit-remaining") == Some("0") {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        return Some(seconds("x-ratelimit-reset")?.saturating_sub(now).saturating_add(Duration::from_secs(1)));
    }
    ["secondary rate limit", "submitted too quickly"].iter().any(|sign| reasons.contains(sign)).then_some(DEFAULT_PAUSE)
}

/// GitHub's advice for a secondary rate limit that names no time.
const DEFAULT_PAUSE: Duration = Duration::from_secs(60);

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(status: u16, headers: &[(&str, &str)], body: &str) -> Error {
        let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
        let response = Response { status: status.try_into().unwrap(), headers, body: body.into() };
        Error::refusal(&Url::parse("https://user:password@example.org/a?sig=secret").unwrap(), &response)
    }

    #[test]
    fn a_rate_limit_is_told_from_a_missing_permission() {
        let throttled = |seconds| ErrorKind::Throttled(Duration::from_secs(seconds));
        assert_eq!(refusal(403, &[("retry-after", "7")], "").kind, throttled(7));
        assert_eq!(refusal(403, &[], r#"{"message": "You have exceeded a secondary rate limit"}"#).kind, throttled(60));
        assert_eq!(refusal(403, &[("x-ratelimit-remaining", "0"), ("x-ratelimit-reset", "5")], "").kind, throttled(1));
        assert_eq!(refusal(403, &[("x-ratelimit-remaining", "9")], "").kind, ErrorKind::Forbidden);
    }

    #[test]
    fn reasons_come_from_strings_and_objects() {
        let error = refusal(422, &[], r#"{"message": "No", "errors": ["one", {"message": "two"}, {"code": "three"}]}"#);
        assert_eq!(error.kind, ErrorKind::Unprocessable("No; one; two; three".into()));
    }

    #[test]
    fn the_text_keeps_the_secrets_of_an_address() {
        let error = refusal(403, &[("cf-ray", "8f1")], "<html>");
        assert_eq!(error.to_string(), "`https://example.org/a` answered 403 from Cloudflare (ray `8f1`)");
    }
}
