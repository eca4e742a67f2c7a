use super::*;
use crate::analysis::testing::Case;
use crate::analysis::tool::testing::{identities, runs};

fn run(rest: &str) -> Run {
    let mut runs = runs(&TOOL, &format!("[INFO] [en] Creating an optimized production build...\n{rest}"));
    assert_eq!(runs.len(), 1);
    runs.remove(0)
}

#[test]
fn a_link_printed_by_both_compilers_and_by_route_counts_once_for_each_use() {
    let by_file = "[WARNING] Docs markdown link couldn't be resolved: (./b.md) in source file \"/w/docs/a.md\" for version current\n";
    let by_route = "- Broken link on source page path = /docs/a:\n   -> linking to ./b.md (resolved as: /docs/b.md)";
    assert_eq!(identities(&run(&(by_file.repeat(2) + by_route))), ["b.md"]);
    assert_eq!(identities(&run(&(by_file.repeat(4) + by_route))), ["b.md", "b.md"]);
}

#[test]
fn lists_are_read_behind_a_prefix() {
    let run = run("
site:build: [WARNING] Docusaurus found broken links!
site:build: - On source page path = /404.html:
site:build:    -> linking to /footer
site:build: - On source page path = /docs/a:
site:build:    -> linking to /footer
site:build:    -> linking to b (resolved as: /docs/b)
site:build: [SUCCESS] Generated static files in \"build\".");
    assert_eq!(identities(&run), ["/footer", "/docs/b"]);
    assert_eq!(run.ending, Ending::Complete);
}

#[test]
fn fatal_references_stop_the_build() {
    for (log, identity) in [
        ("Cause: Image docs/img/a.png used in docs/a.md not found.", "docs/img/a.png"),
        ("Cause: Markdown link with URL `./b.md#c` in source file \"docs/a.md\" (3:1) couldn't be resolved.", "b.md"),
        ("Module not found: Error: Can't resolve './img/a.png' in '/w/docs'", "img/a.png"),
        ("  [cause]: Error: Couldn't find any doc with id \"intro\" in version \"current\".", "intro"),
        (
            "Error: Invalid sidebar file at \"sidebars.js\".\nThese sidebar document ids do not exist:\n- a/b\n\nAvailable document ids are:\n- c",
            "a/b",
        ),
    ] {
        let run = run(&format!("[ERROR] Unable to build website for locale en.\n{log}"));
        assert_eq!((identities(&run), &run.ending), (vec![identity], &Ending::Stopped), "{log}");
    }
}

#[test]
fn a_throw_on_links_leaves_anchors_unchecked() {
    let run =
        run("[ERROR] Error: Unable to build website for locale en.\n  [cause]: Error: Docusaurus found broken links!");
    assert_eq!((run.ending, run.checks), (Ending::Complete, vec![(&ANCHORS, false)]));
}

#[test]
fn mavens_errors_are_no_run() {
    assert!(runs(&TOOL, "[INFO] Building Docusaurus site\n[ERROR] Failed to execute goal").is_empty());
}

const FRENCH: &str = "i18n/fr/docusaurus-plugin-content-docs/current";
/// Each gives the site the base URL `/kiln/`, the last one by a step that edits the file before the build.
const BASE_URLS: [&str; 4] =
    ["baseUrl: '/kiln/'", "baseUrl: preview ? '/' : '/kiln/'", "baseUrl: `/${name}/`", "baseUrl: '/draft/'"];

/// The log of one locale, in which the page `cones` below `top` may have one broken link or anchor.
fn locale_log(locale: &str, top: &str, broken: Option<(&str, &str)>) -> String {
    let list = broken.map(|(noun, link)| {
        format!(
            "[WARNING] Docusaurus found broken {noun}s!\n- Broken {noun} on source page path = {top}/docs/cones:\n   \
             -> linking to {link} (resolved as: {top}/docs/{link})\n"
        )
    });
    format!(
        "[INFO] [{locale}] Creating an optimized production build...\n{}[SUCCESS] Generated static files in \"build\".\n",
        list.unwrap_or_default()
    )
}

/// The French page `firing` lacks the heading `Soak`, before the change and after it.
fn translated(base_url: &str, base: String, head: String) -> Case {
    Case::new(base, head)
        .file("docusaurus.config.js", &format!("export default {{ {base_url} }};\n"))
        .file("docs/cones.md", "# Cones\n\nSee [the soak](firing#soak).\n")
        .file(&format!("{FRENCH}/firing.md"), "# Cuisson\n\n## Palier\n")
}

