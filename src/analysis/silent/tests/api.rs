use std::io::Write;

use crate::analysis::pipeline;
use crate::analysis::site::{Site, SiteFile};
use crate::analysis::testing::{Case, outline, sphinx};

pub(super) const SHELF: &str =
    "class Shelf:\n    \"\"\"One level.\"\"\"\n\n    def load(self):\n        \"\"\"Fill it.\"\"\"\n";

pub(super) fn project_with(settings: &str, entries: &str) -> Case {
    Case::new(sphinx(&[]), sphinx(&[])).file("docs/conf.py", settings).file("docs/index.rst", entries)
}

pub(super) fn project() -> Case {
    project_with("", ".. automodule:: kiln\n   :members:\n")
}

pub(super) fn inventory(names: &[&str]) -> Site {
    let mut packed = flate2::write::ZlibEncoder::new(b"#\n#\n#\n#\n".to_vec(), flate2::Compression::fast());
    names.iter().for_each(|name| writeln!(packed, "{name} py:class 1 index.html#$ -").unwrap());
    writeln!(packed, "a std:doc -1 a.html -\nguide/a std:doc -1 guide/a.html -").unwrap();
    let (bytes, mut site) = (packed.finish().unwrap(), Site::default());
    site.add(SiteFile::read("objects.inv".to_owned(), || Ok(bytes.as_slice())).unwrap()).unwrap();
    site
}

#[test]
fn a_renamed_object_breaks_references_in_every_form() {
    let page =
        ":meth:`kiln.Shelf.load`\n\n:meth:`~.Shelf.load`\n\n.. currentmodule:: kiln\n\n:meth:`it <Shelf.load>`\n";
    project().file("docs/a.rst", page).edit("kiln/__init__.py", SHELF, &SHELF.replace("load", "fill")).check(&[
        "fail",
        "new docs/a.rst:1 kiln.Shelf.load, cause kiln/__init__.py:4, fix kiln.Shelf.fill",
        "new docs/a.rst:3 Shelf.load, cause kiln/__init__.py:4, fix Shelf.fill",
        "new docs/a.rst:7 Shelf.load, cause kiln/__init__.py:4, fix Shelf.fill",
    ]);
}

#[test]
fn only_the_docstrings_that_the_docs_show_are_read() {
    let before = format!(
        "{SHELF}\ndef fire():\n    \"\"\"Takes a :class:`Shelf`.\"\"\"\n\ndef _warm():\n    \"\"\":class:`Shelf`\"\"\"\n"
    );
    let case = project().file("shop/__init__.py", "def sell():\n    \"\"\"A :class:`kiln.Shelf`.\"\"\"\n");
    case.edit("kiln/__init__.py", &before, &before.replace("class Shelf", "class Rack"))
        .check(&["fail", "new kiln/__init__.py:8 Shelf, cause kiln/__init__.py:1, fix Rack"]);
}

#[test]
fn an_object_that_moves_behind_an_import_or_into_a_base_class_keeps_its_links() {
    let case = || {
        project_with("", ".. autoclass:: kiln.Shelf\n   :members:\n   :inherited-members:\n")
            .file("docs/a.rst", ":meth:`kiln.Shelf.load`\n")
    };
    for import in
        ["from .racks import Shelf\n", "from kiln.racks import (\n    Shelf,  # (new)\n)\n", "from .racks import *\n"]
    {
        case().edit("kiln/__init__.py", SHELF, import).add("kiln/racks.py", SHELF).check(&["pass"]);
    }
    let derived = format!("{}\nclass Shelf(Base):\n    pass\n", SHELF.replace("Shelf", "Base"));
    case().edit("kiln/__init__.py", SHELF, &derived).check(&["pass"]);
    case().edit("kiln/__init__.py", SHELF, "from ._compiled import Shelf\n").check(&["pass"]);
}

#[test]
fn a_misshapen_role_counts_in_a_docstring_that_the_docs_show() {
    let case = |name: &str| {
        let code = format!("{SHELF}\ndef {name}():\n    \"\"\"Takes a :class: `Shelf`.\"\"\"\n");
        project().edit("kiln/__init__.py", SHELF, &code)
    };
    case("fire").check(&["fail", "new kiln/__init__.py:8 :class: `Shelf`, fix :class:`Shelf`"]);
    case("_warm").check(&["pass"]);
}

