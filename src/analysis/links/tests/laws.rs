//! Three laws that hold for any change to a small MkDocs project, whichever witnesses are at hand.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::project::{GeneratedLink, HEADINGS, PAGES, Project, Style};
use crate::analysis::model::finding::{Finding, Report, Verdict};
use crate::analysis::model::lines::Head;
use crate::analysis::pipeline::{self, Evidence, Mode};
use crate::analysis::testing::{Case, outline};

/// What the engine is shown besides the patch and the head's sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Witnesses {
    Sources,
    Logs,
    Sites,
    LogsAndSites,
}

const ALL_WITNESSES: [Witnesses; 4] = [Witnesses::Sources, Witnesses::Logs, Witnesses::Sites, Witnesses::LogsAndSites];

#[derive(Clone, Copy, Debug)]
enum ProjectEdit {
    MovePage(usize),
    DeletePage(usize),
    RewordHeading { page: usize, heading: usize },
    AddLinkWithTypo(GeneratedLink),
}

fn report(base: &Project, head: &Project, witnesses: Witnesses) -> Report {
    let mut case = Case::new(base.log(), head.log());
    for (before, after) in base.files().into_iter().zip(head.files()) {
        case = match (before, after) {
            (Some(before), Some(after)) => case.rename((&before.0, &before.1), (&after.0, &after.1)),
            (Some((path, text)), None) => case.delete(&path, &text),
            (None, _) => case,
        };
    }
    let mut evidence = case.evidence();
    if matches!(witnesses, Witnesses::Sources | Witnesses::Sites) {
        evidence = Evidence { base: Vec::new(), head: Vec::new(), ..evidence };
    }
    match witnesses {
        Witnesses::Sources => evidence.mode = Mode::SkippedBuild,
        Witnesses::Logs => {}
        Witnesses::Sites | Witnesses::LogsAndSites => {
            (evidence.base_site, evidence.head_site) = (Some(base.site()), Some(head.site()));
        }
    }
    pipeline::compare(&evidence, case.sources().as_ref()).report
}

fn edited(base: &Project, edit: ProjectEdit) -> Project {
    let mut head = base.clone();
    match edit {
        ProjectEdit::MovePage(page) => head.move_page(page),
        ProjectEdit::DeletePage(page) => head.delete_page(page),
        ProjectEdit::RewordHeading { page, heading } => head.reword_heading(page, heading),
        ProjectEdit::AddLinkWithTypo(reference) => head.add_link(reference, true),
    }
    head
}

fn place(finding: &Finding<Head>) -> (String, u32) {
    (finding.path.clone().unwrap_or_default(), finding.line.map_or(0, |line| line.get()))
}

/// The finding's line, after its fix.
fn fixed_line(finding: &Finding<Head>) -> Option<String> {
    let (excerpt, fix) = (finding.excerpt.as_ref()?, finding.suggestion.as_ref()?.replacement.as_ref()?);
    let mut line = excerpt.text.clone();
    line.replace_range(excerpt.span.clone(), fix);
    Some(line)
}

fn references() -> impl Strategy<Value = GeneratedLink> {
    let style = prop::sample::select(&[Style::Markdown, Style::RawHtml, Style::FullUrl][..]);
    (0..=PAGES, 0..PAGES, prop::option::of(0..HEADINGS), style)
        .prop_filter("a link leads to another page", |(holder, page, ..)| holder != page)
        .prop_map(|(holder, page, heading, style)| GeneratedLink { holder, page, heading, style })
}

fn projects() -> impl Strategy<Value = Project> {
    // MkDocs reports a page's links to one missing anchor once, so each holder links to each page once at most.
    let links = prop::collection::vec(references(), 6..14).prop_map(|all| {
        all.into_iter().map(|link| ((link.holder, link.page), link)).collect::<BTreeMap<_, _>>().into_values()
    });
    (links, any::<bool>()).prop_map(|(links, pages_are_folders)| {
        let mut project = Project::new(pages_are_folders);
        for link in links {
            project.add_link(link, false);
        }
        project
    })
}

fn edits() -> impl Strategy<Value = ProjectEdit> {
    prop_oneof![
        (0..PAGES).prop_map(ProjectEdit::MovePage),
        (0..PAGES).prop_map(ProjectEdit::DeletePage),
        (0..PAGES, 0..HEADINGS).prop_map(|(page, heading)| ProjectEdit::RewordHeading { page, heading }),
        references().prop_map(ProjectEdit::AddLinkWithTypo),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn logs_sources_and_sites_never_contradict_each_other(base in projects(), edit in edits()) {
        let head = edited(&base, edit);
        let broken = head.broken_places();
        let mut fixes: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for witnesses in ALL_WITNESSES {
            let report = report(&base, &head, witnesses);
            let context = format!("{witnesses:?}: {:#?}", outline(&report));
            let new: Vec<_> = report.new.iter().map(place).collect();
            // Only a built site is sure about an address that the change wrote. Other witnesses may be in doubt.
            let has_site = matches!(witnesses, Witnesses::Sites | Witnesses::LogsAndSites);
            let may_doubt = matches!(edit, ProjectEdit::AddLinkWithTypo(_)) && !has_site;
            let doubted = report.uncertain.iter().map(place);
            let mut found: Vec<_> = if may_doubt { new.iter().cloned().chain(doubted).collect() } else { new.clone() };
            found.sort();
            prop_assert_eq!(&found, &broken, "{}", context);
            prop_assert_eq!(report.verdict == Verdict::Fail, !new.is_empty(), "{}", context);
            for finding in report.new.iter().chain(&report.uncertain) {
                fixes.entry(place(finding)).or_default().extend(fixed_line(finding));
            }
        }
        prop_assert!(fixes.values().all(|lines| lines.len() <= 1), "{:#?}", fixes);
    }

    #[test]
    fn every_offered_fix_resolves_in_the_head(base in projects(), edit in edits()) {
        let head = edited(&base, edit);
        for witnesses in ALL_WITNESSES {
            let report = report(&base, &head, witnesses);
            for finding in report.new.iter().chain(&report.uncertain) {
                let (holder, fixed) = (place(finding).0, fixed_line(finding));
                // Without this, offering nothing would satisfy the law.
                let has_successor = !matches!(edit, ProjectEdit::DeletePage(_));
                prop_assert_eq!(fixed.is_some(), has_successor, "{:?}: {:#?}", witnesses, outline(&report));
                prop_assert!(fixed.iter().all(|line| head.resolves(&holder, line)), "{:?}: {:?}", witnesses, fixed);
            }
        }
    }

    #[test]
    fn repairing_one_link_never_pays_for_breaking_another(
        project in projects(),
        repaired in references(),
        other_holder in 0..=PAGES,
    ) {
        let written = GeneratedLink { holder: other_holder, ..repaired };
        prop_assume!(written.holder != written.page && written.holder != repaired.holder);
        let (mut base, mut head) = (project.clone(), project);
        base.add_link(repaired, true);
        head.add_link(repaired, false);
        head.add_link(written, true);
        for witnesses in ALL_WITNESSES {
            let report = report(&base, &head, witnesses);
            let found: Vec<_> = report.new.iter().chain(&report.uncertain).map(place).collect();
            prop_assert_eq!(found, head.broken_places(), "{:?}: {:#?}", witnesses, outline(&report));
            let has_site = matches!(witnesses, Witnesses::Sites | Witnesses::LogsAndSites);
            prop_assert!(!has_site || report.verdict == Verdict::Fail, "{:?}: {:#?}", witnesses, outline(&report));
        }
    }
}