#[test]
fn a_link_that_is_broken_in_a_translation_does_not_hide_that_it_breaks_in_the_original() {
    let anchor = Some(("anchor", "firing#soak"));
    let french = locale_log("fr", "/kiln/fr", anchor);
    let [base, head] = [None, anchor].map(|broken| locale_log("en", "/kiln", broken) + &french);
    for base_url in BASE_URLS {
        let case = translated(base_url, base.clone(), head.clone());
        let case = case.edit("docs/firing.md", "# Firing\n\n## Soak\n", "# Firing\n");
        let expected = ["fail", "new docs/cones.md:3 firing#soak, cause docs/firing.md:3"];
        case.clone().check(&expected);
        case.file(&format!("{FRENCH}/cones.md"), "# Montres\n\nVoir [le palier](firing#soak).\n").check(&expected);
    }
}

#[test]
fn a_link_of_a_translated_page_is_placed_in_the_translation() {
    let expected = format!("new {FRENCH}/cones.md:5 glazes");
    // The second is the only locale of its build.
    for top in ["/kiln/fr", "/kiln"] {
        for base_url in BASE_URLS {
            let [base, head] = [None, Some(("link", "glazes"))].map(|broken| locale_log("fr", top, broken));
            Case::new(base, head)
                .file("docusaurus.config.js", &format!("export default {{ {base_url} }};\n"))
                .file("docs/cones.md", "# Cones\n\nSee [glazes](glazes).\n")
                .edit(
                    &format!("{FRENCH}/cones.md"),
                    "# Montres\n",
                    "# Montres\n\nEnfin.\n\nVoir [les émaux](glazes).\n",
                )
                .check(&["fail", &expected]);
        }
    }
}

#[test]
fn a_page_without_a_translation_has_its_broken_link_once_for_all_locales() {
    let log = |broken| locale_log("en", "/kiln", broken) + &locale_log("fr", "/kiln/fr", broken);
    for base_url in BASE_URLS {
        translated(base_url, log(None), log(Some(("link", "firing#soak"))))
            .edit("docs/firing.md", "---\nid: firing\n---\n", "---\nid: firing\ndraft: true\n---\n")
            .check(&["fail", "new docs/cones.md:3 firing#soak"]);
    }
}

#[test]
fn a_translation_gets_no_fix_from_a_rename_among_the_originals() {
    let warning = format!(
        "[WARNING] Markdown link with URL `./firing.md` in source file \"{FRENCH}/cones.md\" (1:1) couldn't be resolved.\n[SUCCESS]"
    );
    let clean = locale_log("fr", "/fr", None);
    translated("baseUrl: '/'", clean.clone(), clean.replace("[SUCCESS]", &warning))
        .file(&format!("{FRENCH}/cones.md"), "[Cuisson](./firing.md)\n")
        .rename(("docs/firing.md", "# Firing\n"), ("docs/heating.md", "# Firing\n"))
        .check(&["fail", &format!("new {FRENCH}/cones.md:1 ./firing.md, cause docs/firing.md")]);
}

#[test]
fn a_generated_page_is_not_taken_for_a_function_of_its_name() {
    let [base, head] = [None, Some(("link", "glazes"))].map(|broken| locale_log("en", "", broken));
    Case::new(base, head)
        .file("docusaurus.config.js", "export default { baseUrl: '/' };\n")
        .edit("src/kiln.ts", "export function fire() {}\n", "export function cones() {}\n")
        .check(&["fail", "new ? glazes"]);
}

#[test]
fn a_redirect_to_a_missing_page_stops_the_build() {
    let clean = locale_log("en", "", None);
    let stopped = "[INFO] [en] Creating an optimized production build...
[ERROR] Error: Unable to build website for locale en.
  [cause]: Error: You are trying to create client-side redirections to invalid paths.

  These paths are redirected to but do not exist:
  - /docs/cones

  Valid paths you can redirect to:
  - /404.html
";
    let configuration = "export default { home: '/docs/cones', plugins: [['client-redirects', { redirects: [
        { from: '/old', to: '/docs/cones' }] }]] };\n";
    let report = Case::new(clean, stopped)
        .file("docusaurus.config.js", configuration)
        .delete("docs/cones.md", "# Cones\n")
        .report();
    let places: Vec<_> = report.new.iter().map(|it| (it.path.as_deref(), it.line.map(|line| line.get()))).collect();
    assert_eq!(places, [(Some("docusaurus.config.js"), Some(2))]);
}
