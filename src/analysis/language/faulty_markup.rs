//! Faulty link markup in reST that docutils reports without naming a target. Each kind of fault is identified by a
//! sign: the characters that are typical of it.

use std::ops::Range;

use super::roles::meant_role;
use crate::analysis::text::{group, regex};

/// ``:doc:`care`_``
pub(crate) const ROLE_WITH_SUFFIX: &str = "`_";
/// `` `care`__ ``, where the page has more or fewer of those than it has targets for them.
pub(crate) const ANONYMOUS_LINK: &str = "__";
/// `.. _care`, without its colon.
pub(crate) const LINK_TARGET: &str = ".. _";

/// The sign of a role that the tool does not know: `:method:`.
pub(crate) fn unknown_role(name: &str) -> String {
    format!(":{name}:")
}

pub(crate) fn is_unknown_role(sign: &str) -> bool {
    sign.starts_with(':')
}

/// The markup with the role that was meant, where `written` has an unknown role in front.
pub(crate) fn with_meant_role(sign: &str, written: &str) -> Option<String> {
    let name = sign.strip_prefix(':')?.strip_suffix(':')?;
    Some(written.replacen(name, &meant_role(name)?, 1))
}

/// The spans of the markup in `text` that a warning with this sign may be about.
pub(crate) fn candidates(sign: &str, text: &str) -> Vec<Range<usize>> {
    if is_unknown_role(sign) {
        let roles = regex!(r"[:{](?<name>[\w:+.-]+)[:}]`[^`]+`").captures_iter(text);
        let unknown = roles.filter(|found| group(found, "name") == sign.trim_matches(':'));
        return unknown.map(|found| found.get_match().range()).collect();
    }
    let pattern = match sign {
        ROLE_WITH_SUFFIX => regex!(r"(:[\w:+.-]+:`[^`]+`(?:__?|:[\w:+.-]+:)|`[^`]+`:[\w:+.-]+:__?)"),
        ANONYMOUS_LINK => {
            regex!(r"(?mR)(?:^|[\s(])(`[^`]*[^`>]`__|[^\W_][\w.-]*__)(?:[\s.,;:!?)]|$)|^[ \t]*((?:\.\. __:|__) +\S+)")
        }
        _ => regex!(r"(\.\. +_[^\r\n]*)"),
    };
    pattern.captures_iter(text).filter_map(|found| Some(found.get(1).or(found.get(2))?.range())).collect()
}
