//! The review's body: this run's report and, below it, earlier findings that this run could not recheck.

use std::collections::HashSet;

use super::publication::Publication;
use crate::analysis::model::finding::Verdict;
use crate::analysis::report::markdown;
use crate::analysis::text::{digest, group, regex};

/// A report that stands alone leaves room for a later one above it. GitHub takes 65,535 bytes in all.
const MAX_REPORT_BYTES: usize = 44_000;
const MAX_LATER_BYTES: usize = 14_000;
const MAX_BODY_BYTES: usize = 65_000;
/// A report with more findings is known by one digest of them all.
const MAX_KEYS: usize = 150;
const EARLIER: &str = "\n<!-- earlier -->\n\n---\n\n**From an earlier commit, and not rechecked:**\n\n";
const NO_ROOM: &str = "There is no room for more. A build without a cache lists everything that is still broken.";

/// Returns the new body, and whether it names something to fix. `earlier` is the posted body, if that names something
/// to fix.
pub(super) fn body(publication: &Publication, earlier: Option<&str>) -> (String, bool) {
    let Publication { report, context, .. } = publication;
    let keys = finding_keys(publication);
    let section = |bytes| {
        let text = markdown::within(report, context, bytes);
        format!("{text}\n<!-- findings: {} -->", keys.join(" "))
    };
    let kept = match earlier {
        Some(earlier) if !publication.rechecks_earlier_findings() => not_repeated(earlier, &keys),
        _ => Vec::new(),
    };
    if kept.is_empty() {
        return (section(MAX_REPORT_BYTES), !keys.is_empty());
    }
    let mut body = section(MAX_LATER_BYTES);
    for section in kept {
        let fits = body.len() + 2 * EARLIER.len() + section.len() + NO_ROOM.len() <= MAX_BODY_BYTES;
        body.extend([EARLIER, if fits { section } else { NO_ROOM }]);
        if !fits {
            break;
        }
    }
    (body, true)
}

/// A key for each thing that the report asks to fix.
fn finding_keys(Publication { report, .. }: &Publication) -> Vec<String> {
    if report.verdict == Verdict::Inconclusive {
        return Vec::new();
    }
    let mut keys: Vec<_> = report.counted().map(|finding| finding.fingerprint.clone()).collect();
    if report.fails_on_removed && report.verdict == Verdict::Fail {
        keys.extend(report.removed.iter().map(|removed| digest(&[removed.kind.as_str(), &removed.target])));
    }
    if keys.len() > MAX_KEYS {
        return vec![digest(&keys.iter().map(String::as_str).collect::<Vec<_>>())];
    }
    keys
}

/// The sections of the earlier body that list a finding which no section above them does.
fn not_repeated<'a>(earlier: &'a str, keys: &'a [String]) -> Vec<&'a str> {
    let mut listed: HashSet<_> = keys.iter().map(String::as_str).collect();
    let mut sections: Vec<_> = earlier.split(EARLIER).collect();
    let last = sections.last().copied();
    sections.retain(|section| match regex!(r"\n<!-- findings: (?<keys>[0-9a-f ]*)-->$").captures(section) {
        Some(found) => {
            let before = listed.len();
            listed.extend(group(&found, "keys").split_whitespace());
            listed.len() > before
        }
        // Release 0.1.0 wrote no keys, and had its findings in the last section.
        None => last == Some(section),
    });
    sections
}
