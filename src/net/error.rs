//! Why a request failed, in the kinds that callers act on.

use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{fmt, io, iter};

use serde_json::Value;
use url::Url;

use super::Response;
use crate::analysis::text::quote;

/// GitHub's advice for a secondary rate limit that names no time.
const DEFAULT_PAUSE: Duration = Duration::from_secs(60);

/// A failed request. Its text is safe to put in a note, since whatever the service said is quoted.
#[derive(Clone, Debug)]
pub(crate) struct Error {
    pub(crate) kind: ErrorKind,
    /// The path of the address that was asked for.
    pub(crate) path: String,
    message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ErrorKind {
    /// 401: the token is wrong or missing.
    Unauthorized,
    /// 403 that is no rate limit: the token lacks a permission.
    Forbidden,
    NotFound,
    /// 410: expired.
    Gone,
    /// 422, with all the reasons given.
    Unprocessable(String),
    /// A server error, a garbled answer or none. A write may have been applied.
    Lost,
    /// No connection, so nothing was sent.
    Unreachable,
    /// A rate limit, and the pause that it asks for.
    Throttled(Duration),
    TooLarge,
    Other,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, url: &Url, what_happened: &str) -> Self {
        Self {
            kind,
            path: url.path().to_owned(),
            message: format!("{} {what_happened}", quote(&super::printable(url))),
        }
    }

    pub(super) fn too_large(url: &Url, error: &io::Error) -> Self {
        Self::new(ErrorKind::TooLarge, url, &format!("was not read: {error}"))
    }

    /// Only the innermost cause is kept, since the outer ones name the whole address, signature included.
    pub(crate) fn transport(url: &Url, error: &(dyn std::error::Error + 'static)) -> Self {
        let causes = || iter::successors(Some(error), |error| error.source());
        let unsent = causes().filter_map(|cause| cause.downcast_ref()).any(reqwest::Error::is_connect);
        let cause = quote(&causes().last().unwrap_or(error).to_string());
        if cause.contains("invalid peer certificate") {
            let text = format!("is not trusted: {cause}; for a private authority, set `SSL_CERT_FILE`");
            return Self::new(ErrorKind::Other, url, &text);
        }
        let kind = if unsent { ErrorKind::Unreachable } else { ErrorKind::Lost };
        Self::new(kind, url, &format!("did not answer: {cause}"))
    }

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

    /// Whether the request certainly had no effect, and may succeed later.
    pub(crate) fn was_turned_away(&self) -> bool {
        self.kind == ErrorKind::Unreachable || self.is_rate_limit()
    }

    pub(crate) fn is_rate_limit(&self) -> bool {
        matches!(self.kind, ErrorKind::Throttled(_))
    }

    pub(crate) fn is_transient(&self) -> bool {
        self.was_turned_away() || self.kind == ErrorKind::Lost
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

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
