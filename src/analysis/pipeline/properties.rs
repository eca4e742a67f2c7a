//! Laws of the comparison, over made-up Sphinx projects.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::evidence::Evidence;
use crate::analysis::build::Build;
use crate::analysis::model::finding::{Report, Verdict};
use crate::analysis::repo::patch::Patch;
use crate::analysis::repo::snapshot::Snapshot;

/// Few, so that most are used more than once.
const TARGETS: usize = 4;

#[derive(Clone, Debug)]
struct GeneratedPage {
    path: String,
    /// Each a serial number, and the missing label that its second line refers to.
    paragraphs: Vec<(usize, Option<usize>)>,
}

impl GeneratedPage {
    fn text(&self) -> String {
        let paragraphs = self.paragraphs.iter().map(|(serial, target)| {
            let reference = target.map(|target| format!(":ref:`lost-{target}`")).unwrap_or_default();
            format!("Paragraph {serial} begins\nand {serial} has {reference} at {serial} ends.\n\n")
        });
        paragraphs.collect()
    }
}

/// Everything about a head that should make no difference.
#[derive(Clone, Debug)]
struct Noise {
    insertions: Vec<(Index, Index)>,
    renames: Vec<Index>,
    swaps: Vec<(Index, Index)>,
    checkout: &'static str,
    has_sources: bool,
}

fn project() -> impl Strategy<Value = Vec<GeneratedPage>> {
    let page = prop::collection::vec(prop::option::of(0..TARGETS), 1..8);
    prop::collection::vec(page, 1..5).prop_map(|pages| {
        let pages = pages.into_iter().enumerate().map(|(number, targets)| GeneratedPage {
            path: format!("docs/page{number}.rst"),
            paragraphs: targets
                .into_iter()
                .enumerate()
                .map(|(serial, target)| (100 * number + serial, target))
                .collect(),
        });
        pages.collect()
    })
}

fn noise() -> impl Strategy<Value = Noise> {
    let pairs = || prop::collection::vec(any::<(Index, Index)>(), 0..6);
    let checkouts = vec!["/home/runner/work/kiln/kiln", "/srv/other place/7", r"D:\a\kiln\kiln"];
    (pairs(), prop::collection::vec(any::<Index>(), 0..3), pairs(), prop::sample::select(checkouts), any::<bool>())
        .prop_map(|(insertions, renames, swaps, checkout, has_sources)| Noise {
            insertions,
            renames,
            swaps,
            checkout,
            has_sources,
        })
}

fn insert(pages: &mut [GeneratedPage], (page, position): (Index, Index), paragraph: (usize, Option<usize>)) {
    let paragraphs = &mut page.get_mut(pages).paragraphs;
    paragraphs.insert(position.index(paragraphs.len() + 1), paragraph);
}

fn disturbed(base: &[GeneratedPage], noise: &Noise) -> Vec<GeneratedPage> {
    let mut head = base.to_vec();
    for (serial, &place) in noise.insertions.iter().enumerate() {
        insert(&mut head, place, (1000 + serial, None));
    }
    for page in &noise.renames {
        let page = page.get_mut(&mut head);
        page.path = page.path.replace("/page", "/moved/leaf");
    }
    head
}

fn build(pages: &[GeneratedPage], checkout: &str, swaps: &[(Index, Index)]) -> Build {
    let mut warnings = Vec::new();
    for page in pages {
        for (position, (_, target)) in page.paragraphs.iter().enumerate() {
            let place = format!("{checkout}/{}:{}", page.path, 3 * position + 1);
            warnings
                .extend(target.map(|target| format!("{place}: WARNING: undefined label: 'lost-{target}' [ref.ref]\n")));
        }
    }
    let length = warnings.len();
    if length > 0 {
        for (one, other) in swaps.iter() {
            warnings.swap(one.index(length), other.index(length));
        }
    }
    Build::read(format!("Running Sphinx v8.2.3\n{}build succeeded.\n", warnings.concat()).as_bytes(), &[]).unwrap()
}

fn compare(base: &[GeneratedPage], head: &[GeneratedPage], noise: &Noise) -> Report {
    let (mut patch, mut sources) = (String::new(), Snapshot::default());
    for (old, new) in base.iter().zip(head) {
        let (from, to, old_text, new_text) = (&old.path, &new.path, old.text(), new.text());
        sources.add(to.clone(), 0, new_text.as_bytes()).unwrap();
        if from != to || old_text != new_text {
            writeln!(patch, "diff --git a/{from} b/{to}").unwrap();
        }
        if from != to {
            write!(patch, "rename from {from}\nrename to {to}\n").unwrap();
        }
        if old_text != new_text {
            let mut options = diffy::DiffOptions::new();
            options.set_original_filename(format!("a/{from}")).set_modified_filename(format!("b/{to}"));
            write!(patch, "{}", options.create_patch(&old_text, &new_text)).unwrap();
        }
    }
    let evidence = Evidence {
        base: vec![build(base, "/build/main", &[])],
        head: vec![build(head, noise.checkout, &noise.swaps)],
        patch: Some(Patch::parse(patch.as_bytes()).unwrap()),
        ..Evidence::default()
    };
    super::compare(&evidence, noise.has_sources.then_some(&sources)).report
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_project_against_itself_has_nothing_new_or_fixed(base in project(), noise in noise()) {
        let report = compare(&base, &base, &noise);
        let references = base.iter().flat_map(|page| &page.paragraphs).filter(|(_, target)| target.is_some()).count();
        prop_assert_eq!((report.verdict, report.new.len(), report.fixed.len(), report.unchanged), (Verdict::Pass, 0, 0, references));
    }

    #[test]
    fn shifts_order_renames_and_the_checkout_change_nothing(base in project(), noise in noise()) {
        let report = compare(&base, &disturbed(&base, &noise), &noise);
        prop_assert_eq!((report.verdict, report.new.len(), report.fixed.len(), report.uncertain.len()), (Verdict::Pass, 0, 0, 0));
    }

    #[test]
    fn a_moved_paragraph_is_neither_new_nor_fixed(base in project(), noise in noise(), from: (Index, Index), to: (Index, Index)) {
        let mut head = disturbed(&base, &noise);
        let paragraphs = &mut from.0.get_mut(&mut head).paragraphs;
        let paragraph = paragraphs.remove(from.1.index(paragraphs.len()));
        insert(&mut head, to, paragraph);
        let report = compare(&base, &head, &noise);
        prop_assert_eq!((report.verdict, report.new.len(), report.fixed.len()), (Verdict::Pass, 0, 0));
    }

    #[test]
    fn any_added_reference_is_found_on_its_line(base in project(), noise in noise(), place: (Index, Index), target in 0..=TARGETS) {
        const SERIAL: usize = 2000;
        let mut head = disturbed(&base, &noise);
        insert(&mut head, place, (SERIAL, Some(target)));
        let page = place.0.get(&head);
        let line = 3 * page.paragraphs.iter().position(|(serial, _)| *serial == SERIAL).unwrap() + 2;
        let report = compare(&base, &head, &noise);
        let found: Vec<_> = report.new.iter().map(|new| (new.path.clone(), new.line.map(|line| line.get() as usize), new.target.clone())).collect();
        prop_assert_eq!(report.verdict, Verdict::Fail);
        prop_assert_eq!(found, [(Some(page.path.clone()), Some(line), Some(format!("lost-{target}")))]);
    }
}
