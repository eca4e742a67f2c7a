//! For a terminal: each finding as a compiler would show it.

use annotate_snippets::renderer::DecorStyle;
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::wording;
use crate::analysis::model::finding::{Cause, Excerpt, Finding, Removed, Report, Side, Verdict};
use crate::analysis::text::{count, quote};

fn inert(text: &str) -> String {
    super::escape::terminal(text).into_owned()
}

pub(super) fn report(report: &Report, in_colour: bool) -> String {
    let renderer = if in_colour { Renderer::styled() } else { Renderer::plain() }.decor_style(DecorStyle::Ascii);
    let diagnostic = |finding, level| renderer.render(&[diagnostic(finding, level)]) + "\n";
    let mut blocks = Vec::new();
    for finding in &report.new {
        let level = if report.fail_on.counts(finding) { Level::ERROR } else { Level::WARNING };
        blocks.push(diagnostic(finding, level));
    }
    let uncertain = report.uncertain.iter().filter(|finding| report.fail_on.counts(finding));
    blocks.extend(uncertain.map(|finding| diagnostic(finding, Level::WARNING.with_name("uncertain"))));
    let fixed = report.fixed.iter().filter(|finding| report.fail_on.counts(finding));
    blocks.push(lines(fixed.map(|finding| format!("fixed: {}{}", subject(finding), within(finding)))));
    blocks.push(lines(report.removed.iter().flat_map(removal)));
    let builds = report.builds.iter().map(|build| {
        let side = if build.side == Side::Base { "base" } else { "head" };
        format!("{side}: {} at {:.7} {}", build.name, build.commit, build.url.as_deref().unwrap_or_default())
    });
    blocks.push(lines(builds.chain(notes(&report.notes)).chain([summary(report)])));
    joined(blocks)
}

fn removal(removed: &Removed) -> Vec<String> {
    let mut lines = vec![format!("removed: {}", wording::removal(removed, quote))];
    let Some(redirect) = &removed.redirect else { return lines };
    let advice = format!("  to redirect it, add to {}:", redirect.place);
    if redirect.entry.contains('\n') {
        // The entry keeps its lines, so that it can be pasted.
        lines.push(advice);
        lines.extend(redirect.entry.lines().map(|line| format!("    {line}")));
    } else {
        lines.push(format!("{advice} {}", redirect.entry));
    }
    lines
}

fn summary(report: &Report) -> String {
    if report.verdict == Verdict::Inconclusive {
        return "inconclusive: cross-references could not be checked; the first note says why".to_owned();
    }
    let references = report.new.iter().filter(|finding| finding.is_reference()).count();
    let mut parts = vec![count(references, "new broken reference")];
    if report.new.len() > references {
        parts.push(count(report.new.len() - references, "other new warning"));
    }
    let fixed = report.fixed.iter().filter(|finding| report.fail_on.counts(finding)).count();
    let uncertain = report.uncertain.iter().filter(|finding| report.fail_on.counts(finding)).count();
    let rest = [(uncertain, "uncertain"), (fixed, "fixed"), (report.unchanged, "already broken")];
    parts.extend(rest.iter().filter(|(number, _)| *number > 0).map(|(number, what)| format!("{number} {what}")));
    parts.extend((!report.removed.is_empty()).then(|| format!("{} removed", wording::removed(report))));
    parts.extend(report.partial.then(|| "not everything was checked".to_owned()));
    format!("{}: {}", report.verdict.as_str(), parts.join(", "))
}

fn diagnostic<V: Copy>(finding: &Finding<V>, level: Level<'static>) -> Group<'static> {
    let mut group = Group::with_title(level.primary_title(inert(&subject(finding))));
    let path = finding.full_path().as_deref().map(inert);
    let line = finding.line.map(|line| line.get() as usize);
    match (path, line, &finding.excerpt) {
        (Some(path), Some(line), Some(excerpt)) => group = group.element(snippet(excerpt).path(path).line_start(line)),
        (Some(path), Some(line), None) => group = group.element(Origin::path(path).line(line)),
        (Some(path), None, _) => group = group.element(Origin::path(path)),
        (None, ..) => {}
    }
    let said = finding.is_reference().then(|| said(finding));
    let moved = (finding.moved_from.as_deref()).map(|old_path| {
        format!("this change moves the file from {}, and {}", quote(old_path), wording::RELATIVE_LINKS)
    });
    let remarks =
        said.into_iter().chain(moved.or_else(|| finding.cause.as_ref().map(cause))).chain(finding.reason.clone());
    group = group.elements(remarks.map(|remark| Level::NOTE.message(inert(&remark))));
    if let Some(keep_alive) = &finding.keep_alive {
        group = group.element(Level::HELP.message(inert(&keep_alive.advice)));
    }
    if let Some(suggestion) = &finding.suggestion {
        let when = if finding.keep_alive.is_some() { "after the merge, " } else { "" };
        let written = suggestion.for_people();
        // A quotation cannot hold the backticks of ":ref:`label`".
        let written = if written.contains('`') { written.to_owned() } else { quote(written) };
        group = group.element(Level::HELP.message(inert(&format!("{when}write {written} instead"))));
    }
    group
}

fn snippet(excerpt: &Excerpt) -> Snippet<'static, annotate_snippets::Annotation<'static>> {
    let part = |text: Option<&str>| inert(text.unwrap_or_default().trim_start_matches('\u{feff}'));
    let before = part(excerpt.text.get(..excerpt.span.start));
    let target = part(excerpt.text.get(excerpt.span.clone()));
    let span = before.len()..before.len() + target.len();
    let source = before + &target + &part(excerpt.text.get(excerpt.span.end..));
    Snippet::source(source).annotation(AnnotationKind::Primary.span(span))
}

fn subject<V>(finding: &Finding<V>) -> String {
    match wording::target(finding) {
        Some(target) if wording::is_markup(finding) => format!("broken link markup {}", quote(target)),
        Some(target) => format!("broken reference to {} {}", finding.noun, quote(target)),
        None => said(finding),
    }
}

fn said<V>(finding: &Finding<V>) -> String {
    if finding.is_logged() { format!("{} says: {}", finding.tool, finding.message) } else { finding.message.clone() }
}

fn within<V: Copy>(finding: &Finding<V>) -> String {
    match (&finding.path, finding.line) {
        (Some(path), Some(line)) => format!(" at {path}:{line}"),
        (Some(path), None) => format!(" in {path}"),
        (None, _) => String::new(),
    }
}

fn cause(cause: &Cause) -> String {
    let (noun, name) = (cause.noun, quote(&cause.name));
    let place = cause.line.map(|line| format!(" ({}:{line})", cause.path)).unwrap_or_default();
    match &cause.renamed_to {
        Some(new_name) => format!("this change renames the {noun} {name} to {}{place}", quote(new_name)),
        None => format!("this change removes the {noun} {name}{place}"),
    }
}

pub(super) fn notes(notes: &[String]) -> impl Iterator<Item = String> {
    notes.iter().map(|note| format!("note: {note}"))
}

pub(super) fn lines(lines: impl Iterator<Item = String>) -> String {
    lines.map(|line| inert(line.trim_end()) + "\n").collect()
}

pub(super) fn joined(mut blocks: Vec<String>) -> String {
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}
