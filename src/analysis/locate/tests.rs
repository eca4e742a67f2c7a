use crate::analysis::pipeline;
use crate::analysis::repo::patch::{FileChange, Patch};
use crate::analysis::testing::{Case, mkdocs, outline, sphinx};

fn new_in_sphinx(warnings: &[&str]) -> Case {
    Case::new(sphinx(&[]), sphinx(warnings))
}

fn asciidoctor(targets: &[&str]) -> String {
    let line = |target| format!("asciidoctor: INFO: possible invalid reference: {target}\n");
    ["old"].iter().chain(targets).map(line).collect()
}

fn typedoc(warnings: &[(&str, &str)]) -> String {
    let line =
        |(target, owner): &(_, _)| format!("[warning] Failed to resolve link to \"{target}\" in comment for {owner}\n");
    warnings.iter().map(line).collect::<String>() + "[info] html generated at ./docs\n"
}

#[test]
fn each_warning_of_a_paragraph_takes_its_own_use_and_none_takes_prose() {
    let warning = "a.rst:1: WARNING: undefined label: 'glaze'";
    new_in_sphinx(&[warning, warning])
        .add("a.rst", "On glaze,\nsee :ref:`glaze`\nand :ref:`this <glaze>`.\n")
        .check(&["fail", "new a.rst:2 glaze", "new a.rst:3 glaze"]);
}

#[test]
fn a_word_of_the_prose_is_no_place() {
    new_in_sphinx(&["a.rst:1: WARNING: undefined label: 'glaze'"])
        .file("a.rst", ".. gallery::\n\nA glaze is glass.\n")
        .check(&["fail", "new a.rst:1 glaze"]);
}

#[test]
fn links_to_one_missing_page_differ_by_their_fragments() {
    let [low, high] = ["low", "high"].map(|fragment| {
        format!("Doc file 'a.md' contains a link 'cones.md#{fragment}', but the target 'cones.md' is not found among documentation files.")
    });
    Case::new(mkdocs(&[&low]), mkdocs(&[&low, &high]))
        .file("mkdocs.yml", "site_name: Kiln\n")
        .edit("docs/a.md", "[Low](cones.md#low)\n", "[Low](cones.md#low)\n\n[High](cones.md#high)\n")
        .check(&["fail", "new docs/a.md:3 cones.md#high"]);
}

#[test]
fn an_id_is_not_found_in_the_page_part_of_a_sound_link() {
    Case::new(asciidoctor(&[]), asciidoctor(&["firing"]))
        .file("a.adoc", "<<firing#cones>>\n\n<<firing#firing>>\n")
        .check(&["fail", "new a.adoc:3 firing"]);
}

#[test]
fn a_signature_and_its_docstring_are_two_places() {
    new_in_sphinx(&[
        "kiln.py:docstring of kiln.fire:1: WARNING: py:class reference target not found: kiln.Pot",
        "kiln.py:docstring of kiln.fire:3: WARNING: py:class reference target not found: Pot",
    ])
    .add("kiln.py", "def fire(pot: Pot):\n    \"\"\"Heat.\n\n    The :class:`Pot` shrinks.\n    \"\"\"\n")
    .check(&["fail", "new kiln.py:1 kiln.Pot", "new kiln.py:4 Pot"]);
}

#[test]
fn a_type_is_in_a_field_or_else_in_the_signature_and_never_in_prose() {
    let text =
        "def fire(ware: Ware, fuel):\n    \"\"\"Heat.\n\n    A Pot likes a Log.\n\n    :type fuel: Log\n    \"\"\"\n";
    new_in_sphinx(&[
        "kiln.py:docstring of kiln.fire:1: WARNING: py:class reference target not found: clay.Pot",
        "kiln.py:docstring of kiln.fire:1: WARNING: py:class reference target not found: Log",
    ])
    .add("kiln.py", text)
    .check(&["fail", "new kiln.py:1 clay.Pot", "new kiln.py:6 Log"]);
}

