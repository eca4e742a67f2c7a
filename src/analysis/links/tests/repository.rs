//! Links to the repository's files.

use super::*;

#[test]
fn a_moved_file_or_folder_breaks_the_links_to_it() {
    with_sphinx()
        .rename(("samples/a b.toml", "a"), ("examples/a b.toml", "a"))
        .file("README.md", "[a](./samples/a%20b.toml#L1)\n[all](samples/)\n[old](gone.md)\n")
        .check(&[
            "fail",
            "new README.md:1 ./samples/a%20b.toml#L1, cause samples/a b.toml, fix ./examples/a%20b.toml#L1",
            "new README.md:2 samples/, cause samples/a b.toml, fix examples/",
        ]);
}

#[test]
fn a_file_that_is_rewritten_in_another_language_is_followed() {
    with_sphinx()
        .delete("NEWS.rst", "News\n====\n")
        .add("NEWS.md", "# News\n")
        .file("README.md", "[news](NEWS.rst)\n")
        .check(&["fail", "new README.md:1 NEWS.rst, cause NEWS.rst, fix NEWS.md"]);
}

#[test]
fn a_moved_readme_breaks_its_own_links_but_for_those_that_were_dead() {
    let text = "[license](LICENSE)\n[old](gone.md)\n";
    let case =
        with_sphinx().file("LICENSE", "MIT").rename(("CONTRIBUTING.md", text), (".github/CONTRIBUTING.md", text));
    case.check(&["fail", "new .github/CONTRIBUTING.md:1 LICENSE, cause CONTRIBUTING.md, fix ../LICENSE"]);
    assert_eq!(case.report().unchanged, 1);
}

#[test]
fn a_dead_link_that_moves_to_another_file_is_unchanged() {
    with_sphinx()
        .edit("README.md", "# A\n\n[old](gone.md)\n", "# A\n")
        .add("SUPPORT.md", "[old](gone.md)\n")
        .check(&["pass"]);
}

#[test]
fn adding_a_missing_file_fixes_a_link() {
    with_sphinx()
        .file("README.md", "[a](NEWS.md)\n")
        .add("NEWS.md", "# News\n")
        .check(&["pass", "fixed README.md:1 NEWS.md"]);
}

#[test]
fn what_only_github_can_resolve_is_not_called_broken() {
    let headings = "## <img src='https://e.org/a.png'> Usage\n## ⚠️ Heat\n<h2>Cones</h2>\n\n## Twice\n## Twice\n";
    let links = "[a](#-usage) [b](#%EF%B8%8F-heat) [c](#cones) [d](#Twice-1) [e](../../wiki) [f](lib/x/README.md)\n";
    with_sphinx()
        .file(".gitmodules", "[submodule \"x\"]\n\tpath = lib/x\n")
        .edit("README.md", headings, &format!("{headings}\n{links}"))
        .check(&["pass"]);
}

#[test]
fn a_heading_between_rules_or_underlined_with_quotes_exists() {
    with_sphinx()
        .add("README.md", "[a](#heat) [b](NEWS.rst#cones)\n\n---\n## Heat\n\n---\n")
        .file("NEWS.rst", "Cones\n\"\"\"\"\"\n")
        .check(&["pass"]);
}

#[test]
fn a_new_link_in_an_unknown_tools_page_a_form_or_test_data_is_not_judged() {
    with_sphinx()
        .file("hugo.toml", "")
        .add("content/README.md", "[a](../setup/)\n")
        .add("notes/a.md", "[a](b.html)\n")
        .add(".github/pull_request_template.md", "[issue](url) [rules](../blob/main/CONTRIBUTING.md)\n")
        .add("tests/fixtures/README.md", "[a](gone.md)\n")
        .check(&["pass"]);
}

#[test]
fn a_new_link_that_may_work_elsewhere_is_uncertain() {
    with_sphinx()
        .file(".gitignore", "/target\n")
        .file("src/lib.rs", "#![doc = include_str!(\"../README.md\")]\n")
        .add("README.md", "[a](target/doc/index.html)\n[b](Kiln)\n[c](src/lob.rs)\n")
        .check(&[
            "fail",
            "new README.md:3 src/lob.rs",
            "uncertain README.md:1 target/doc/index.html",
            "uncertain README.md:2 Kiln",
        ]);
}

