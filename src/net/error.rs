//! Why a request failed, in the kinds that callers act on.

use std::time::Duration;
use std::{fmt, io, iter};

use url::Url;

use super::addresses::printable;
use crate::analysis::text::quote;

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
        Self { kind, path: url.path().to_owned(), message: format!("{} {what_happened}", quote(&printable(url))) }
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

pub(crate) type Result<T> = std::result::Result<T, Error>;