#[test]
fn a_docstring_that_a_second_page_shows_is_one_place() {
    let warning = "kiln.py:docstring of kiln.fire:1: WARNING: py:class reference target not found: Pot";
    Case::new(sphinx(&[warning]), sphinx(&[warning, warning]))
        .file("kiln.py", "def fire():\n    \"\"\"Heat a :class:`Pot`.\"\"\"\n")
        .add("b.rst", ".. autofunction:: kiln.fire\n")
        .check(&["pass"]);
}

#[test]
fn a_reference_is_found_in_what_its_page_reads() {
    new_in_sphinx(&[
        "docs/a.rst:2: WARNING: undefined label: 'matte'",
        "docs/b.rst:1: WARNING: undefined label: 'mat'",
    ])
    .file("docs/a.rst", ".. csv-table::\n   :file: glazes.csv\n")
    .file("docs/glazes.csv", "Name,Finish\nAsh,:ref:`matte`\n")
    .file("docs/b.rst", "See :ref:`satin`.\n")
    .file("docs/de/b.po", "msgid \"See :ref:`satin`.\"\nmsgstr \"Siehe :ref:`mat`.\"\n")
    .check(&["fail", "new docs/de/b.po:2 mat", "new docs/glazes.csv:2 matte"]);
}

#[test]
fn an_entry_of_the_navigation_takes_neither_a_sound_link_nor_another_warnings() {
    let entry = "docs/index.md:: WARNING: toctree contains reference to nonexisting document 'old/cones'";
    let link = "docs/index.md:1: WARNING: 'myst' cross-reference target not found: 'old/cones.md'";
    let navigation = |case: Case| case.file("docs/_toc.yml", "root: index\nentries:\n- file: old/cones\n");
    navigation(new_in_sphinx(&[entry, link])).file("docs/index.md", "[Cones](old/cones.md)\n").check(&[
        "fail",
        "new docs/_toc.yml:3 old/cones",
        "new docs/index.md:1 old/cones.md",
    ]);
    navigation(new_in_sphinx(&[entry]))
        .file("docs/index.md", "[Cones](cones.md)\n")
        .file("docs/cones.md", "")
        .check(&["fail", "new docs/_toc.yml:3 old/cones"]);
}

#[test]
fn generated_pages_lead_to_the_docstring_or_the_template_that_made_them() {
    new_in_sphinx(&[
        "api/kiln.rst:30: WARNING: py:func reference target not found: vent",
        "stubs/a.rst:3: WARNING: py:mod reference target not found: kiln",
        "stubs/b.rst:3: WARNING: py:mod reference target not found: kiln",
    ])
    .file("shop.py", "def fire():\n    \"\"\"Then :func:`vent`.\"\"\"\n")
    .edit("stub.rst", "{{ name }}\n", "{{ name }}\n\nIn :mod:`{{ module }}`.\n")
    .edit("conf.py", "", "project = 'kiln'\n")
    .check(&["fail", "new shop.py:2 vent", "new stub.rst:3 kiln"]);
}

#[test]
fn an_inherited_comment_is_not_blamed_on_a_namesake() {
    let kiln = "export class Kiln {\n  /** Lifts the {@link Lid}. */\n  open() {}\n}\n";
    Case::new(typedoc(&[("Lid", "Kiln.open")]), typedoc(&[("Lid", "Kiln.open"), ("Lid", "GasKiln.open")]))
        .edit("src/kiln.ts", kiln, &format!("{kiln}export class GasKiln extends Kiln {{}}\n"))
        .file("src/jar.ts", "/** Turns the {@link Lid}. */\nexport function open() {}\n")
        .check(&["pass"]);
}

#[test]
fn a_place_from_the_sources_is_not_shifted_by_what_the_test_merge_adds() {
    let case = Case::new(typedoc(&[]), typedoc(&[("Lid", "shut")]))
        .file("a.ts", "/** {@link Lid} */\nfunction open() {}\n/** {@link Lid} */\nfunction shut() {}\n");
    let added = FileChange::from_hunks(Some("a.ts".into()), Some("a.ts".into()), "@@ -0,0 +1,2 @@\n+// x\n+// y");
    let evidence = pipeline::Evidence { to_test_merge: Some(Patch::new(vec![added])), ..case.evidence() };
    assert_eq!(outline(&pipeline::compare(&evidence, case.sources().as_ref()).report), ["fail", "new a.ts:3 Lid"]);
}