#[test]
fn only_the_base_branchs_urls_are_judged() {
    let url = "https://github.com/acme/kiln";
    with_sphinx()
        .file("pyproject.toml", &format!("[project.urls]\nSource = \"{url}\"\n"))
        .file("kiln.py", &format!("# {url}/blob/main/a.sh\n# {url}/blob/v1/a.sh\n# {url}-cli/blob/main/a.sh\n"))
        .delete("a.sh", "true\n")
        .check(&["fail", &format!("new kiln.py:1 {url}/blob/main/a.sh, cause a.sh")]);
}

#[test]
fn a_link_that_moves_with_its_paragraph_has_a_fix_and_no_cause() {
    with_sphinx()
        .edit("README.md", "# Heat\n\nSee [above](#heat).\n", "# Heat\n")
        .add("SUPPORT.md", "See [above](#heat).\n")
        .check(&["fail", "new SUPPORT.md:1 #heat, fix README.md#heat"]);
}

#[test]
fn a_folder_that_becomes_a_page_may_keep_its_address() {
    let case = with_sphinx().file("hugo.toml", "").file("content/_index.md", "[a](firing/)\n");
    let report = case.rename(("content/firing/index.md", "# A\n"), ("content/firing.md", "# A\n")).report();
    assert_eq!((report.verdict, report.uncertain.len()), (Verdict::Pass, 1));
}

#[test]
fn a_link_in_a_generated_file_is_uncertain() {
    with_sphinx()
        .file(".gitattributes", "/MANUAL.* linguist-generated=true\nREADME.md linguist-generated=false\n")
        .edit("MANUAL.md", "[a](a.sh)\n", "[a](a.sh)\n[b](#heat)\n")
        .file("README.md", "[a](a.sh)\n")
        .delete("a.sh", "true\n")
        .check(&[
            "fail",
            "new README.md:1 a.sh, cause a.sh",
            "uncertain MANUAL.md:1 a.sh, cause a.sh",
            "uncertain MANUAL.md:2 #heat",
        ]);
}

#[test]
fn a_new_link_to_a_missing_source_in_an_unknown_tools_page_is_uncertain() {
    with_sphinx()
        .file("hugo.toml", "")
        .file("book/firing.md", "# Firing\n## kiln.fire\n")
        .add(
            "book/a.md",
            "[a](firng.md)\n[b](firing.md#cones)\n[c](firing.md#firing) [d](/firing.md) [e](firing.md#kiln-fire)\n",
        )
        .check(&["pass", "uncertain book/a.md:1 firng.md, fix firing.md", "uncertain book/a.md:2 firing.md#cones"]);
}

