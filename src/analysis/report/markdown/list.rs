//! Lists of findings. They are no tables, in which a `|` would end a cell even inside code.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::analysis::model::finding::{Cause, Finding, OtherRepository};
use crate::analysis::model::lines::{Head, Line};
use crate::analysis::report::context::{HasCommit, RenderContext, link_below};
use crate::analysis::report::escape::{self, code, link};
use crate::analysis::report::wording;
use crate::analysis::text::count;

/// So many rows fit on a screen. A longer list names each file once, and its end is folded.
pub(super) const SHORT_LIST: usize = 12;
/// The rows of a long list that stay unfolded.
const UNFOLDED_ROWS: usize = 10;
/// The line numbers that stay unfolded, where a row holds nothing else.
const UNFOLDED_LINES: usize = 60;

pub(super) struct Lists<'a> {
    pub(super) context: &'a RenderContext,
    /// Of the items in a list, and of the causes.
    pub(super) most: usize,
}

impl Lists<'_> {
    /// A block for each cause, the most harmful first, and one for the references that have none.
    pub(super) fn by_cause(&self, references: &[&Finding<Head>]) -> Vec<String> {
        let mut by_cause: BTreeMap<&Cause, Vec<_>> = BTreeMap::new();
        let mut unexplained = Vec::new();
        for &finding in references {
            match &finding.cause {
                Some(cause) => by_cause.entry(cause).or_default().push(finding),
                None => unexplained.push(finding),
            }
        }
        let mut groups = Vec::from_iter(by_cause);
        groups.sort_by_key(|(_, broken)| Reverse(broken.len()));

        let mut blocks = Vec::new();
        for (cause, broken) in groups.iter().take(self.most) {
            let place = cause.line.map(|_| format!(" at {}", self.place(&cause.path, cause.line))).unwrap_or_default();
            blocks.push(format!("**{}**{place}. {}", wording::what_happened(cause, code), self.harm(cause, broken)));
        }
        let left_out: usize = groups.iter().skip(self.most).map(|(_, broken)| broken.len()).sum();
        if left_out > 0 {
            blocks.push(format!("Other causes break {}. {}", count(left_out, "more reference"), self.the_rest()));
        }
        let (elsewhere, unexplained): (Vec<_>, Vec<_>) = unexplained.into_iter().partition(|it| is_from_elsewhere(it));
        if !elsewhere.is_empty() {
            blocks.push(format!("**The change takes something off the site.** {}", self.harm_elsewhere(&elsewhere)));
        }
        let (moved, unexplained): (Vec<_>, Vec<_>) = unexplained.into_iter().partition(|it| it.moved_from.is_some());
        if !moved.is_empty() {
            let broken = count(moved.len(), "link");
            let introduction = format!("**Moving a file broke {broken} in it**, because {}.", wording::RELATIVE_LINKS);
            let remedy = if moved.len() == 1 { "Update the path:" } else { "Update each path:" };
            blocks.push(format!("{introduction} {remedy}\n\n{}", self.findings(&moved)));
        }
        if !unexplained.is_empty() {
            blocks.push(format!("{}\n\n{}", introduction(&unexplained), self.findings(&unexplained)));
        }
        blocks
    }

    /// What to do about a cause, and all that it broke.
    pub(super) fn harm(&self, cause: &Cause, broken: &[&Finding<Head>]) -> String {
        let (elsewhere, here): (Vec<_>, Vec<_>) = broken.iter().copied().partition(|it| is_from_elsewhere(it));
        let mut blocks = Vec::new();
        if !here.is_empty() {
            blocks.push(self.harm_here(cause, &here));
        }
        if !elsewhere.is_empty() {
            blocks.push(self.harm_elsewhere(&elsewhere));
        }
        blocks.join("\n\n")
    }

    /// What the author can do in this repository comes first, since the references cannot change before the merge.
    fn harm_elsewhere(&self, broken: &[&Finding<Head>]) -> String {
        let advice: BTreeSet<_> = broken.iter().filter_map(|it| Some(&it.keep_alive.as_ref()?.advice)).collect();
        let advice = self.items(advice.into_iter().map(|advice| escape::note(advice)));
        let (subject, them) = match broken.len() {
            1 => ("1 reference to the published docs leads".to_owned(), "it"),
            number => (format!("{number} references to the published docs lead"), "them"),
        };
        let list = self.findings(broken);
        format!(
            "{subject} to it. To keep {them} working:\n\n{advice}\n\nOtherwise, update {them} after the merge:\n\n{list}"
        )
    }

    fn harm_here(&self, cause: &Cause, broken: &[&Finding<Head>]) -> String {
        let references = match broken.len() {
            1 => "the reference that still points".to_owned(),
            number => format!("the {number} references that still point"),
        };
        let remedy = match cause.renamed_to {
            _ if broken.iter().all(|finding| finding.moved_from.is_some()) => {
                format!("Update {} in that file, because {}:", count(broken.len(), "link"), wording::RELATIVE_LINKS)
            }
            Some(_) => format!("Update {references} to the old name:"),
            None => format!("Restore it, or update {references} to it:"),
        };
        let names_are_told_above = broken.iter().all(|finding| {
            let meant = finding.suggestion.as_ref().map(|meant| &meant.target);
            finding.target.as_ref() == Some(&cause.name) && meant == cause.renamed_to.as_ref()
        });
        let list = if names_are_told_above && broken.iter().all(|finding| finding.path.is_some()) {
            self.places(broken)
        } else {
            self.findings(broken)
        };
        format!("{remedy}\n\n{list}")
    }

    /// Where the findings are, and nothing else.
    fn places(&self, findings: &[&Finding<Head>]) -> String {
        let place = |finding: &&Finding<Head>| {
            format!("in {}", self.place(finding.path.as_deref().unwrap_or_default(), finding.line))
        };
        if findings.len() <= SHORT_LIST {
            return self.items(findings.iter().map(place));
        }
        let in_first_files: usize = by_file(findings).take(UNFOLDED_ROWS).map(|(_, in_file)| in_file.len()).sum();
        self.list(findings, in_first_files.min(UNFOLDED_LINES), |part| {
            bullets(by_file(part).map(|(path, in_file)| {
                let path = path.unwrap_or_default();
                let lines: Vec<_> =
                    in_file.iter().filter_map(|finding| Some(self.line(path, "", finding.line?))).collect();
                match lines.as_slice() {
                    [] => format!("in {}", code(path)),
                    [line] => format!("in {}, line {line}", code(path)),
                    lines => format!("in {}, lines {}", code(path), lines.join(", ")),
                }
            }))
        })
    }

    pub(super) fn findings<V: HasCommit>(&self, findings: &[&Finding<V>]) -> String {
        if findings.len() <= SHORT_LIST || findings.iter().any(|finding| finding.repository.is_some()) {
            return self.items(findings.iter().map(|finding| self.finding(finding)));
        }
        self.list(findings, UNFOLDED_ROWS, |part| {
            bullets(by_file(part).flat_map(|(path, in_file)| match path {
                Some(path) if in_file.len() > 1 => {
                    let rows = in_file.iter().map(|finding| {
                        let line = finding.line.map(|line| format!(" on {}", self.line(path, "line ", line)));
                        format!("\n  - {}", described(finding, &line.unwrap_or_default()))
                    });
                    vec![format!("in {}:{}", code(path), String::from_iter(rows))]
                }
                _ => in_file.iter().map(|finding| self.finding(finding)).collect(),
            }))
        })
    }

    pub(super) fn items(&self, items: impl Iterator<Item = String>) -> String {
        self.list(&Vec::from_iter(items), UNFOLDED_ROWS, |part| bullets(part.iter().cloned()))
    }

    /// Cuts a list at `most`, and folds what follows the first `unfolded` unless that is next to nothing.
    fn list<T>(&self, all: &[T], unfolded: usize, render: impl Fn(&[T]) -> String) -> String {
        let kept = all.get(..self.most).unwrap_or(all);
        let mut list = match kept.split_at_checked(unfolded) {
            Some((first, rest)) if rest.len() > SHORT_LIST - UNFOLDED_ROWS => {
                format!("{}\n\n{}", render(first), folded(&format!("{} more", rest.len()), &render(rest), false))
            }
            _ => render(kept),
        };
        if kept.len() < all.len() {
            list += &format!("\n\nThere is room for {} of these {}. {}", kept.len(), all.len(), self.the_rest());
        }
        list
    }

    fn finding<V: HasCommit>(&self, finding: &Finding<V>) -> String {
        if let Some(repository) = &finding.repository {
            return described(finding, &place_in(repository, finding));
        }
        let place = match &finding.path {
            Some(path) => format!(" in {}", self.place(path, finding.line)),
            None if finding.is_reference() => format!(", reported as {}", code(&finding.message)),
            None => String::new(),
        };
        described(finding, &place)
    }

    pub(super) fn place<V: HasCommit>(&self, path: &str, line: Option<Line<V>>) -> String {
        link(&code(&wording::place(path, line)), self.context.permalink(path, line).as_deref())
    }

    fn line<V: HasCommit>(&self, path: &str, prefix: &str, line: Line<V>) -> String {
        link(&format!("{prefix}{line}"), self.context.permalink(path, Some(line)).as_deref())
    }

    fn the_rest(&self) -> String {
        match (self.context.run_url.as_deref(), &self.context.repository_url) {
            (Some(run), _) => format!("The {} has more, and the job's log has all.", link("job summary", Some(run))),
            (None, Some(_)) => "The job's log and the JSON report have all.".to_owned(),
            (None, None) => "The JSON report has all.".to_owned(),
        }
    }
}

