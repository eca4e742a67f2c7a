//! Faulty link markup in reST that docutils reports without naming a target. Each kind of fault is identified by a
//! sign: the characters that are typical of it.

use std::ops::Range;

use crate::analysis::text::regex;

/// ``:doc:`care`_``
pub(crate) const ROLE_WITH_SUFFIX: &str = "`_";
/// `` `care`__ ``, where the page has more or fewer of those than it has targets for them.
pub(crate) const ANONYMOUS_LINK: &str = "__";
/// `.. _care`, without its colon.
pub(crate) const LINK_TARGET: &str = ".. _";

/// The spans of the markup in `text` that a warning with this sign may be about.
pub(crate) fn candidates(sign: &str, text: &str) -> Vec<Range<usize>> {
    let pattern = match sign {
        ROLE_WITH_SUFFIX => regex!(r"(:[\w:+.-]+:`[^`]+`(?:__?|:[\w:+.-]+:)|`[^`]+`:[\w:+.-]+:__?)"),
        ANONYMOUS_LINK => {
            regex!(r"(?mR)(?:^|[\s(])(`[^`]*[^`>]`__|[^\W_][\w.-]*__)(?:[\s.,;:!?)]|$)|^[ \t]*((?:\.\. __:|__) +\S+)")
        }
        _ => regex!(r"(\.\. +_[^\r\n]*)"),
    };
    pattern.captures_iter(text).filter_map(|found| Some(found.get(1).or(found.get(2))?.range())).collect()
}
