//! What the built pages show of each role.

use super::api::{SHELF, inventory, project, project_with};
use crate::analysis::pipeline;
use crate::analysis::site::{Site, SiteFile};
use crate::analysis::testing::{Case, outline};
use crate::analysis::text::regex;

/// In `text`, `[Name]` stands for a role that is a link, `[Name>` for a link to another site, and `<Name>` for no link.
fn site(text: &str, names: &[&str]) -> Site {
    let role = r#"<code class="xref py py-obj docutils literal notranslate"><span class="pre">$1</span></code>"#;
    let link = |href| format!(r#"<a class="reference" href="{href}">{role}</a>"#);
    let html = regex!(r"<([\w.()]+)>").replace_all(text, role);
    let html = regex!(r"\[([\w.()]+)\]").replace_all(&html, link("index.html"));
    let html = regex!(r"\[([\w.()]+)>").replace_all(&html, link("https://other.example/"));
    let html = format!("<h1>Kiln</h1><p>{}</p>", html.replace('\n', "</p><p>"));
    let mut site = inventory(names);
    site.add(SiteFile::read("index.html".to_owned(), || Ok(html.as_bytes())).unwrap()).unwrap();
    site
}

fn compare(case: &Case, before: &str, after: &str, names: &[&str]) -> String {
    let (base_site, head_site) = (Some(site(before, names)), Some(site(after, names)));
    let evidence = pipeline::Evidence { base_site, head_site, ..case.evidence() };
    outline(&pipeline::compare(&evidence, case.sources().as_ref()).report).join("; ")
}

#[test]
fn a_role_of_any_domain_that_loses_its_link_is_new() {
    let case = project_with("", "Use :lisp:func:`cut` here.\n").edit("ops.lisp", "(a)\n", "(b)\n");
    let result = |before| compare(&case, before, "Use <cut()> here.", &["kiln"]);
    assert_eq!(result("Use [cut()] here."), "fail; new docs/index.rst:1 cut");
    assert_eq!(result("Use <cut()> here."), "pass");
    // The other project changed, or its inventory could not be loaded.
    assert_eq!(result("Use [cut()> here."), "pass");
}

#[test]
fn the_words_beside_a_role_tell_it_from_its_namesakes() {
    let page = "Use :lisp:func:`cut` here.\n\nAfter :lisp:func:`~ops.glue`, :lisp:func:`cut` again.\n";
    let case = project_with("", page).edit("ops.lisp", "(a)\n", "(b)\n");
    let (before, after) =
        ("Use [cut] here.\nAfter [glue], [cut] again.", "Use [cut] here.\nAfter [glue], <cut> again.");
    assert_eq!(compare(&case, before, after, &["kiln"]), "fail; new docs/index.rst:3 cut");
}

#[test]
fn the_pages_overrule_the_inventory() {
    let result = |settings: &str, shown: &str| {
        let case = project_with(settings, ".. automodule:: kiln\n").file("kiln/__init__.py", SHELF);
        compare(&case.add("docs/a.rst", "A :class:`Shelf` holds pots.\n"), "", shown, &["kiln", "kiln.Shelf"])
    };
    assert_eq!(result("", "A [Shelf] holds pots."), "pass");
    assert_eq!(result("", "A [Shelf> holds pots."), "pass");
    let with_own_lookup = result("app.connect('missing-reference', find)\n", "A <Shelf> holds pots.");
    assert_eq!(with_own_lookup, "fail; new docs/a.rst:1 Shelf, fix kiln.Shelf");
}

#[test]
fn a_menus_copy_of_a_heading_is_no_link_of_its_role() {
    let case = project().file("kiln/racks/steel.py", "").add("docs/a.rst", "Module :mod:`racks.steel`\n");
    let shown = "<a href='index.html'>Module <racks.steel></a >\nModule <racks.steel>";
    assert!(compare(&case, "", shown, &["kiln.racks.steel"]).starts_with("fail; new docs/a.rst:1 racks.steel"));
}

#[test]
fn a_text_in_the_code_counts_if_the_site_has_room_for_each_copy() {
    let result = |copies: usize| {
        let code = format!("{SHELF}\n{}", "describe(text='Fills a :class:`kiln.Rack` up.')\n".repeat(copies));
        let case = project().edit("kiln/__init__.py", SHELF, &code);
        compare(&case, "", "Fills a <kiln.Rack> up.", &["kiln", "kiln.Shelf"])
    };
    assert_eq!([result(1), result(2)], ["fail; new kiln/__init__.py:7 kiln.Rack", "pass"]);
}

#[test]
fn an_older_docstring_counts_when_the_change_publishes_it() {
    let result = |entry_in_base: &str| {
        let case = project_with("", "Kiln\n")
            .file("kiln/__init__.py", &SHELF.replace("Fill it", "Fill a :class:`kiln.Shlef`"));
        let case = case.edit("docs/a.rst", entry_in_base, "API\n\n.. automodule:: kiln\n   :members:\n");
        let base_site = Some(site("Empty", &["kiln"]));
        let head_site = Some(site("Fill a <kiln.Shlef>.", &["kiln", "kiln.Shelf", "kiln.Shelf.load"]));
        let evidence = pipeline::Evidence { base_site, head_site, ..case.evidence() };
        outline(&pipeline::compare(&evidence, case.sources().as_ref()).report).join("; ")
    };
    assert_eq!(result("API\n"), "fail; new kiln/__init__.py:5 kiln.Shlef, fix kiln.Shelf");
    assert_eq!(result(".. automodule:: kiln\n   :members:\n"), "pass");
}

#[test]
fn a_change_that_only_repairs_the_build_does_not_answer_for_older_docstrings() {
    let code = SHELF.replace("Fill it", "Fill a :class:`kiln.Shlef`");
    let case =
        project_with("", ".. autoclass:: kiln.Shelf\n").edit("kiln/__init__.py", &format!("oops\n{code}"), &code);
    let base_site = Some(site("Empty", &["kiln"]));
    let head_site = Some(site("Fill a <kiln.Shlef>.", &["kiln", "kiln.Shelf", "kiln.Shelf.load"]));
    let evidence = pipeline::Evidence { base_site, head_site, ..case.evidence() };
    assert_eq!(outline(&pipeline::compare(&evidence, case.sources().as_ref()).report), ["pass"]);
}

#[test]
fn a_new_role_of_an_extension_counts_where_the_older_ones_are_links() {
    let result = |older: usize| {
        let case = project_with("", &"Use :lisp:func:`cut` here.\n\n".repeat(older))
            .add("docs/a.rst", "Try :lisp:func:`when`.\n");
        let before = "Use [cut] here.\n".repeat(older);
        compare(&case, &before, &format!("{before}Try <when>."), &["cut"])
    };
    assert_eq!([result(5), result(2)], ["fail; new docs/a.rst:1 when", "pass"]);
}

#[test]
fn a_member_of_a_documented_variable_needs_an_entry_too() {
    let result = |name: &str| {
        let case = project().file("kiln/__init__.py", "oven = make()\n");
        let case = case.add("docs/a.rst", &format!(".. currentmodule:: kiln\n\nSet :attr:`{name}` first.\n"));
        compare(&case, "", &format!("Set <{name}> first."), &["kiln", "kiln.oven"])
    };
    assert_eq!([result("oven.heat"), result("self.heat")], ["fail; new docs/a.rst:3 oven.heat", "pass"]);
}

#[test]
fn a_preview_is_asked_for_the_pages_whose_new_roles_the_inventory_does_not_resolve() {
    let pages = |case: Case| {
        let listed = inventory(&["kiln", "kiln.Shelf"]);
        pipeline::pages_with_new_roles(&case.evidence(), &case.sources().unwrap(), &listed)
    };
    let with_page = |text| pages(project().file("kiln/__init__.py", SHELF).add("docs/guide/a.rst", text));
    assert_eq!(with_page("A :class:`Shelf`.\n"), ["guide/a.html"]);
    assert_eq!(with_page("Call :lisp:func:`cut`.\n"), ["guide/a.html"]);
    assert!(with_page("A :class:`kiln.Shelf`, as in :issue:`7`.\n").is_empty());
    let in_docstring = project().edit("kiln/__init__.py", SHELF, &SHELF.replace("level", ":class:`Level`"));
    assert_eq!(pages(in_docstring), ["index.html"]);
}

#[test]
fn a_page_of_the_preview_shows_that_a_new_role_is_no_link() {
    let case = project_with("app.connect('missing-reference', find)\n", ".. automodule:: kiln\n");
    let case = case.file("kiln/__init__.py", SHELF).add("docs/a.rst", "A :class:`Shelf` holds pots.\n");
    let verdict = |shown| {
        let evidence =
            pipeline::Evidence { head_preview: Some(site(shown, &["kiln", "kiln.Shelf"])), ..case.evidence() };
        pipeline::compare(&evidence, case.sources().as_ref()).report.verdict.as_str()
    };
    assert_eq!(
        [verdict("A <Shelf> holds pots."), verdict("A [Shelf] holds pots."), verdict("")],
        ["fail", "pass", "pass"]
    );
}