#[test]
fn a_removed_entry_breaks_references_to_code_that_stays() {
    let case = Case::new(sphinx(&[]), sphinx(&[])).file("docs/conf.py", "").file("kiln/__init__.py", SHELF);
    case.file("docs/a.rst", ":class:`kiln.Shelf`\n")
        .edit("docs/index.rst", "API\n\n.. autoclass:: kiln.Shelf\n", "API\n")
        .check(&["fail", "new docs/a.rst:1 kiln.Shelf, cause docs/index.rst:3"]);
}

#[test]
fn a_new_reference_is_a_fault_only_if_the_own_package_lacks_its_object() {
    let code = format!("{SHELF}\ndef _warm():\n    pass\n\nclass Oven(other.Oven):\n    pass\n");
    let case = |page: &str| project().file("kiln/__init__.py", &code).add("docs/a.rst", page);
    case(":class:`kiln.Shlef`\n").check(&["fail", "new docs/a.rst:1 kiln.Shlef, fix kiln.Shelf"]);
    case(":func:`kiln._warm` :meth:`kiln.Oven.heat` :class:`int` :class:`os.Gone` :class:`!kiln.Gone` ``:class:`kiln.Gone```\n")
        .check(&["pass"]);
}

#[test]
fn a_nitpicky_log_and_the_projects_exceptions_have_the_last_word() {
    for settings in ["nitpicky = True\n", "nitpick_ignore = [('py:class', 'kiln.Gone')]\n"] {
        let case = project_with(settings, ".. automodule:: kiln\n").file("kiln/__init__.py", SHELF);
        case.add("docs/a.rst", ":class:`kiln.Gone`\n").check(&["pass"]);
    }
}

#[test]
fn a_function_that_breathe_shows_keeps_its_links_until_it_is_renamed() {
    let header = "/** Heats the kiln up. */\nvoid kiln_fire(int heat);\n";
    let case = project_with("extensions = ['breathe']\n", ".. doxygenfile:: kiln.h\n")
        .file("docs/a.rst", ":cpp:func:`kiln_fire`\n");
    case.clone().edit("kiln.h", header, &header.replace("int", "long")).check(&["pass"]);
    let report = case.edit("kiln.h", header, &header.replace("fire", "burn")).report();
    assert_eq!(outline(&report)[..1], ["fail"]);
    assert_eq!(report.new[0].cause.as_ref().unwrap().path, "kiln.h");
}

#[test]
fn the_previews_inventory_overrules_the_sources() {
    let case = project().file("docs/a.rst", ":class:`kiln.Shelf`\n").edit("kiln/__init__.py", SHELF, "\n");
    let (mut evidence, sources) = (case.evidence(), case.sources().unwrap());
    assert!(pipeline::wants_inventory(&evidence, &sources));
    evidence.head_preview = Some(inventory(&["kiln", "kiln.Shelf"]));
    assert_eq!(outline(&pipeline::compare(&evidence, Some(&sources)).report), ["pass"]);
    evidence.head_preview = Some(inventory(&["kiln"]));
    let report = pipeline::compare(&evidence, Some(&sources)).report;
    assert_eq!(outline(&report), ["fail", "new docs/a.rst:1 kiln.Shelf, cause kiln/__init__.py:1"]);
}

#[test]
fn one_more_signature_with_a_foreign_type_is_uncertain() {
    let warning = |line| format!("docs/a.rst:{line}: WARNING: cpp:identifier reference target not found: size_t");
    let before = ".. cpp:function:: void grow(size_t n)\n";
    let case = Case::new(sphinx(&[&warning(1)]), sphinx(&[&warning(1), &warning(3)]));
    let with = |line: &str| case.clone().edit("docs/a.rst", before, &format!("{before}\n{line}\n"));
    with(".. cpp:function:: void cut(size_t n)").check(&["pass", "uncertain docs/a.rst:3 size_t"]);
    with("See :cpp:type:`size_t`.").check(&["fail", "new docs/a.rst:3 size_t"]);
}

