//! A release may copy all pages into a folder for its version. The author of that copy did not break their links.

use std::collections::{HashMap, HashSet};

use super::context::Context;
use super::links::{add_findings, logged_in};
use crate::analysis::build::runs;
use crate::analysis::coverage::prose::is_page;
use crate::analysis::model::finding::{Finding, Report};
use crate::analysis::model::lines::Head;
use crate::analysis::text::{paths, quote, regex};

/// Whoever copies fewer pages writes new pages, and answers for their links.
const MIN_COPIES: usize = 3;

/// A file's name, a whole line of that file, and the start of a reference in that line.
type Spelling = (String, String, usize);

/// Makes a new finding uncertain if it stands in an added file, and a file of the same name has the same fault in the
/// same line. `unlogged` are the findings that both sides have and that no log reports.
pub(super) fn excuse(report: &mut Report, context: &Context<'_>, unlogged: Vec<Finding<Head>>) {
    let tree = context.head.tree;
    let is_added = |path: &str| tree.change(path).is_some_and(|change| change.old_path.is_none());
    let in_added_files = report.new.iter().filter_map(Finding::own_path).filter(|path| is_added(path));
    let names: HashSet<_> = in_added_files.map(paths::file_name).collect();
    // A fault that stopped the build has broken the docs, wherever that fault comes from.
    if names.is_empty() || runs(&context.evidence.head).any(|run| !run.wrote_its_site()) {
        return;
    }
    let older_names: HashSet<_> = tree.all_paths().filter(|path| !is_added(path)).map(paths::file_name).collect();
    let copies = tree.changed_paths().filter(|path| is_added(path) && older_names.contains(paths::file_name(path)));
    let is_whole_copy = copies.filter(|path| is_page(path)).count() >= MIN_COPIES;
    let namesakes = tree.all_paths().filter(|path| names.contains(paths::file_name(path)) && !is_added(path)).collect();
    let new_places: HashSet<_> = report.new.iter().map(|finding| (finding.path.clone(), finding.line)).collect();
    let older = logged_in(context.head, &namesakes).into_iter().chain(unlogged);
    let older = older.filter(|finding| !new_places.contains(&(finding.path.clone(), finding.line)));
    let originals: HashMap<_, _> = older.filter_map(|finding| spelling(&finding).zip(finding.path)).collect();

    let original_of = |finding: &Finding<Head>| {
        finding.own_path().filter(|path| is_added(path) && (is_whole_copy || is_in_version_folder(path)))?;
        originals.get(&spelling(finding)?).filter(|original| !is_added(original))
    };
    for finding in &mut report.new {
        finding.reason = original_of(finding)
            .map(|path| format!("This file looks like a copy of {}, where the link was already broken.", quote(path)));
    }
    let copies = report.new.extract_if(.., |finding| finding.reason.is_some()).collect();
    add_findings(&mut report.uncertain, copies, context.ignores);
}

/// `v1/`, `version-2.0/`, `next/`
fn is_in_version_folder(path: &str) -> bool {
    regex!(r"(?:^|[/_-])(?:v[0-9][\w.-]*|[0-9]+\.[\w.-]+|latest|stable|next)/").is_match(path)
}

fn spelling(finding: &Finding<Head>) -> Option<Spelling> {
    let excerpt = finding.excerpt.as_ref()?;
    Some((paths::file_name(finding.own_path()?).to_owned(), excerpt.text.clone(), excerpt.span.start))
}

#[cfg(test)]
mod tests {
    use crate::analysis::testing::{Case, sphinx};

    #[test]
    fn a_copy_is_not_blamed_for_the_markup_that_was_broken_in_the_original() {
        let page = "Read [the prices] (prices.md).\n";
        let case = || Case::without_build().file("next/notes.md", page);
        assert_eq!(case().add("v1/notes.md", page).report().verdict.as_str(), "pass");
        assert_eq!(case().add("v1/other.md", page).report().verdict.as_str(), "fail");
    }

    #[test]
    fn outside_a_versions_folder_only_a_copy_of_several_pages_is_excused() {
        let page = "Read [the prices] (prices.md).\n";
        let verdict = |names: &[&str]| {
            let copy =
                |case: Case, name| case.file(&format!("gas/{name}.md"), page).add(&format!("wood/{name}.md"), page);
            names.iter().fold(Case::without_build(), copy).report().verdict.as_str()
        };
        assert_eq!([verdict(&["a"]), verdict(&["a", "b", "c"])], ["fail", "pass"]);

        let package = |case: Case, name| case.file(&format!("gas/{name}"), page).add(&format!("wood/{name}"), page);
        let report = ["README.md", "index.ts", "package.json"].iter().fold(Case::without_build(), package).report();
        assert_eq!(report.verdict.as_str(), "fail");
    }

    #[test]
    fn a_copy_is_blamed_for_a_warning_only_if_that_warning_is_new_in_the_original_too() {
        let page = "See :ref:`prices`.\n";
        let [original, copy] =
            ["next", "v1"].map(|it| format!("docs/{it}/notes.rst:1: WARNING: undefined label: 'prices'"));
        let with_base = |warnings: &[&str]| {
            let case = Case::new(sphinx(warnings), sphinx(&[&original, &copy]));
            case.file("docs/next/notes.rst", page).add("docs/v1/notes.rst", page)
        };
        with_base(&[&original]).check(&["pass", "uncertain docs/v1/notes.rst:1 prices"]);
        with_base(&[]).check(&["fail", "new docs/next/notes.rst:1 prices", "new docs/v1/notes.rst:1 prices"]);
    }
}