#[test]
fn a_manifest_may_name_the_repository_in_short() {
    let url = "https://github.com/acme/kiln/blob/main/a.sh";
    for (manifest, text) in [
        ("go.mod", "module github.com/acme/kiln/v2\n"),
        ("package.json", r#"{"repository": "github:acme/kiln"}"#),
        ("package.json", r#"{"repository": "acme/kiln"}"#),
    ] {
        let case = with_sphinx().file(manifest, text).file("README.md", url).delete("a.sh", "true\n");
        case.check(&["fail", &format!("new README.md:1 {url}, cause a.sh")]);
    }
}

#[test]
fn a_redirect_of_an_unknown_tool_may_keep_a_removed_page() {
    let case = || with_sphinx().file("src/a.md", "[a](firing.md#cones)\n").delete("src/firing.md", "# Cones\n");
    let link = "src/a.md:1 firing.md#cones, cause src/firing.md";
    let table = "[output.html.redirect]\n";
    for redirected in [
        case().edit("book.toml", table, &format!("{table}'/firing.html' = 'heat.html'\n")),
        case().add("src/heat.md", "---\naliases:\n  - /firing/\n---\nHeat.\n"),
    ] {
        redirected.check(&["pass", &format!("uncertain {link}")]);
    }
    case().add("NEWS.md", "No redirect for firing.\n").check(&["fail", &format!("new {link}")]);
}

#[test]
fn a_link_that_climbs_above_the_top_on_its_way_to_a_file_is_broken() {
    let text = "[a](../LICENSE) [b](../../issues)\n";
    let case = || with_sphinx().file("LICENSE", "MIT");
    case()
        .rename((".github/SUPPORT.md", text), ("SUPPORT.md", text))
        .check(&["fail", "new SUPPORT.md:1 ../LICENSE, cause .github/SUPPORT.md, fix LICENSE"]);
    case()
        .add("samples/README.md", "[a](../../LICENSE) [b](../../v1/LICENSE)\n")
        .check(&["fail", "new samples/README.md:1 ../../LICENSE, fix ../LICENSE"]);
}

#[test]
fn a_dead_link_is_new_in_any_file_that_no_generator_publishes() {
    let case = || with_sphinx().file("notes/glazing.md", "# Glazing\n").add("notes/a.md", "[a](glazng.md)\n");
    case().check(&["fail", "new notes/a.md:1 glazng.md, fix glazing.md"]);
    case().file("notes/hugo.toml", "").check(&["pass", "uncertain notes/a.md:1 glazng.md, fix glazing.md"]);
}

#[test]
fn a_folder_whose_older_links_are_written_for_a_site_may_gain_another() {
    let older = "[a](/kiln/firing/)\n\n[b](/kiln/cones/)\n";
    with_sphinx().file("notes/a.md", older).add("notes/b.md", "[c](/kiln/vents/)\n").check(&["pass"]);
    with_sphinx().add("notes/b.md", "[c](/kiln/vents/)\n").check(&["fail", "new notes/b.md:1 /kiln/vents/"]);
}

#[test]
fn a_repair_does_not_pay_for_a_new_use_of_the_dead_address() {
    let case = || with_sphinx().file("NEWS.md", "# News\n");
    let (dead, repaired) = ("See the [news](notes.md).\n", "See the [news](NEWS.md).\n");
    let (new, fixed) = ("Keep [records](notes.md) of each firing.\n", "fixed README.md:1 notes.md");
    case().edit("README.md", dead, repaired).add("SUPPORT.md", new).check(&[
        "fail",
        "new SUPPORT.md:1 notes.md",
        fixed,
    ]);
    case().edit("README.md", dead, &format!("{repaired}\n{new}")).check(&["fail", "new README.md:3 notes.md", fixed]);
}

#[test]
fn a_dead_anchor_is_old_if_its_link_follows_the_page_and_new_if_the_page_goes() {
    let (old, followed) = ("Read [this](a/care.md#cracks).\n", "Read [this](b/care.md#cracks).\n");
    let moved = || with_sphinx().rename(("a/care.md", "# Care\n"), ("b/care.md", "# Care\n"));
    moved().edit("README.md", old, followed).check(&["pass"]);
    moved().file("README.md", old).check(&["fail", "new README.md:1 a/care.md#cracks, cause a/care.md"]);
}

#[test]
fn a_fix_is_escaped_for_its_place() {
    with_sphinx()
        .rename(("api/sharp.md", "# C#\n"), ("api/C# (new).md", "# C#\n"))
        .file("README.md", "[a](api/sharp.md)\n")
        .check(&["fail", "new README.md:1 api/sharp.md, cause api/sharp.md, fix api/C%23%20%28new%29.md"]);
}

#[test]
fn a_name_that_the_same_line_links_already_is_no_fix() {
    with_sphinx()
        .file("README.pt-br.md", "# Forno\n")
        .add("README.md", "[Brasil](README.pt-br.md) [Portugal](README.pt-pt.md)\n")
        .check(&["fail", "new README.md:1 README.pt-pt.md"]);
}

fn with_manifest() -> Case {
    with_sphinx().file("Cargo.toml", "repository = \"https://github.com/acme/kiln\"\n")
}

#[test]
fn the_front_page_shows_the_headings_of_the_readme() {
    let url = "https://github.com/acme/kiln#getting-it";
    with_manifest()
        .edit("README.md", "# Getting it\n\nUse Cargo.\n", "# Getting kiln\n\nUse Cargo.\n")
        .file("SUPPORT.md", &format!("<{url}>\n"))
        .add("requirements.txt", "git+https://github.com/acme/kiln#egg=kiln\n")
        .check(&[
            "fail",
            &format!("new SUPPORT.md:1 {url}, cause README.md:1, fix https://github.com/acme/kiln#getting-kiln"),
        ]);
}

#[test]
fn a_new_url_of_the_repository_needs_its_branch_and_its_file() {
    let home = "https://github.com/acme/kiln";
    with_manifest()
        .file("samples/bisque.toml", "")
        .add("SUPPORT.md", &format!("<{home}/blob/main/samples/bisqe.toml>\n<{home}/samples>\n<{home}/issues>\n"))
        .check(&[
            "fail",
            &format!("new SUPPORT.md:1 {home}/blob/main/samples/bisqe.toml, fix {home}/blob/main/samples/bisque.toml"),
            &format!("new SUPPORT.md:2 {home}/samples, fix {home}/tree/main/samples"),
        ]);
}

#[test]
fn a_url_of_a_document_without_its_branch_is_dead_even_if_the_file_is_missing() {
    let home = "https://github.com/acme/kiln";
    with_manifest()
        .add("SUPPORT.md", &format!("<{home}/GLAZING.rst>\n<{home}/wiki/GLAZING.md>\n<{home}/some-new-tab>\n"))
        .check(&["fail", &format!("new SUPPORT.md:1 {home}/GLAZING.rst")]);
}

#[test]
fn a_manifest_may_name_another_repository_than_its_own() {
    let url = |name: &str| format!("<https://github.com/acme/kiln/blob/main/docs/{name}>\n");
    with_manifest().file("SUPPORT.md", &url("a.py")).add("HISTORY.md", &url("b.py")).check(&["pass"]);
}

#[test]
fn a_link_checkers_cache_holds_no_links() {
    let url = "https://github.com/acme/kiln/blob/main/a.sh";
    with_manifest()
        .file("tmp/.htmltest/refcache.json", &format!("{{\"{url}\": 200}}\n"))
        .file("checked.csv", &format!("{url},200\n"))
        .delete("a.sh", "true\n")
        .check(&["pass"]);
}

#[test]
fn a_symbolic_link_may_show_a_file_in_the_docs_under_a_name_in_small_letters() {
    let case = with_mkdocs().file("mkdocs.yml", MKDOCS).file("docs/news.md", "# News\n");
    let case = case.add("CONTRIBUTING.md", "[news](news.md)\n");
    let mut sources = case.sources().unwrap();
    sources.add_name("docs/contributing.md".to_owned());
    let report = pipeline::compare(&case.evidence(), Some(&sources)).report;
    assert_eq!(outline(&report), ["pass", "uncertain CONTRIBUTING.md:1 news.md"]);
}

#[test]
fn two_removed_sections_that_start_alike_do_not_both_become_the_one_that_is_left() {
    let start = "Let us write a small script that";
    let old = format!("# Guide\n\n## Timer\n\n{start} counts.\n\n## Alarm\n\n{start} rings.\n");
    let case = Case::without_build().delete("guide.md", &old).file("README.md", "[a](guide.md#timer)\n");
    let case = case.add("usage.md", &format!("# Usage\n\nRun it.\n\n## Bell\n\n{start} rings.\n"));
    case.check(&["fail", "new README.md:1 guide.md#timer, cause guide.md"]);
}

#[test]
fn a_link_in_an_included_file_may_start_from_the_page_that_includes_the_file() {
    let case = |page: &str| {
        let case = Case::without_build().file("manual/tools/cones.md", "# Cones\n").file("manual/tools/all.md", page);
        case.add("crate/reference.md", "[Cones](cones.md)\n")
    };
    case("# All\n").check(&["fail", "new crate/reference.md:1 cones.md"]);
    let include = "<!-- include: crate/reference.md -->\n";
    case(include).check(&["pass", "uncertain crate/reference.md:1 cones.md"]);

    let moved = Case::without_build().file("manual/cones.md", "# Cones\n").add("manual/index.md", include);
    let text = "[Cones](cones.md)\n";
    let report = moved.rename(("manual/all.md", text), ("crate/reference.md", text)).report();
    assert_eq!((report.verdict, report.uncertain.len()), (Verdict::Pass, 1));
}

#[test]
fn a_sign_of_an_unknown_generator_keeps_a_new_link_in_the_docs_from_being_certain() {
    let verdict = |sign: (&str, &str)| {
        let case = Case::new(sphinx(&[]), sphinx(&[])).file(sign.0, sign.1);
        case.add("docs/cones.md", "[Heat](api/heat.md)\n").report().verdict.as_str()
    };
    assert_eq!(verdict(("scripts/release.sh", "cargo publish\n")), "fail");
    assert_eq!(verdict(("scripts/publish_docs.sh", "weave\nmkdocs gh-deploy\n")), "pass");
    assert_eq!(verdict(("docs/.weave/config.ts", "export default {}\n")), "pass");
}

#[test]
fn a_pattern_for_addresses_or_a_url_in_a_test_is_no_link() {
    let case = Case::without_build().file("Cargo.toml", "repository = 'https://github.com/acme/kiln'\n");
    let case = case.file("docs/a.md", "# A\n");
    case.clone().add("tests/urls.rs", "\"https://github.com/acme/kiln/blob/main/docs/b.md\"\n").check(&["pass"]);
    case.add("site.ts", "edit = 'https://github.com/acme/kiln/edit/main/docs/:path'\n").check(&["pass"]);
}

#[test]
fn a_url_that_misspells_or_lacks_the_word_before_the_branch_is_dead() {
    let case = Case::without_build().file("Cargo.toml", "repository = 'https://github.com/acme/kiln'\n");
    let case = case.file("guide/a.md", "# A\n");
    for front in ["blog/main", "main"] {
        let url = format!("https://github.com/acme/kiln/{front}/guide/a.md");
        let finding = format!("new README.md:1 {url}, fix https://github.com/acme/kiln/blob/HEAD/guide/a.md");
        case.clone().add("README.md", &format!("<{url}>\n")).check(&["fail", &finding]);
    }
    case.add("README.md", "<https://github.com/acme/kiln/commits/main/guide/a.md>\n").check(&["pass"]);
}

#[test]
fn a_copy_of_a_page_is_not_blamed_for_the_links_that_were_dead_in_the_original() {
    let page = "Read [the prices](/prices.md).\n\nRead [the cones](cones.md).\n";
    let case = Case::without_build().file("next/notes.md", page).file("next/cones.md", "# Cones\n");
    let copied = ["fail", "new v1/notes.md:3 cones.md", "uncertain v1/notes.md:1 /prices.md"];
    case.clone().add("v1/notes.md", page).check(&copied);
    case.add("next/more.md", page).check(&["fail", "new next/more.md:1 /prices.md"]);
}

#[test]
fn a_dead_url_that_only_gets_the_repositorys_new_owner_is_uncertain() {
    let link = |owner: &str, file: &str| format!("See [it](https://github.com/{owner}/kiln/blob/main/docs/{file}).\n");
    let verdict = |old_file| {
        let case = Case::without_build().file("Cargo.toml", "repository = \"https://github.com/acme/kiln\"\n");
        let case = case.file("docs/cones.md", "").edit("README.md", &link("ada", old_file), &link("acme", "gone.md"));
        case.report().verdict.as_str()
    };
    assert_eq!([verdict("gone.md"), verdict("cones.md")], ["pass", "fail"]);
}

#[test]
fn a_path_from_the_code_into_the_docs_needs_its_extension() {
    let case = Case::without_build().file("docs/cones.md", "");
    assert_eq!(case.add("examples/gas/README.md", "[a](../../docs/cones)\n").report().new.len(), 1);
}

#[test]
fn a_file_beside_the_folder_of_a_site_is_read_on_github() {
    let case = || with_mkdocs().file("docs/site/mkdocs.yml", "site_name: Kiln\n").file("docs/site/docs/index.md", "");
    case().add("docs/members.md", "[List](TBD)\n").check(&["fail", "new docs/members.md:1 TBD"]);
}

#[test]
fn a_heading_is_not_renamed_to_the_new_section_that_takes_its_line() {
    let before = "# API\n\n## load\n\nIt takes some pots.\n\nIt returns nothing.\n";
    let after = "# API\n\n## Cooling\n\nIt takes some pots.\n\n## load(options)\n\nIt returns nothing.\n";
    let case = Case::without_build().file("README.md", "[a](api.md#load)\n").edit("api.md", before, after);
    let fix = case.report().new.swap_remove(0).suggestion.map(|fix| fix.target);
    assert_ne!(fix.as_deref(), Some("api.md#cooling"));
}

#[test]
fn a_readme_beside_a_sites_index_is_read_on_github() {
    let case = with_mkdocs().file("mkdocs.yml", MKDOCS);
    case.add("docs/README.md", "[Cones](cones.md)\n").check(&["fail", "new docs/README.md:1 cones.md"]);
}

#[test]
fn a_path_from_the_top_breaks_under_an_unknown_generator_too() {
    let case = with_sphinx().file("Doxyfile", "").file("docs/a.md", "[b](/docs/b.md) [c](/b.md)\n");
    case.delete("docs/b.md", "# B\n").check(&["fail", "new docs/a.md:1 /docs/b.md, cause docs/b.md"]);
}

#[test]
fn a_notebooks_markdown_links_to_files() {
    let cell = |kind: &str, line: &str| {
        format!("  {{\n   \"cell_type\": \"{kind}\",\n   \"source\": [\n    \"{line}\\n\"\n   ]\n  }},\n")
    };
    let cells = [("markdown", "See [it](glaze.ipynb#Mixing), not `[x](glaze.ipynb)`."), ("code", "a[0](glaze.ipynb)")];
    let notebook: String = cells.iter().map(|(kind, line)| cell(kind, line)).collect();
    let case = Case::without_build().file("examples/start.ipynb", &notebook);
    case.rename(("examples/glaze.ipynb", "{}\n"), ("examples/glazes.ipynb", "{}\n")).check(&[
        "fail",
        "new examples/start.ipynb:4 glaze.ipynb#Mixing, cause examples/glaze.ipynb, fix glazes.ipynb#Mixing",
    ]);
}

/// The targets of the new findings when `ex/old.py` goes.
fn broken_by_removal(case: Case) -> Vec<String> {
    let case = case.file("Cargo.toml", "repository = \"https://github.com/acme/kiln\"\n");
    case.delete("ex/old.py", "print(1)\n").report().new.into_iter().filter_map(|finding| finding.target).collect()
}

#[test]
fn a_role_from_extlinks_is_a_url_of_its_file() {
    let settings = "extlinks = {'src': ('https://github.com/acme/kiln/blob/main/%s', '%s')}\n";
    let page = "See :src:`it <ex/old.py>` and :file:`ex/old.py`::\n\n   :src:`ex/old.py`\n";
    assert_eq!(broken_by_removal(with_sphinx().file("docs/conf.py", settings).file("docs/a.rst", page)), ["ex/old.py"]);
}

#[test]
fn a_readme_in_asciidoc_links_to_files() {
    let text =
        "See link:ex/old.py[it], not `link:ex/old.py[]`.\n\n----\nlink:ex/old.py[]\n----\n\nimage::ex/old.py[]\n";
    let broken = |path, text: &str| broken_by_removal(Case::without_build().file(path, text)).len();
    assert_eq!(broken("README.adoc", text), 2);
    assert_eq!(broken("README.adoc", &format!(":imagesdir: img\n\n{text}")), 1);
    assert_eq!(broken("chapter.adoc", text), 0);
}

#[test]
fn a_target_in_rst_may_go_on_in_the_next_line() {
    let text = "`it`_\n\n.. _it: https://github.com/acme/kiln/blob/main/\n   ex/old.py\n";
    assert_eq!(broken_by_removal(Case::without_build().file("README.rst", text)).len(), 1);
}

#[test]
fn a_form_and_the_guide_to_the_tests_link_to_files_too() {
    let form = Case::without_build().file(".github/pull_request_template.md", "[a](../blob/main/ex/old.py)\n");
    assert_eq!(broken_by_removal(form), ["../blob/main/ex/old.py"]);
    let readme = |folder| Case::without_build().file(&format!("tests/{folder}/README.md"), "[a](../../ex/old.py)\n");
    assert_eq!(["e2e", "project"].map(|folder| broken_by_removal(readme(folder)).len()), [1, 0]);
}

#[test]
fn a_file_that_the_docs_include_may_link_to_a_label() {
    let verdict = |label: &str| {
        let case = with_sphinx().file("docs/conf.py", "extensions = ['myst_parser']\n");
        let case =
            case.file("docs/news.md", "```{include} ../NEWS.md\n```\n").file("docs/a.md", "(guide/cones)=\n# Cones\n");
        case.add("NEWS.md", &format!("See [it]({label}).\n")).report().verdict
    };
    assert_eq!(["guide/cones", "guide/vents"].map(verdict), [Verdict::Pass, Verdict::Fail]);
}

#[test]
fn a_page_that_leaves_its_site_breaks_no_link_on_github() {
    let case = Case::new(mkdocs(&[]), mkdocs(&[])).file("mkdocs.yml", MKDOCS).file("docs/cones.md", "# Cones\n");
    let case = case.file("docs/README.md", "[Cones](cones/)\n").add("docs/index.md", "# Kiln\n");
    assert_eq!(case.report().verdict, Verdict::Pass);
}

#[test]
fn a_link_from_the_sites_own_path_may_be_meant_for_a_copy_in_the_site() {
    let verdict =
        |url| with_mkdocs().file("mkdocs.yml", MKDOCS).add("lid/README.md", &format!("[a]({url})\n")).report().verdict;
    assert_eq!(["/kiln/cones/", "/oven/cones/"].map(verdict), [Verdict::Pass, Verdict::Fail]);
}