/// The sentences above the findings that have no cause.
fn introduction(findings: &[&Finding<Head>]) -> &'static str {
    let are_missing_targets = findings.iter().all(|finding| finding.is_logged() && !wording::is_markup(finding));
    match (are_missing_targets, findings.len()) {
        (true, 1) => {
            "**The docs build cannot find the target of this reference.** Correct the reference, or add the target:"
        }
        (true, _) => {
            "**The docs build cannot find the targets of these references.** Correct each reference, or add its target:"
        }
        (false, 1) => "**This link does not work.** Correct it:",
        (false, _) => "**These links do not work.** Correct each of them:",
    }
}

fn is_from_elsewhere(finding: &Finding<Head>) -> bool {
    finding.keep_alive.is_some() || finding.repository.is_some()
}

fn place_in<V: Copy>(repository: &OtherRepository, finding: &Finding<V>) -> String {
    let name = code(&repository.name);
    let Some(path) = &finding.path else { return format!(" in {name}, which is private") };
    let url = repository.files_url.as_deref().and_then(|files_url| link_below(files_url, path, finding.line));
    format!(" in {name}, {}", link(&code(&wording::place(path, finding.line)), url.as_deref()))
}

/// Never starts with the place: a path that holds `]:` would turn the line into a link definition, and hide it.
fn described<V>(finding: &Finding<V>, place: &str) -> String {
    let mut item = match wording::target(finding) {
        Some(target) if finding.cause.is_some() => code(target),
        Some(target) => format!("{} {}", finding.noun, code(target)),
        None => code(&finding.message),
    };
    item += place;
    if let Some(meant) = &finding.suggestion {
        let meant = code(meant.for_people());
        let is_certain = finding.cause.is_some() || finding.moved_from.is_some();
        item += &if is_certain { format!(" → {meant}") } else { format!(". Did you mean {meant}?") };
    }
    for remark in wording::explanation(finding).iter().chain(&finding.reason) {
        item += &format!("<br>{}", escape::note(remark));
    }
    item
}

/// Findings are sorted by place, so those of one file follow each other.
fn by_file<'a, V>(findings: &'a [&'a Finding<V>]) -> impl Iterator<Item = (Option<&'a str>, &'a [&'a Finding<V>])> {
    let files = findings.chunk_by(|one, next| one.path == next.path);
    files.map(|in_file| (in_file.first().and_then(|first| first.path.as_deref()), in_file))
}

fn bullets(rows: impl Iterator<Item = String>) -> String {
    rows.map(|row| format!("- {row}")).collect::<Vec<_>>().join("\n")
}

/// The title is HTML, and so must hold no text from outside.
pub(super) fn folded(title: &str, markdown: &str, open: bool) -> String {
    format!("<details{}><summary>{title}</summary>\n\n{markdown}\n\n</details>", if open { " open" } else { "" })
}