#[test]
fn a_package_that_the_docs_never_import_is_not_blamed() {
    let log = sphinx(&["docs/index.rst:1: WARNING: py:exc reference target not found: faults.Fault"]);
    let case = |code: &str| {
        Case::new(sphinx(&[]), &log)
            .file("docs/index.rst", ".. automodule:: kiln\n")
            .file("kiln/__init__.py", code)
            .file("shop/__init__.py", "def sell():\n    \"\"\":exc:`faults.Fault`\"\"\"\n")
    };
    case("import os\n").check(&["fail", "new docs/index.rst:1 faults.Fault"]);
    case("from shop import sell\n").check(&["fail", "new shop/__init__.py:2 faults.Fault"]);
}

#[test]
fn a_name_that_python_has_too_may_still_be_a_link() {
    project()
        .file("docs/a.rst", ".. currentmodule:: kiln\n\n:exc:`TimeoutError`\n")
        .edit("kiln/__init__.py", "class TimeoutError(Exception):\n    \"\"\"Too slow.\"\"\"\n", "")
        .check(&["pass", "uncertain docs/a.rst:3 TimeoutError, cause kiln/__init__.py:1"]);
}

#[test]
fn a_new_short_name_is_a_fault_if_it_is_a_typo_or_lacks_its_module() {
    let report = |settings: &str, page: &str| {
        let case = project_with(settings, ".. automodule:: kiln\n   :members:\n");
        let case =
            case.file("kiln/__init__.py", &format!("from shelve import Shell\n\n{SHELF}")).add("docs/a.rst", page);
        let head_preview = Some(inventory(&["kiln", "kiln.Shelf", "kiln.Shelf.load"]));
        let evidence = pipeline::Evidence { head_preview, ..case.evidence() };
        outline(&pipeline::compare(&evidence, case.sources().as_ref()).report)
    };
    let in_module = |text: &str| format!(".. currentmodule:: kiln\n\n{text}\n");
    assert_eq!(report("", &in_module(":class:`Shlef`")), ["fail", "new docs/a.rst:3 Shlef, fix Shelf"]);
    assert_eq!(report("", ":class:`Shelf`\n"), ["fail", "new docs/a.rst:1 Shelf, fix kiln.Shelf"]);
    let of_method = report("", ".. versionchanged:: 2\n   :meth:`Shelf.load` is faster.\n");
    assert_eq!(of_method, ["fail", "new docs/a.rst:2 Shelf.load, fix kiln.Shelf.load"]);
    for sound in [":class:`Shelf`", ":class:`Shell`", ":class:`dict`", ":mod:`shelf`", ":class:`Unrelated`"] {
        assert_eq!(report("", &in_module(sound)), ["pass"], "{sound}");
    }
    assert_eq!(report("app.connect('missing-reference', find)\n", ":class:`Shelf`\n"), ["pass"]);
}

#[test]
fn a_new_reference_through_an_import_alias_is_no_link() {
    let page = |name: &str| format!("Start so::\n\n   import kiln as kn\n   import numpy as np\n\n:class:`{name}`\n");
    let case = |name| project().file("kiln/__init__.py", SHELF).add("docs/a.rst", &page(name));
    case("kn.Shelf").check(&["fail", "new docs/a.rst:6 kn.Shelf, fix kiln.Shelf"]);
    case("np.ndarray").check(&["pass"]);
}

#[test]
fn an_entry_that_moves_into_a_script_may_still_be_published() {
    let entry = ".. autoclass:: kiln.Shelf\n";
    let case = project_with("", "Kiln\n====\n\n:class:`kiln.Shelf`\n").file("kiln/__init__.py", SHELF);
    let case = case.delete("docs/api.rst", entry).add("gallery/shelf.py", &format!("\"\"\"\n{entry}\"\"\"\n"));
    assert_eq!(outline(&case.report()), ["pass", "uncertain docs/index.rst:4 kiln.Shelf, cause docs/api.rst:1"]);
}

