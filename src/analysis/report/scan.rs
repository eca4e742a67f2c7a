//! What `scan` prints: a project's standing debt, led by the targets and files that make up most of it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::context::RenderContext;
use super::text::{joined, lines, notes};
use super::{escape, json, markdown, wording};
use crate::analysis::edit::Edits;
use crate::analysis::model::finding::{Excerpt, Finding, Scan};
use crate::analysis::model::lines::Head;
use crate::analysis::text::{count, quote};

/// How many targets, and how many files, the summary names.
pub(super) const LEADERS: usize = 10;
/// How many characters of a line are shown.
const WIDTH: usize = 120;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum ScanFormat {
    /// The broken references by target and by file, for a terminal
    #[default]
    Text,
    /// Every warning
    Json,
    /// The broken references by target and by file, for an issue or a job summary
    Markdown,
    /// The suggested fixes, for `git apply`
    Patch,
}

/// A scan's broken references, grouped in two ways. The largest groups come first.
pub(super) struct Groups<'a> {
    pub(super) total: usize,
    pub(super) by_target: Vec<ScanGroup<'a>>,
    pub(super) by_file: Vec<ScanGroup<'a>>,
}

pub(super) struct ScanGroup<'a> {
    /// The target or the path.
    pub(super) name: &'a str,
    pub(super) references: Vec<&'a Finding<Head>>,
}

pub(crate) fn render_scan(scan: &Scan, format: ScanFormat) -> String {
    match format {
        ScanFormat::Text => text(scan),
        ScanFormat::Json => json::scan(scan),
        ScanFormat::Markdown => markdown::scan::summary(scan, &RenderContext::default()),
        ScanFormat::Patch => patch(scan),
    }
}

impl<'a> Groups<'a> {
    pub(super) fn of(scan: &'a Scan) -> Self {
        let references: Vec<_> = scan.findings.iter().filter(|finding| finding.is_reference()).collect();
        Self {
            total: references.len(),
            by_target: grouped(&references, wording::target),
            by_file: grouped(&references, |finding| finding.path.as_deref()),
        }
    }

    /// "12 broken references to 3 targets in 5 files".
    pub(super) fn headline(&self) -> String {
        let (references, targets) = (count(self.total, "broken reference"), count(self.by_target.len(), "target"));
        match self.by_file.len() {
            0 => format!("{references} to {targets}"),
            files => format!("{references} to {targets} in {}", count(files, "file")),
        }
    }
}

fn grouped<'a>(references: &[&'a Finding<Head>], key: fn(&Finding<Head>) -> Option<&str>) -> Vec<ScanGroup<'a>> {
    let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (name, finding) in references.iter().filter_map(|&finding| Some((key(finding)?, finding))) {
        by_name.entry(name).or_default().push(finding);
    }
    let mut groups: Vec<_> = by_name.into_iter().map(|(name, references)| ScanGroup { name, references }).collect();
    groups.sort_by_key(|group| Reverse(group.references.len()));
    groups
}

fn text(scan: &Scan) -> String {
    let groups = Groups::of(scan);
    let mut blocks = Vec::new();
    if groups.total > 0 {
        blocks.push(groups.headline() + "\n");
        blocks.extend([leaders("target", &groups.by_target), leaders("file", &groups.by_file)]);
        blocks.extend(groups.by_target.iter().map(places));
    }
    let fixable = Edits::of_findings(&scan.findings).count();
    let help =
        (fixable > 0).then(|| format!("help: `--format patch` prints fixes for {}", count(fixable, "reference")));
    let others = count(scan.findings.len() - groups.total, "other warning");
    let tally = format!("{}, {others}", count(groups.total, "broken reference"));
    let tally = if scan.is_conclusive { tally } else { format!("inconclusive: {tally} so far") };
    blocks.push(lines(notes(&scan.notes).chain(help).chain([tally])));
    joined(blocks)
}

fn leaders(noun: &str, groups: &[ScanGroup]) -> String {
    let (first, rest) = groups.split_at(groups.len().min(LEADERS));
    let title = (!first.is_empty()).then(|| format!("By {noun}:"));
    let rows = first.iter().map(|group| format!("{:6}  {}", group.references.len(), group.name));
    let remaining: usize = rest.iter().map(|group| group.references.len()).sum();
    let last = (remaining > 0).then(|| format!("{remaining:6}  ({})", count(rest.len(), &format!("other {noun}"))));
    lines(title.into_iter().chain(rows).chain(last))
}

/// One line for each reference to a target, which starts as editors and `grep` write a place.
fn places(target: &ScanGroup) -> String {
    let title = target.references.first().map(|first| format!("{} {}", first.noun, quote(target.name)));
    let rows: Vec<_> = target.references.iter().copied().map(row).collect();
    // A tool may give all of a module's references the line of the entry that shows it.
    let rows = rows.chunk_by(|a, b| a == b).map(|same| match same {
        [row, _, ..] => format!("{row}  ({} times)", same.len()),
        _ => same.concat(),
    });
    lines(title.into_iter().chain(rows))
}

