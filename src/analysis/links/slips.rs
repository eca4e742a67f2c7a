//! Slips in the scheme or the host of a URL, after which the URL no longer looks like one of the project's own.

use crate::analysis::choice::typos;

const GITHUB: &str = "github.com";

/// `None` for a URL that has no such slip.
pub(super) fn without_slip_in_front(url: &str) -> Option<String> {
    let (scheme, rest) = url.split_once("://")?;
    let is_web = ["http", "https"].contains(&scheme);
    if !is_web {
        let is_slip = scheme.bytes().all(|letter| b"htps".contains(&letter)) && typos(scheme, "https").is_some();
        return is_slip.then(|| format!("https://{rest}"));
    }
    let (host, path) = rest.split_once('/')?;
    // A whole URL was pasted behind the front of another.
    let after_scheme = path.strip_prefix("https://").or_else(|| path.strip_prefix('/'));
    if let Some(pasted) = after_scheme.and_then(|rest| rest.strip_prefix(host)?.strip_prefix('/')) {
        return Some(format!("{scheme}://{host}/{pasted}"));
    }
    if host.ends_with(".readthedocs") && path.starts_with("io/") {
        return Some(format!("{scheme}://{host}.{path}"));
    }
    let has_typo = host.ends_with(".com") && typos(host, GITHUB) == Some(1);
    has_typo.then(|| format!("{scheme}://{GITHUB}/{path}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_in_the_scheme_or_the_host_is_taken_out() {
        for written in [
            "ttps://github.com/acme/kiln",
            "hhttps://github.com/acme/kiln",
            "https://gihub.com/acme/kiln",
            "https://github.com//github.com/acme/kiln",
            "https://github.com/https://github.com/acme/kiln",
        ] {
            assert_eq!(without_slip_in_front(written).as_deref(), Some("https://github.com/acme/kiln"), "{written}");
        }
        let hosted = without_slip_in_front("http://kiln.readthedocs/io/en/latest/");
        assert_eq!(hosted.as_deref(), Some("http://kiln.readthedocs.io/en/latest/"));
    }

    #[test]
    fn other_schemes_and_hosts_are_no_slips() {
        for url in
            ["ssh://github.com/a/b", "https://gitlab.com/a/b", "https://github.dev/a/b", "https://github1s.com/a/b"]
        {
            assert_eq!(without_slip_in_front(url), None, "{url}");
        }
        assert_eq!(without_slip_in_front("https://github.com/acme/kiln/tree/main/vendor/github.com/a/b"), None);
    }
}