#[test]
fn a_name_with_a_tilde_needs_a_role_unless_the_project_has_a_default_role() {
    let case = |settings| project_with(settings, "Kiln\n====\n").add("docs/a.rst", "Call `~kiln.fire()` now.\n");
    case("").check(&["fail", "new docs/a.rst:1 `~kiln.fire()`"]);
    case("default_role = 'any'\n").check(&["pass"]);
    case("from shared import *\n").check(&["pass"]);
    case("").file("docs/b.rst", &"See `~kiln.Shelf`.\n".repeat(20)).check(&["pass"]);
}

#[test]
fn a_page_that_git_now_ignores_may_still_document_its_objects() {
    let case = || project_with("", "See :class:`kiln.Shelf`.\n").file("kiln/__init__.py", SHELF);
    let removed = || case().delete("docs/api.rst", ".. autoclass:: kiln.Shelf\n");
    assert_eq!(removed().report().verdict.as_str(), "fail");
    let report = removed().add(".gitignore", "docs/api.rst\n").report();
    assert_eq!((report.verdict.as_str(), report.uncertain.len()), ("pass", 1));
}

#[test]
fn the_inventory_shows_that_a_new_reference_misses_its_object() {
    let report = |text: &str| {
        let code =
            format!("{SHELF}\nclass Rack(Shelf):\n    \"\"\"Levels.\"\"\"\n\n    def tilt(self):\n        pass\n");
        let case = project_with("", ".. automodule:: kiln.parts\n   :members:\n").file("kiln/parts.py", &code);
        let case = case.file("kiln/__init__.py", "from .parts import *\n").add("docs/a.rst", &format!("{text}\n"));
        let names = ["kiln.parts", "kiln.parts.Shelf", "kiln.parts.Shelf.load", "kiln.parts.Rack"];
        let evidence = pipeline::Evidence { head_preview: Some(inventory(&names)), ..case.evidence() };
        outline(&pipeline::compare(&evidence, case.sources().as_ref()).report).join("; ")
    };
    assert_eq!(report(":class:`kiln.Shelf`"), "fail; new docs/a.rst:1 kiln.Shelf, fix kiln.parts.Shelf");
    assert_eq!(report(":meth:`.Rack.load`"), "fail; new docs/a.rst:1 Rack.load, fix kiln.parts.Shelf.load");
    assert_eq!(report(":obj:`Shelf.load`"), "fail; new docs/a.rst:1 Shelf.load, fix kiln.parts.Shelf.load");
    assert_eq!(report(":meth:`.Rack.unstack`"), "fail; new docs/a.rst:1 Rack.unstack");
    assert_eq!(report(":meth:`.Rack.tilt`"), "fail; new docs/a.rst:1 Rack.tilt");
}

#[test]
fn a_docstring_keeps_the_scope_of_a_name_that_is_imported_in_several_ways() {
    let imports = "if DOCS:\n    from .base import Shelf\nelse:\n    from .steel import Steel as Shelf\n";
    let code = SHELF.replace("One level.", "See :meth:`load`.") + "\n    #: :type: `int`\n    size = 1\n";
    let case = project().file("kiln/__init__.py", imports).file("kiln/steel.py", "class Steel:\n    pass\n");
    let case = case.add("kiln/base.py", &code);
    let head_preview = Some(inventory(&["kiln.Shelf", "kiln.Shelf.load", "kiln.base.Shelf", "kiln.base.Shelf.size"]));
    let evidence = pipeline::Evidence { head_preview, ..case.evidence() };
    assert_eq!(outline(&pipeline::compare(&evidence, case.sources().as_ref()).report), ["pass"]);
}

#[test]
fn a_list_of_members_may_go_on_in_the_next_lines() {
    let entry = |members: &str| format!(".. autoclass:: kiln.Shelf\n   :members: {members}\n");
    let verdict = |members| {
        let case = project_with("", ":meth:`kiln.Shelf.load`\n").file("kiln/__init__.py", SHELF);
        case.edit("docs/api.rst", &entry("load"), &entry(members)).report().verdict.as_str()
    };
    assert_eq!([verdict("tilt,\n      load"), verdict("tilt,\n      fill")], ["pass", "fail"]);
}

#[test]
fn a_class_that_registers_its_methods_may_still_have_one() {
    let registering = "class Shelf:\n    \"\"\"One level.\"\"\"\n\n    @classmethod\n    def add(cls, it):\n        setattr(cls, it.__name__, it)\n";
    project()
        .file("docs/a.rst", ":meth:`kiln.Shelf.load`\n")
        .edit("kiln/__init__.py", SHELF, registering)
        .check(&["pass"]);
}

