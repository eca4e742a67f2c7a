//! Links that no build will ever show, so that the sources have to decide.

use super::*;

const FAQ: &str = "[Cones](#cones)\n\n## Cones\n\nA cone bends at a known heat.\n";

fn with_renamed_heading(case: Case, path: &str, page: &str) -> Case {
    case.edit(path, page, &page.replace("## Cones", "## Witness cones"))
}

fn with_docsify() -> Case {
    Case::without_build().file("docs/index.html", "<script>window.$docsify = {}</script>").file("docs/README.md", "")
}

#[test]
fn a_jekyll_theme_alone_leaves_the_links_to_github() {
    let case = Case::without_build().file("docs/_config.yml", "theme: jekyll-theme-slate\n");
    with_renamed_heading(case, "docs/faq.md", FAQ)
        .check(&["fail", "new docs/faq.md:1 #cones, cause docs/faq.md:3, fix #witness-cones"]);
}

#[test]
fn a_file_among_the_pages_is_checked_if_its_markup_is_not_theirs() {
    let case = with_sphinx().file("docs/conf.py", CONF);
    with_renamed_heading(case, "docs/design/faq.md", FAQ)
        .check(&["fail", "new docs/design/faq.md:1 #cones, cause docs/design/faq.md:3, fix #witness-cones"]);
}

#[test]
fn a_page_with_an_include_loses_a_heading_unless_that_heading_moves() {
    let page = format!("{FAQ}\n[More](more.md ':include')\n");
    let case = with_renamed_heading(with_docsify(), "docs/faq.md", &page);
    assert_eq!(case.clone().file("docs/more.md", "More.\n").report().new.len(), 1);
    case.edit("docs/more.md", "More.\n", "More.\n\n## Cones\n").check(&["pass"]);
}

#[test]
fn a_link_that_worked_only_on_github_can_break_there() {
    let case = with_docsify().file("docs/guide/a.md", "[Cones](cones.md)\n");
    case.clone().file("docs/guide/cones.md", FAQ).add("docs/b.md", "More.\n").check(&["pass"]);
    let report = case.delete("docs/guide/cones.md", FAQ).report();
    assert_eq!(outline(&report), ["fail", "new docs/guide/a.md:1 cones.md, cause docs/guide/cones.md"]);
}

#[test]
fn a_url_may_name_the_former_owner_of_the_repository() {
    let with_links_to = |names: &[&str]| {
        let url = |name: &&str| format!("<https://github.com/potter/kiln/blob/main/src/{name}.rs>\n");
        let case = Case::without_build().file("Cargo.toml", "repository = \"https://github.com/acme/kiln\"\n");
        let case = case.file("README.md", &names.iter().map(url).collect::<String>());
        case.file("src/lid.rs", "").file("src/vent.rs", "").delete("src/cone.rs", "fn bend() {}\n").report().new.len()
    };
    assert_eq!(with_links_to(&["cone", "lid", "vent"]), 1);
    assert_eq!(with_links_to(&["cone", "lid"]), 0);
    assert_eq!(with_links_to(&["cone", "lid", "vent", "wheel", "pedal"]), 0);
}

#[test]
fn a_page_about_building_is_no_sign_of_a_generator() {
    let with = |path: &str| Case::without_build().file(path, "").add("docs/a.md", "[a](gone.md)\n").report().verdict;
    assert_eq!([with("docs/build.md"), with("docs/build.sh")], [Verdict::Fail, Verdict::Pass]);
}

#[test]
fn the_readme_of_an_applications_folder_is_no_sign_of_a_generator() {
    let with = |page: &str| {
        let case = Case::without_build().file("ui/package.json", r#"{"scripts": {"build": "vite build"}}"#);
        case.file(page, "# Pages\n").add("docs/a.md", "[a](gone.md)\n").report().verdict
    };
    assert_eq!([with("ui/pages/README.md"), with("ui/pages/firing.md")], [Verdict::Fail, Verdict::Pass]);
}

#[test]
fn a_link_from_the_top_to_a_line_of_a_file_is_read_as_github_reads_it() {
    let with_link = |link: &str| {
        let case = Case::without_build().file("docs/a.md", &format!("[a]({link})\n"));
        case.delete("src/lid.go", "package kiln\n").report().new.len()
    };
    assert_eq!([with_link("/src/lid.go#L7-L9"), with_link("/src/lid.go#L7")], [1, 1]);
}

#[test]
fn a_preprocessor_cannot_supply_a_chapter_that_the_summary_names() {
    let book = || Case::without_build().file("book.toml", "[book]\n[preprocessor.mermaid]\n").file("src/cones.md", FAQ);
    let summary = "- [Cones](cones.md)\n";
    let report = book().edit("src/SUMMARY.md", summary, &format!("{summary}- [Vents](vents.ms)\n")).report();
    assert_eq!(report.verdict, Verdict::Fail);
    let report = book().file("src/SUMMARY.md", summary).add("src/a.md", "[Vents](vents.md)\n").report();
    assert_eq!((report.verdict, report.new.len()), (Verdict::Inconclusive, 0));
}

#[test]
fn a_search_and_replace_does_not_break_the_links_that_were_dead() {
    let verdict = |names: &[&str]| {
        let links =
            |folder: &str| names.iter().map(|name| format!("[{name}]({folder}/{name}.rs)\n\n")).collect::<String>();
        let case = Case::without_build().edit("README.md", &links("demos"), &links("samples"));
        let moved =
            |case: Case, name| case.rename((&format!("demos/{name}.rs"), name), (&format!("samples/{name}.rs"), name));
        ["lid", "vent"].into_iter().fold(case, moved).report().verdict
    };
    assert_eq!([verdict(&["lid", "vent", "gone"]), verdict(&["gone"])], [Verdict::Pass, Verdict::Fail]);

    let page = |folder: &str| {
        let url = |name| format!("https://github.com/acme/kiln/blob/HEAD/{folder}/{name}.rs");
        format!(
            "Read {} first.\n\nOr try {} next.\n\nEnd with {} then.\n\n<{}>\n",
            url("a"),
            url("b"),
            url("c"),
            url("d")
        )
    };
    let case = Case::without_build().file("Cargo.toml", "repository = \"https://github.com/acme/kiln\"\n");
    let case = case.file("samples/lid.rs", "").edit("README.md", &page("demos"), &page("samples"));
    assert_eq!(case.report().verdict, Verdict::Pass);
}
