//! Reads, encodes and prints web addresses.

use anyhow::Context;
use url::Url;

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