#[test]
fn the_inventory_shows_the_docstrings_of_pages_that_a_script_writes() {
    let after = SHELF.replace("Fill it.", "See :class:`kiln.Rack`.");
    let case = project_with("", "Kiln\n====\n").edit("kiln/__init__.py", SHELF, &after);
    let head_preview = Some(inventory(&["kiln.Shelf", "kiln.Shelf.load"]));
    let evidence = pipeline::Evidence { head_preview, ..case.evidence() };
    let report = pipeline::compare(&evidence, case.sources().as_ref()).report;
    assert_eq!(outline(&report), ["fail", "new kiln/__init__.py:5 kiln.Rack"]);
}

pub(super) fn with_inventories(case: &Case, before: &[&str], after: &[&str]) -> Vec<String> {
    let (base_site, head_site) = (Some(site_with(before)), Some(site_with(after)));
    let evidence = pipeline::Evidence { base_site, head_site, ..case.evidence() };
    outline(&pipeline::compare(&evidence, case.sources().as_ref()).report)
}

fn site_with(names: &[&str]) -> Site {
    let mut site = inventory(names);
    site.add(SiteFile::read("index.html".to_owned(), || Ok(&b"<h1>Kiln</h1><p>It gets hot.</p>"[..])).unwrap())
        .unwrap();
    site
}

#[test]
fn naming_what_the_docs_leave_out_is_a_fault_unless_the_project_often_does_so() {
    let result = |older: &str, text: &str| {
        let code = format!("{SHELF}\ndef fire():\n    pass\n\ndef _warm():\n    pass\n");
        let case = project().file("kiln/__init__.py", &code).file("docs/a.rst", older);
        let names = ["kiln", "kiln.Shelf"];
        with_inventories(&case.add("docs/b.rst", &format!("{text}\n")), &names, &names).join("; ")
    };
    assert_eq!(result("", ":func:`kiln.fire`"), "fail; new docs/b.rst:1 kiln.fire");
    assert_eq!(result("", ":func:`fire`"), "fail; new docs/b.rst:1 fire");
    for sound in [":meth:`kiln.Shelf.__len__`", ":func:`kiln._warm`", ":func:`!kiln.fire`", ":attr:`fire`"] {
        assert_eq!(result("", sound), "pass", "{sound}");
    }
    // The sources document this method, so the build only failed to load it.
    assert_eq!(result("", ":meth:`kiln.Shelf.load`"), "pass");
    let misses = ":func:`kiln.fire`\n".repeat(5);
    assert_eq!(result(&misses, ":func:`kiln.fire`"), "pass");
    let with_many_links = misses + &":class:`kiln.Shelf`\n".repeat(20);
    assert_eq!(result(&with_many_links, ":func:`kiln.fire`"), "fail; new docs/b.rst:1 kiln.fire");
}

#[test]
fn a_namespace_package_is_known_by_the_names_in_the_docs() {
    let case = project_with("", ".. automodule:: acme.kiln\n   :members:\n\n:meth:`acme.kiln.Shelf.load`\n");
    case.edit("src/acme/kiln/__init__.py", SHELF, &SHELF.replace("load", "fill")).check(&[
        "fail",
        "new docs/index.rst:4 acme.kiln.Shelf.load, cause src/acme/kiln/__init__.py:4, fix acme.kiln.Shelf.fill",
    ]);
}

#[test]
fn a_renamed_variable_or_setting_breaks_its_references() {
    let result = |directive: &str, role: &str| {
        let case =
            project_with("def setup(app):\n    app.add_object_type('dial', 'knob')\n", &format!(":{role}:`HEAT`\n"));
        let entry = |name| format!(".. {directive}:: {name}\n\n   How hot.\n");
        outline(&case.edit("docs/a.rst", &entry("HEAT"), &entry("DEGREES")).report()).join("; ")
    };
    assert_eq!(result("envvar", "envvar"), "fail; new docs/index.rst:1 HEAT, cause docs/a.rst:1, fix DEGREES");
    assert_eq!(result("dial", "knob"), "fail; new docs/index.rst:1 HEAT, cause docs/a.rst:1");
    assert_eq!(result("program", "program"), "pass");
}