#[test]
fn an_address_that_works_in_the_browser_is_no_broken_link() {
    let [cones, gone] = ["../cones/", "../gone/"]
        .map(|link| format!("Doc file 'a.md' contains an unrecognized relative link '{link}', it was left as is."));
    Case::new(mkdocs(&[]), mkdocs(&[&cones, &gone]))
        .file("mkdocs.yml", "site_name: Kiln\n")
        .file("docs/cones.md", "")
        .add("docs/a.md", "[Cones](../cones/)\n[Gone](../gone/)\n")
        .check(&["fail", "new docs/a.md:2 ../gone/"]);
}

#[test]
fn a_page_that_is_renamed_and_reworded_keeps_its_old_broken_reference() {
    let log = |page: &str| sphinx(&[&format!("{page}:1: WARNING: undefined label: 'lost'")]);
    Case::new(log("tool_list.rst"), log("tool-list.rst"))
        .delete("tool_list.rst", "Tools: :ref:`lost`\n")
        .add("tool-list.rst", "Take the :ref:`lost` one.\n")
        .check(&["pass"]);
}

#[test]
fn a_member_that_is_shown_under_other_classes_stays_in_its_own_file() {
    let class = |name| format!("class {name} {{\n  /** {{@link Lid}} */\n  open() {{}}\n}}\n");
    Case::new(typedoc(&[]), typedoc(&[("Lid", "kiln.Hot.open"), ("Lid", "kiln.Cold.open")]))
        .file("src/jar.ts", &class("Jar"))
        .file("src/kiln.ts", &class("KilnImpl"))
        .check(&["fail", "new src/kiln.ts:2 Lid"]);
}

#[test]
fn a_link_definition_is_one_place_however_often_it_is_used() {
    let warning = "Doc file 'a.md' contains a link 'cones.md', but the target is not found among documentation files.";
    Case::new(mkdocs(&[]), mkdocs(&[warning, warning]))
        .file("mkdocs.yml", "site_name: Kiln\n")
        .add("docs/a.md", "[One][c], [two][c]\n\n[c]: cones.md\n")
        .check(&["fail", "new docs/a.md:3 cones.md"]);
}

fn annotations(targets: &[&str]) -> String {
    let line = |target| format!("<unknown>:1: WARNING: py:class reference target not found: {target}\n");
    sphinx(&[]).replace("build succ", &(targets.iter().map(line).collect::<String>() + "build succ"))
}

#[test]
fn an_annotation_is_in_a_signature_that_the_docs_show() {
    let code = "class Pot:\n    'A :class:`Pot`.'\ndef stack(pot: Pot):\n    'Has no entry.'\nclass Kiln:\n    \
                def _vent(self, pot: Pot):\n        'Private.'\n    def fire(self, pot: Pot):\n        'Shown.'\n";
    let case = |head: &[&str]| {
        Case::new(annotations(&[]), annotations(head)).add("api.rst", ".. autoclass:: shop.Kiln\n   :members:\n")
    };
    case(&["shop.Pot"]).add("shop.py", code).check(&["fail", "new shop.py:8 shop.Pot"]);
    case(&["shop.Pot"]).file("shop.py", code).check(&["fail", "new shop.py:8 shop.Pot"]);
    case(&["shop.Pot"; 2]).add("shop.py", code).check(&["fail", "new shop.py:8 shop.Pot", "new ? shop.Pot"]);
}

#[test]
fn a_new_annotation_is_not_put_on_an_old_one() {
    let old = "def fire(pot: Pot):\n    'Heat.'\n";
    let case = |added: &str| {
        Case::new(annotations(&["Pot"]), annotations(&["Pot"; 2])).edit("shop.py", old, &format!("{old}{added}"))
    };
    case("def cool(pot: Pot): pass\n").check(&["pass", "uncertain shop.py:3 Pot"]);
    case("def cool(pot: Ware): pass\n").check(&["pass", "uncertain ? Pot"]);
}

