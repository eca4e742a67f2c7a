use proptest::prelude::*;

use super::*;
use crate::analysis::model::finding::{Cause, Finding};
use crate::analysis::report::escape::tests::{hostile, parse, seeded};
use crate::analysis::report::samples::{self, broken, context, misspelt, orphaned};

fn build(side: Side, name: &str, commit: &str) -> BuildLink {
    BuildLink { side, name: name.into(), commit: commit.into(), url: Some(format!("https://ci.example/{commit}")) }
}

/// Every field that comes from outside holds `text`.
fn saturated(text: &str, findings: u32) -> Report {
    let finding = |line| {
        let mut finding = misspelt(text, &format!("old{text}\n"), "old", &format!("{text}x")).remove(0);
        (finding.tool, finding.message, finding.target) = (text.into(), text.into(), Some(text.into()));
        finding.cause = if line % 2 == 0 { orphaned(&format!("{text}{line}"), text, line).cause } else { None };
        finding.cause.iter_mut().for_each(|cause| (cause.path, cause.renamed_to) = (text.into(), Some(text.into())));
        finding
    };
    let mut found = samples::report((0..findings).map(finding).collect());
    found.new.push(Finding { target: None, ..finding(1) });
    found.uncertain = vec![Finding { reason: Some(text.into()), ..finding(1) }];
    found.fixed = vec![broken(text, text, 1)];
    found.notes = vec![text.into(); 2];
    found.builds = vec![build(Side::Head, text, text), build(Side::Base, text, text)];
    found
}

#[test]
fn a_review_says_what_broke_where_and_what_to_do() {
    let mut new = misspelt("faq.rst", "See :ref:`proxy`.\n", "proxy", "network");
    new[0].cause = orphaned("proxy", "", 1).cause.map(|cause| Cause { renamed_to: Some("network".into()), ..cause });
    new.push(broken("limits", "user guide.rst", 7));
    let builds = vec![build(Side::Base, "docs", "bbbbbbb2"), build(Side::Head, "docs", "aaaaaaa1")];
    let found = Report { builds, unchanged: 214, ..samples::report(new) };
    assert_eq!(report(&found, &context()), include_str!("expected-review.md"));
}

#[test]
fn a_long_review_leads_with_the_remedy_and_names_each_file_once() {
    let new = ["a.rst", "b.rst"].into_iter().flat_map(|path| misspelt(path, &"old\n".repeat(9), "old", "new"));
    let cause = orphaned("old", "", 1).cause.map(|cause| Cause { renamed_to: Some("new".into()), ..cause });
    let mut found = samples::report(new.map(|finding| Finding { cause: cause.clone(), ..finding }).collect());
    found.notes = vec!["The build did not check API references.".into()];
    let context = RenderContext { base_branch: Some("v2".into()), waiver_label: Some("ok".into()), ..context() };
    let markdown = report(&found, &context);
    let parts =
        ["`xref-guard check --against origin/v2 --fix`", "label `ok`", "<b>Patch</b>", "- in `a.rst`, lines [1]"];
    assert!(parts.map(|part| markdown.find(part).expect(part)).is_sorted(), "{markdown}");
    assert_eq!(markdown.matches("`b.rst").count(), 1);
    assert!(markdown.rsplit("</details>").next().unwrap().contains("did not check API references"));
}

#[test]
fn an_inconclusive_report_leads_with_its_reason() {
    let markdown = report(&samples::inconclusive(), &context());
    assert!(markdown.starts_with("### ⚠️ Cross-references could not be checked\n\nThe build died. Repair it.\n"));
}

#[test]
fn a_cut_list_gives_the_full_count_and_spares_the_short_ones() {
    let many = (1..=1500).map(|line| orphaned("common", "a.rst", line));
    let found = samples::report(many.chain([orphaned("rare", "b.rst", 1), broken("typo", "c.rst", 1)]).collect());
    let markdown = report(&found, &context());
    assert!((COMMENT_BYTES / 2..=COMMENT_BYTES).contains(&markdown.len()));
    for part in ["breaks 1502 cross-references", "of these 1500. The [job summary]", "`b.rst:1`", "`c.rst:1`"] {
        assert!(markdown.contains(part), "{part}");
    }
    assert!(summary(&found, &context()).contains("a.rst?plain=1#L1500"));
}

#[test]
fn the_longest_texts_still_fit() {
    for text in ["🙂".repeat(3000), "`".repeat(3000), "@ ".repeat(3000)] {
        let found = Report { verdict: Verdict::Inconclusive, ..saturated(&text, 8) };
        assert!(within(&found, &context(), 16_000).len() <= 16_000);
    }
}

#[test]
fn a_patch_that_markdown_would_spoil_is_left_to_the_command() {
    let markdown = report(&samples::report(misspelt("a.rst", "old\r\n", "old", "new")), &context());
    assert!(markdown.contains("`--format patch`") && !markdown.contains("```"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn outside_text_stays_inert_and_hides_nothing(text in hostile(), findings in prop::sample::select(vec![2, 30])) {
        let found = saturated(&text, findings);
        let (finding, cause) = (&found.new[0], found.new[0].cause.as_ref().unwrap());
        let on_finding = comment::on_finding(finding, Some(&text));
        let texts = [
            report(&found, &RenderContext { remark: Some(text.clone()), base_branch: Some(text.clone()), waiver_label: Some(text.clone()), ..context() }),
            comment::on_cause(cause, &[finding], None, &context()),
            comment::moved(&on_finding, &context()),
            comment::repaired(&on_finding, &context()),
            on_finding,
        ];
        for markdown in texts {
            let parsed = parse(&format!("{markdown}\n\nend"));
            prop_assert!(!parsed.live.contains("evil") && parsed.live.ends_with("end"), "{markdown}");
            prop_assert_eq!(parsed.live.matches("<details").count(), parsed.live.matches("</details>").count());
            let is_ours = |link: &String| link.starts_with("https://github.example/") || link.starts_with("https://ci.example/");
            prop_assert!(parsed.links.iter().all(is_ours), "{markdown}");
        }
    }
}

#[test]
fn a_link_in_a_moved_file_is_not_called_misspelt() {
    let finding = Finding { moved_from: Some("a.md".into()), ..broken("b.md", "guide/a.md", 1) };
    let comment = comment::on_finding(&finding, None);
    let review = report(&samples::report(vec![finding]), &context());
    assert!(review.contains("**Moving a file broke 1 link in it**") && !review.contains("Correct"), "{review}");
    assert!(comment.contains("This file moved from `a.md`") && !comment.contains("Correct"), "{comment}");

    let with_cause = Finding { moved_from: Some("a.md".into()), ..orphaned("b.md", "guide/a.md", 1) };
    let review = report(&samples::report(vec![with_cause]), &context());
    assert!(review.contains("Update 1 link in that file"), "{review}");
}

#[test]
fn a_link_that_no_log_reports_is_shown_with_its_reason() {
    let reason = "This is not shown as a link, because a space follows the text.";
    let finding =
        Finding { tool: "links".into(), noun: "link markup", message: reason.into(), ..broken("[a] (b)", "a.md", 1) };
    let comment = comment::on_finding(&finding, None);
    for text in [comment, report(&samples::report(vec![finding]), &context())] {
        assert!(text.contains(reason) && !text.contains("target"), "{text}");
    }
}