#[test]
fn a_module_that_the_code_imports_is_not_the_projects_namesake() {
    let result = |code: &str| {
        let case = project().file("kiln/__init__.py", code).file("kiln/asyncio.py", "def run():\n    pass\n");
        let names = ["kiln.asyncio", "kiln.asyncio.run"];
        with_inventories(&case.add("docs/a.rst", ":func:`asyncio.run`\n"), &names, &names).remove(0)
    };
    assert_eq!([result(""), result("import asyncio\n")], ["fail", "pass"]);
}

#[test]
fn a_changelog_must_follow_an_object_that_only_moves() {
    let case = Case::new(sphinx(&[]), sphinx(&[])).file("docs/conf.py", "").file("kiln/racks.py", SHELF);
    let case =
        case.file("kiln/__init__.py", "from .racks import Shelf\n").file("docs/changelog.rst", ":class:`kiln.Shelf`\n");
    let case = case.edit("docs/index.rst", ".. autoclass:: kiln.Shelf\n", ".. autoclass:: kiln.racks.Shelf\n");
    let report = with_inventories(&case, &["kiln.Shelf"], &["kiln.racks.Shelf"]);
    assert_eq!(
        report[..2],
        ["fail", "new docs/changelog.rst:1 kiln.Shelf, cause docs/index.rst:1, fix kiln.racks.Shelf"]
    );
}

#[test]
fn an_included_file_takes_the_current_module_of_its_page() {
    let result = |module: &str| {
        let page = format!(".. currentmodule:: {module}\n\n.. include:: ../USAGE.rst\n");
        let case = project().file("kiln/__init__.py", SHELF).file("docs/a.rst", &page);
        with_inventories(&case.edit("USAGE.rst", "", "Use :class:`Shelf`.\n"), &["kiln.Shelf"], &["kiln.Shelf"])
    };
    assert_eq!(result("kiln"), ["pass"]);
    assert_eq!(result("os"), ["fail", "new USAGE.rst:1 Shelf, fix kiln.Shelf"]);
}

#[test]
fn a_typo_in_the_name_of_the_package_is_a_fault_unless_the_code_uses_that_name() {
    let case = |code: &str| project().file("kiln/__init__.py", code).add("docs/a.rst", ":class:`klin.Shelf`\n");
    case(SHELF).check(&["fail", "new docs/a.rst:1 klin.Shelf, fix kiln.Shelf"]);
    case(&format!("import klin\n{SHELF}")).check(&["pass"]);
}

#[test]
fn a_docstring_counts_where_only_a_derived_class_shows_it() {
    let code =
        "class Base(other.Base):\n    def load(self):\n        \"\"\"Fill it.\"\"\"\n\nclass Shelf(Base):\n    pass\n";
    let case = project().file("kiln/__init__.py", "").file("kiln/cones.py", "class Cone:\n    pass\n");
    let case = case.edit("kiln/racks.py", code, &code.replace("it.", "a :class:`Cone`."));
    let names = ["kiln", "kiln.cones.Cone", "kiln.racks.Shelf", "kiln.racks.Shelf.load"];
    assert_eq!(with_inventories(&case, &names, &names), ["fail", "new kiln/racks.py:3 Cone, fix kiln.cones.Cone"]);
}

#[test]
fn a_tilde_needs_a_role_in_a_docstring_too() {
    let case = |settings: &str| {
        let case = project_with(settings, ".. automodule:: kiln\n   :members:\n");
        case.edit("kiln/__init__.py", SHELF, &SHELF.replace("Fill it.", "Fill the `~kiln.Shelf`."))
    };
    case("").check(&["fail", "new kiln/__init__.py:5 `~kiln.Shelf`"]);
    case("default_role = 'obj'\n").check(&["pass"]);
}

#[test]
fn a_list_of_versions_may_name_a_member_of_a_class_that_is_gone() {
    let case = project().file("docs/versions.rst", ":meth:`kiln.Shelf.load`\n");
    let report = case.edit("kiln/__init__.py", SHELF, &SHELF.replace("Shelf", "Rack")).report();
    assert_eq!((report.new.len(), report.uncertain.len()), (0, 1));
}