#[test]
fn a_wiki_link_is_a_place() {
    Case::new(mkdocs(&[]), mkdocs(&["RoamLinksPlugin unable to find Glaze Recipes in directory /w/docs"]))
        .file("mkdocs.yml", "site_name: Kiln\n")
        .file("docs/a.md", "Glaze Recipes are kept.\n\nSee [[Glaze Recipes|these]].\n")
        .check(&["fail", "new docs/a.md:3 Glaze Recipes"]);
}

#[test]
fn an_inherited_comment_has_a_place_for_each_of_its_links() {
    let owners = ["kiln.Hot.open", "kiln.Hot.open", "kiln.Cold.open", "kiln.Cold.open"];
    let code = "class Base<T extends {}> {\n  /** {@link Lid}\n  {@link Lid} */\n  open() {}\n}\n\
                interface Hot {}\ninterface Cold {}\n";
    Case::new(typedoc(&[]), typedoc(&owners.map(|owner| ("Lid", owner)))).file("src/kiln.ts", code).check(&[
        "fail",
        "new src/kiln.ts:2 Lid",
        "new src/kiln.ts:3 Lid",
    ]);
}

#[test]
fn a_construct_signature_is_the_constructor_of_its_type() {
    let code = "class Hidden {\n  /** {@link Lid} */\n  constructor() {}\n}\n\
                interface Maker {\n  /** {@link Lid} */\n  new (): Kiln\n}\ntype Kiln = Hidden\n";
    Case::new(typedoc(&[]), typedoc(&[("Lid", "kiln.Maker.constructor"), ("Lid", "kiln.Kiln.constructor")]))
        .file("src/kiln.ts", code)
        .check(&["fail", "new src/kiln.ts:6 Lid"]);
}

#[test]
fn an_annotation_is_found_in_an_alias_and_not_in_a_hidden_signature() {
    let code =
        "def pack(pot: Pot):\n    ':meta private:'\n\n_Load = list[Pot]\n\ndef fire(load: _Load):\n    'Heat.'\n";
    Case::new(annotations(&[]), annotations(&["Pot"])).add("shop.py", code).check(&["fail", "new shop.py:4 Pot"]);
}

#[test]
fn the_docstring_of_an_alias_is_reported_as_that_of_its_function() {
    new_in_sphinx(&["kiln.py:docstring of kiln.fire:1: WARNING: py:func reference target not found: vent"])
        .file("kiln.py", "def fire():\n    'Heat.'\n\nburn = fire\n'Then :func:`vent`.'\n")
        .check(&["fail", "new kiln.py:5 vent"]);
}

#[test]
fn a_redirect_and_a_nav_entry_with_one_target_are_two_places() {
    let nav =
        "A reference to 'a.md' is included in the 'nav' configuration, which is not found in the documentation files.";
    let configuration =
        "nav:\n- a.md\nextra:\n- a.md\nplugins:\n- redirects:\n    redirect_maps:\n      old.md: a.md\n";
    Case::new(mkdocs(&[]), mkdocs(&[nav, "Redirect target 'a.md' does not exist!"]))
        .file("mkdocs.yml", configuration)
        .check(&["fail", "new mkdocs.yml:2 a.md", "new mkdocs.yml:8 a.md"]);
}

#[test]
fn an_annotation_that_may_be_in_several_untouched_signatures_has_no_place() {
    let code = "def fire(pot: Pot):\n    'Heat.'\ndef cool(pot: Pot):\n    'Cool.'\ndef sell(pot: Pot): pass\n";
    Case::new(annotations(&[]), annotations(&["Pot"]))
        .file("shop.py", code)
        .edit("conf.py", "nitpick_ignore = [('py:class', 'Pot')]\n", "")
        .check(&["fail", "new ? Pot"]);
}
