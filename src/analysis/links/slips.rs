//! Slips that keep a URL from leading where its author meant it to.

use crate::analysis::choice::typos;
use crate::analysis::text::{group, regex};

const GITHUB: &str = "github.com";

/// The URL that is meant by an address which leads nowhere as it is written, whichever site it names.
pub(super) fn repaired(address: &str) -> Option<String> {
    // Nearly every address is a plain path or a plain URL.
    let is_plain_url = address.strip_prefix("https://").is_some_and(|rest| !rest.starts_with(['h', '/']));
    let may_have_slip =
        address.ends_with(['>', ')']) || address.contains(".readthedocs/") || !is_plain_url && address.contains("tp");
    if !may_have_slip {
        return None;
    }
    with_sound_scheme(address)
        .or_else(|| without_wrapping(address))
        .or_else(|| in_pasted_link(address))
        .or_else(|| with_whole_host(address))
}

/// `ttps://e.org`, `https:/e.org`, `https//e.org`, `http://https://e.org`, `urlhttps://e.org`
fn with_sound_scheme(address: &str) -> Option<String> {
    let shape = regex!(
        r"^(?<front>(?:https?://)?(?:[\w.-]*\w(?<pasted>https?)|(?<scheme>[htps]{3,6}))(?::/{1,2}|(?:;|::)?//))(?<rest>[\w-]+\.[\w.-]+(?:[/#?:].*)?)$"
    );
    let found = shape.captures(address)?;
    let is_sound = ["http://", "https://"].contains(&group(&found, "front"));
    let written = found.name("pasted").or(found.name("scheme"))?.as_str();
    let scheme = ["https", "http"].into_iter().min_by_key(|it| strsim::osa_distance(it, written))?;
    let is_near = strsim::osa_distance(scheme, written) <= 1;
    (is_near && !is_sound).then(|| format!("{scheme}://{}", group(&found, "rest")))
}

/// `[text]((https://e.org))`, `[text]("https://e.org")`, `[text](https://e.org>)`, `[text]((../setup.md))`
fn without_wrapping(address: &str) -> Option<String> {
    let shape = regex!(
        r#"^(?:[("'`\[](https?://[^\s()"'`\[\]]+)[)"'`\]]|(https?://[^\s<>]+)>|\(([\w./-]+\.[a-z]+(?:#[\w-]+)?|#[\w-]+)\))$"#
    );
    Some(shape.captures(address)?.extract::<1>().1[0].to_owned())
}

/// `[text]([e.org](https://e.org))`. An editor makes a link of a pasted URL, even inside a link.
fn in_pasted_link(address: &str) -> Option<String> {
    Some(regex!(r"^\[[^\[\]]*\]\((https?://[^\s()]+)\)$").captures(address)?.extract::<1>().1[0].to_owned())
}

/// `https://kiln.readthedocs/io/`
fn with_whole_host(address: &str) -> Option<String> {
    let [front, rest] = regex!(r"^(https?://[\w-]+\.readthedocs)/(io/.*)$").captures(address)?.extract().1;
    Some(format!("{front}.{rest}"))
}

/// The URL that may be meant. The written URL is well formed, so it is a slip only if the result is the project's own.
pub(super) fn with_usual_host(url: &str) -> Option<String> {
    let (scheme, rest) = url.split_once("://")?;
    let (host, path) = rest.split_once('/')?;
    // A whole URL was pasted behind the front of another.
    let after_scheme = path.strip_prefix("https://").or_else(|| path.strip_prefix('/'));
    if let Some(pasted) = after_scheme.and_then(|rest| rest.strip_prefix(host)?.strip_prefix('/')) {
        return Some(format!("{scheme}://{host}/{pasted}"));
    }
    let has_typo = host.ends_with(".com") && typos(host, GITHUB) == Some(1);
    has_typo.then(|| format!("{scheme}://{GITHUB}/{path}"))
}

/// `/en/latest/` for `/en/lastest/`. This too is a slip only if the result is the project's own URL.
pub(super) fn with_usual_version(url: &str) -> Option<String> {
    let (front, rest) = url.split_once("/en/")?;
    let (written, page) = rest.split_once('/')?;
    let version = ["latest", "stable"].into_iter().find(|version| typos(written, version) == Some(1))?;
    Some(format!("{front}/en/{version}/{page}"))
}

/// The URL that is meant by a path which starts like a host. A file may be named so too, so the path must be dead.
pub(super) fn with_missing_scheme(path: &str) -> Option<String> {
    // A module may be called `kiln.io`, so such an ending counts only in front of a slash.
    let host = regex!(
        r"^(?:www\.[a-z0-9.-]+\.[a-z]{2,3}(?:/|$)|[a-z0-9][a-z0-9.-]*\.(?:(?:com|org)(?:/|$)|(?:io|dev|net)/.))"
    );
    host.is_match(path).then(|| format!("https://{path}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_malformed_url_is_repaired() {
        for written in [
            "ttps://e.org/a",
            "hhttps://e.org/a",
            "ghttps://e.org/a",
            "urlhttps://e.org/a",
            "htpts://e.org/a",
            "https:/e.org/a",
            "https//e.org/a",
            "https:://e.org/a",
            "http://https://e.org/a",
            "https://https://e.org/a",
            "(https://e.org/a)",
            "\"https://e.org/a\"",
            "https://e.org/a>",
        ] {
            assert_eq!(repaired(written).as_deref(), Some("https://e.org/a"), "{written}");
        }
        assert_eq!(repaired("(../src/lid.rs)").as_deref(), Some("../src/lid.rs"));
        assert_eq!(repaired("(#cones)").as_deref(), Some("#cones"));
        assert_eq!(repaired("htp://e.org").as_deref(), Some("http://e.org"));
        assert_eq!(repaired("http://kiln.readthedocs/io/en/").as_deref(), Some("http://kiln.readthedocs.io/en/"));
    }

    #[test]
    fn other_schemes_and_paths_are_left_alone() {
        for address in [
            "http://e.org",
            "https://httpbin.org/get",
            "ssh://e.org/a",
            "ftp://e.org",
            "git+https://e.org/a",
            "sparse-https://e.org/a",
            "http/client.md",
            "(shop)/page.md",
            "https://e.org/Kiln_(oven)",
            "https://web.archive.org/web/2020/https://e.org",
            "https://e.org/<name>",
        ] {
            assert_eq!(repaired(address), None, "{address}");
        }
    }

    #[test]
    fn a_slip_in_the_host_is_taken_out() {
        for written in [
            "https://gihub.com/acme/kiln",
            "https://github.com//github.com/acme/kiln",
            "https://github.com/https://github.com/acme/kiln",
        ] {
            assert_eq!(with_usual_host(written).as_deref(), Some("https://github.com/acme/kiln"), "{written}");
        }
        for url in ["gitlab.com/a/b", "github.dev/a/b", "github1s.com/a/b", "github.com/a/b/tree/main/github.com/c"] {
            assert_eq!(with_usual_host(&format!("https://{url}")), None, "{url}");
        }
    }

    #[test]
    fn only_a_usual_host_lacks_its_scheme() {
        for path in ["www.e.de", "github.com/acme/kiln", "e.org", "kiln.dev/guide"] {
            assert_eq!(with_missing_scheme(path), Some(format!("https://{path}")));
        }
        for path in ["kiln.io", "socket.io/", "./e.org", "www.md", "setup.md"] {
            assert_eq!(with_missing_scheme(path), None, "{path}");
        }
    }
}