#[test]
fn only_a_miss_that_needs_nitpicky_shows_that_the_log_reports_objects() {
    let new_beside = |role: &str| {
        let log = sphinx(&[&format!("docs/old.rst:1: WARNING: {role} reference target not found: gone")]);
        let case = Case::new(&log, &log).file("docs/conf.py", "").file("docs/index.rst", ".. automodule:: kiln\n");
        case.file("kiln/__init__.py", SHELF).add("docs/a.rst", ":class:`kiln.Rack`\n").report().new.len()
    };
    assert_eq!(["'any'", "'myst'", "None:any", "http:get", "py:class"].map(new_beside), [1, 1, 1, 1, 0]);
}

#[test]
fn the_inventory_holds_for_a_project_within_the_site_but_not_for_one_beside_it() {
    let result = |folder: &str| {
        let case = project().file("kiln/__init__.py", SHELF).file(&format!("{folder}/conf.py"), "");
        let case = case.file(&format!("{folder}/index.rst"), "").add("docs/a.rst", ":class:`Shelf`\n");
        with_inventories(&case, &["kiln.Shelf"], &["kiln.Shelf"]).remove(0)
    };
    assert_eq!([result("docs/tutorial"), result("manual")], ["fail", "pass"]);
}

#[test]
fn a_member_that_only_a_foreign_base_class_may_have_is_no_link() {
    let case = project().file("kiln/__init__.py", "class Shelf(other.Shelf):\n    pass\n");
    let case =
        case.file("docs/a.rst", &":class:`kiln.Shelf`\n".repeat(10)).add("docs/b.rst", ":meth:`kiln.Shelf.tilt`\n");
    assert_eq!(with_inventories(&case, &["kiln.Shelf"], &["kiln.Shelf"]), ["fail", "new docs/b.rst:1 kiln.Shelf.tilt"]);
}

#[test]
fn a_role_without_a_domain_is_of_the_primary_domain() {
    let header = "/** One level. */\nclass Shelf {\npublic:\n    /** Fills it. */\n    void load();\n};\n";
    let case = project_with("extensions = ['breathe']\nprimary_domain = 'cpp'\n", ":func:`Shelf::load`\n");
    let by_hand = ".. function:: void Shelf::load()\n";
    case.file("kiln.h", header).edit("docs/api.rst", by_hand, ".. doxygenclass:: Shelf\n").check(&["pass"]);
}

#[test]
fn a_name_that_leaves_out_its_class_is_completed() {
    let case = project().file("kiln/__init__.py", &format!("def __getattr__(name):\n    pass\n\n{SHELF}"));
    let names = ["kiln.Shelf", "kiln.Shelf.load"];
    let report = with_inventories(&case.add("docs/a.rst", ":meth:`kiln.load`\n"), &names, &names);
    assert_eq!(report, ["fail", "new docs/a.rst:1 kiln.load, fix kiln.Shelf.load"]);
}

#[test]
fn an_extensions_own_kind_of_function_is_an_entry() {
    let case = project_with("", ":func:`kiln.fire`\n");
    case.edit("docs/api.rst", ".. function:: kiln.fire()\n", ".. cofunction:: kiln.fire()\n").check(&["pass"]);
}

#[test]
fn a_missing_object_counts_where_its_package_is_the_current_module() {
    let case = project().file("kiln/__init__.py", &format!("import kiln.racks\n\nNAME = 'kiln'\n\n{SHELF}"));
    case.add("docs/a.rst", ".. currentmodule:: kiln\n\n:class:`kiln.Chimney`\n")
        .check(&["fail", "new docs/a.rst:3 kiln.Chimney"]);
}

#[test]
fn a_title_with_an_object_of_the_own_package_needs_a_role() {
    let verdict = |text| project().file("kiln/__init__.py", SHELF).add("docs/a.rst", text).report().verdict.as_str();
    assert_eq!(verdict("Then `fill it <kiln.Shelf.load>` up.\n"), "fail");
    assert_eq!(verdict("Run `fire <input.file>` now.\n"), "pass");
}