fn row(finding: &Finding<Head>) -> String {
    let place = finding.path.as_deref().map_or("(no file)".to_owned(), |path| wording::place(path, finding.line));
    let shown = finding.excerpt.as_ref().map_or(finding.message.clone(), from_near_target);
    let shown = escape::shortened(shown.trim_start_matches('\u{feff}').trim(), WIDTH);
    let fix = finding.suggestion.as_ref().map(|meant| format!("  -> {}", quote(meant.for_people())));
    format!("  {place}: {shown}{}", fix.unwrap_or_default())
}

/// The line, without its front where the target would otherwise be cut off.
fn from_near_target(Excerpt { text, span, .. }: &Excerpt) -> String {
    let start = text.floor_char_boundary(span.start.saturating_sub(WIDTH / 3));
    match text.get(start..) {
        Some(rest) if start > 0 && span.end >= WIDTH => format!("…{rest}"),
        _ => text.clone(),
    }
}

/// `git apply` skips the comment that says why the list is incomplete.
fn patch(scan: &Scan) -> String {
    let reason = if scan.is_conclusive { None } else { scan.notes.first() };
    lines(reason.iter().map(|reason| format!("# {reason}")))
        + &super::patch::render(&Edits::of_findings(&scan.findings))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::report::samples::{broken, misspelt};

    fn scan(findings: Vec<Finding<Head>>) -> Scan {
        Scan { is_conclusive: true, notes: Vec::new(), findings }
    }

    #[test]
    fn the_commonest_targets_and_files_lead() {
        let mut findings = vec![broken("a", "one.rst", 1), broken("b", "two.rst", 2)];
        findings.extend(misspelt("two.rst", "See b.\n", "b", "c"));
        let expected = "\
3 broken references to 2 targets in 2 files

By target:
     2  b
     1  a

By file:
     2  two.rst
     1  one.rst

label `b`
  two.rst:2: undefined label: 'b'
  two.rst:1: See b.  -> `c`

label `a`
  one.rst:1: undefined label: 'a'

help: `--format patch` prints fixes for 1 reference
3 broken references, 0 other warnings
";
        assert_eq!(text(&scan(findings)), expected);
    }

    #[test]
    fn the_summary_stays_short_and_adds_up() {
        let many = scan((1..=500).map(|number| broken(&format!("t{}", number % 50), "a.rst", number)).collect());
        assert!(text(&many).lines().nth(3 + LEADERS).unwrap().ends_with(" 400  (40 other targets)"));
    }

    #[test]
    fn a_target_that_the_log_does_not_name_is_called_so() {
        assert!(text(&scan(vec![broken("", "A.java", 2)])).contains("By target:\n     1  (not named in the log)\n"));
    }

    #[test]
    fn equal_rows_are_counted() {
        let shown = text(&scan(vec![broken("a", "one.rst", 2); 3]));
        assert!(shown.contains("label `a`\n  one.rst:2: undefined label: 'a'  (3 times)\n\n"), "{shown}");
    }

    #[test]
    fn a_long_line_shows_its_target() {
        let shown = text(&scan(misspelt("a.rst", &format!("{} see old.\n", "é".repeat(200)), "old", "new")));
        assert!(shown.contains("a.rst:1: …é") && shown.contains("é see old.  -> `new`"), "{shown}");
    }

    #[test]
    fn markdown_groups_by_target_and_keeps_it_text() {
        let findings = vec![broken("a", "one.rst", 1), broken("<b>", "one.rst", 2), broken("<b>", "two.rst", 3)];
        let markdown = render_scan(&scan(findings), ScanFormat::Markdown);
        assert!(markdown.starts_with("### 3 broken references to 2 targets in 2 files\n"), "{markdown}");
        assert!(markdown.contains("label `<b>`: 2 references\n\n- in `one.rst:2`\n- in `two.rst:3`\n"), "{markdown}");
    }

    #[test]
    fn a_build_that_died_is_never_shown_as_clean() {
        let died = Scan { is_conclusive: false, notes: vec!["The build died.".into()], findings: Vec::new() };
        for format in [ScanFormat::Text, ScanFormat::Markdown, ScanFormat::Patch] {
            let shown = render_scan(&died, format);
            assert!(shown.contains("The build died.") && !shown.contains("No broken"), "{shown}");
        }
    }

    #[test]
    fn the_patch_holds_the_fixes() {
        assert!(patch(&scan(misspelt("a.rst", "See old.\n", "old", "new"))).ends_with("-See old.\n+See new.\n"));
    }
}
