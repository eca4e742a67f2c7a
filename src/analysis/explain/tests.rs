use super::explainer::Explainer;
use crate::analysis::locate::locate;
use crate::analysis::normalize;
use crate::analysis::repo::Tree;
use crate::analysis::testing::{Case, mkdocs, sphinx};

/// `use.rst` is one line with a reference to an object, which the head's log reports.
fn object(target: &str) -> Case {
    Case::new(sphinx(&[]), sphinx(&[&not_found("use.rst", target)])).file("use.rst", &format!(":obj:`{target}`\n"))
}

fn not_found(page: &str, target: &str) -> String {
    format!("{page}:1: WARNING: py:obj reference target not found: {target}")
}

/// The same for a link in `docs/a.md` to a page that does not exist.
fn link(target: &str) -> Case {
    let page = target.split('#').next().unwrap();
    let warning = format!(
        "Doc file 'a.md' contains a link '{target}', but the target '{page}' is not found among documentation files."
    );
    let site = Case::new(mkdocs(&[]), mkdocs(&[&warning])).file("mkdocs.yml", "site_name: Kiln\n");
    site.file("docs/a.md", &format!("[See]({target})\n"))
}

fn rustdoc(warning: &str) -> String {
    format!(" Documenting kiln v0.1.0\n{warning}    Finished `dev` profile target(s) in 0.31s\n")
}

/// The logs for a link on the first line of a Java file.
fn javadoc(path: &str, target: &str) -> Case {
    let log = format!("{path}:1: error: reference not found\n/** {{@link {target}}} */\n           ^\n1 error\n");
    Case::new("Loading source file Gas.java...\nGenerating api/index.html...\nGenerating api/help-doc.html...\n", log)
}

fn class(name: &str, method: &str) -> String {
    format!(
        "class {name}:\n    \"\"\"Holds the heat for hours.\"\"\"\n\n    def {method}(self):\n        \"\"\"Go.\"\"\"\n"
    )
}

fn entry(name: &str) -> String {
    format!(".. autoclass:: {name}\n   :members:\n")
}

#[test]
fn a_method_may_be_named_like_a_file_extension() {
    object("shop.Kiln.inc")
        .edit("shop.py", &class("Kiln", "inc"), &class("Kiln", "raise_heat"))
        .check(&["fail", "new use.rst:1 shop.Kiln.inc, cause shop.py:4, fix shop.Kiln.raise_heat"]);
}

#[test]
fn a_member_follows_the_entry_of_its_class() {
    object("shop._old._Kiln.fire")
        .edit("shop/_old.py", &class("_Kiln", "fire"), &class("Kiln", "fire"))
        .edit("api.rst", &entry("shop._old._Kiln"), &entry("shop.Kiln"))
        .check(&["fail", "new use.rst:1 shop._old._Kiln.fire, cause shop/_old.py:1, fix shop.Kiln.fire"]);
}

#[test]
fn an_entry_that_gives_way_to_that_of_an_older_class_is_not_renamed() {
    object("shop.Kiln")
        .file("shop.py", &format!("{}\n{}", class("Kiln", "fire"), class("Wheel", "spin")))
        .edit("api.rst", &entry("shop.Kiln"), &entry("shop.Wheel"))
        .check(&["fail", "new use.rst:1 shop.Kiln, cause api.rst:1"]);
}

#[test]
fn a_removed_method_does_not_follow_its_class() {
    object("shop.Kiln.fire")
        .edit("shop.py", &class("Kiln", "fire"), "class Oven:\n    \"\"\"Holds the heat for hours.\"\"\"\n")
        .edit("api.rst", &entry("shop.Kiln"), &entry("shop.Oven"))
        .check(&["fail", "new use.rst:1 shop.Kiln.fire, cause shop.py:1"]);
}

#[test]
fn a_class_that_is_renamed_and_moved_is_known_by_its_text_and_offered_if_documented() {
    let moved = |modules: &[&str]| {
        let entries: String = modules.iter().map(|name| format!(".. automodule:: {name}\n   :members:\n\n")).collect();
        object("shop.a.Kiln")
            .edit("shop/a.py", &class("Kiln", "fire"), "")
            .add("shop/b.py", &class("Oven", "fire"))
            .file("api.rst", &entries)
    };
    moved(&["shop.a", "shop.b"]).check(&["fail", "new use.rst:1 shop.a.Kiln, cause shop/a.py:1, fix shop.b.Oven"]);
    moved(&["shop.a"]).check(&["fail", "new use.rst:1 shop.a.Kiln, cause shop/a.py:1"]);
}

#[test]
fn a_class_is_no_successor_of_a_module() {
    object("shop")
        .edit("api.rst", ".. automodule:: shop\n   :members:\n", &entry("shop.Kiln"))
        .check(&["fail", "new use.rst:1 shop, cause api.rst:1"]);
}

#[test]
fn a_private_module_mends_an_entry_and_no_reference() {
    let import = "WARNING: autodoc: failed to import class 'gas.Kiln' from module 'shop'; the following exception was raised:\n\
                  No module named 'shop.gas'\n";
    let head = sphinx(&[&not_found("use.rst", "shop.gas.Kiln")]).replace("build succ", &format!("{import}build succ"));
    Case::new(sphinx(&[]), head)
        .rename(("shop/gas.py", &class("Kiln", "fire")), ("shop/_gas.py", &class("Kiln", "fire")))
        .file("api.rst", &entry("shop.gas.Kiln"))
        .file("use.rst", ":obj:`shop.gas.Kiln`\n")
        .check(&[
            "fail",
            "new api.rst:1 shop.gas.Kiln, cause shop/gas.py, fix shop._gas.Kiln",
            "new use.rst:1 shop.gas.Kiln, cause shop/gas.py",
        ]);
}

#[test]
fn a_short_name_gets_back_the_module_that_its_page_lost() {
    Case::new(sphinx(&[]), sphinx(&[&not_found("use.rst", "Kiln")]))
        .edit("use.rst", ".. currentmodule:: shop\n\n:obj:`Kiln`\n", ":obj:`Kiln`\n")
        .file("api.rst", &entry("shop.Kiln"))
        .check(&["fail", "new use.rst:1 Kiln, cause use.rst:1, fix shop.Kiln"]);
}

#[test]
fn a_typo_is_corrected_only_to_a_name_that_resolves_from_its_place() {
    let typo = |target, api: &str| object(target).file("shop.py", &class("Kiln", "fire")).file("api.rst", api);
    typo("shop.Kiln.fier", &entry("shop.Kiln")).check(&["fail", "new use.rst:1 shop.Kiln.fier, fix shop.Kiln.fire"]);
    typo("shop.Kiln.fier", ".. autoclass:: shop.Kiln\n").check(&["fail", "new use.rst:1 shop.Kiln.fier"]);
    typo("Kilns", &entry("shop.Kiln")).check(&["fail", "new use.rst:1 Kilns"]);
}

#[test]
fn a_name_that_the_log_calls_broken_is_no_fix() {
    let (old, new) = (not_found("old.rst", "shop.Kiln.fire"), not_found("use.rst", "shop.Kiln.fier"));
    Case::new(sphinx(&[&old]), sphinx(&[&old, &new]))
        .file("shop.py", &class("Kiln", "fire"))
        .file("use.rst", ":obj:`shop.Kiln.fier`\n")
        .check(&["fail", "new use.rst:1 shop.Kiln.fier"]);
}

#[test]
fn a_link_follows_its_heading_when_a_page_is_split() {
    let split = |target| {
        link(target)
            .delete("docs/firing.md", "# Loading\n\n# Cooling\n\n# Selling\n")
            .add("docs/before.md", "# Loading\n")
            .add("docs/firing/index.md", "# Cooling\n")
    };
    split("firing.md#loading")
        .check(&["fail", "new docs/a.md:1 firing.md#loading, cause docs/firing.md, fix before.md#loading"]);
    split("firing.md#selling").check(&["fail", "new docs/a.md:1 firing.md#selling, cause docs/firing.md"]);
    split("firing.md").check(&["fail", "new docs/a.md:1 firing.md, cause docs/firing.md, fix firing/index.md"]);
}

#[test]
fn an_entry_is_mended_from_where_its_own_page_has_moved() {
    let toctree = ".. toctree::\n\n   cones\n";
    Case::new(
        sphinx(&[]),
        sphinx(&["shop/a.rst:1: WARNING: toctree contains reference to nonexisting document 'shop/cones'"]),
    )
    .rename(("a.rst", toctree), ("shop/a.rst", toctree))
    .rename(("cones.rst", "Text\n"), ("shop/gauges.rst", "Text\n"))
    .check(&["fail", "new shop/a.rst:3 shop/cones, cause cones.rst, fix gauges"]);
}

#[test]
fn a_file_that_exists_and_is_left_out_needs_no_other_spelling() {
    let log = |warning: &str| format!("Doxygen version used: 1.9.4\n{warning}finished...\n");
    Case::new(log(""), log("/github/workspace/guide/a.md:1: warning: unable to resolve reference to '/github/workspace/guide/b.md' for \\ref command\n"))
        .add("guide/a.md", "[B](guide/b.md)\n")
        .add("guide/b.md", "# B\n")
        .check(&["fail", "new guide/a.md:1 b.md"]);
}

#[test]
fn a_route_that_a_slug_replaces_is_mended_by_a_link_to_the_file() {
    let log = |list: &str| {
        format!(
            "[INFO] [en] Creating an optimized production build...\n{list}[SUCCESS] Generated static files in \"build\".\n"
        )
    };
    let list = "[WARNING] Docusaurus found broken links!\n- Broken link on source page path = /docs/a:\n   -> linking to /docs/cones\n";
    Case::new(log(""), log(list))
        .file("docusaurus.config.js", "")
        .file("docs/a.md", "[Cones](/docs/cones)\n")
        .edit("docs/cones.md", "Text\n", "---\nslug: /heat\n---\nText\n")
        .check(&["fail", "new docs/a.md:1 /docs/cones, cause docs/cones.md, fix ./cones.md"]);
}

#[test]
fn a_page_that_leaves_its_module_names_that_module_and_never_a_partial() {
    let log = |target| {
        let file = r#"{"path":"/github/workspace/modules/gas/pages/a.adoc"}"#;
        format!(r#"{{"level":"error","name":"asciidoctor","file":{file},"msg":"target of xref not found: {target}"}}"#)
            + "\n"
    };
    let moved = |other| {
        Case::new("Site generation complete!\n", log("b.adoc"))
            .file("antora.yml", "name: kiln\n")
            .rename(("modules/wood/pages/a.adoc", "xref:b.adoc[]\n"), ("modules/gas/pages/a.adoc", "xref:b.adoc[]\n"))
            .file(other, "")
    };
    moved("modules/wood/pages/b.adoc").check(&["fail", "new modules/gas/pages/a.adoc:1 b.adoc, fix wood:b.adoc"]);
    moved("modules/gas/partials/b.adoc").check(&["fail", "new modules/gas/pages/a.adoc:1 b.adoc"]);
}

#[test]
fn a_class_made_public_is_followed_past_its_alias_and_a_rewritten_page() {
    let api = ".. autoclass:: shop._Kiln\n.. automethod:: shop._Kiln.fire_kiln\n";
    object("shop._Kiln.fire_kiln")
        .edit("shop.py", &class("_Kiln", "fire_kiln"), &(class("Kiln", "fire_kiln") + "_Kiln = Kiln\n"))
        .edit("api.rst", api, &entry("shop.Kiln"))
        .check(&["fail", "new use.rst:1 shop._Kiln.fire_kiln, cause shop.py:1, fix shop.Kiln.fire_kiln"]);
}

#[test]
fn a_link_is_sent_to_another_folder_only_if_that_page_has_its_anchor() {
    let site = |target| link(target).file("docs/shop/gas/index.md", "# Valves\n").file("docs/shop/index.md", "");
    site("gas/index.md#valves").check(&["fail", "new docs/a.md:1 gas/index.md#valves, fix shop/gas/index.md#valves"]);
    site("gas/index.md#taps").check(&["fail", "new docs/a.md:1 gas/index.md#taps"]);
    site("wood/index.md").check(&["fail", "new docs/a.md:1 wood/index.md"]);
}

#[test]
fn an_address_is_mended_as_a_link_to_the_file() {
    let warning = "Doc file 'a.md' contains an unrecognized relative link '../cones/', it was left as is.";
    Case::new(mkdocs(&[warning]), mkdocs(&[warning]))
        .file("mkdocs.yml", "site_name: Kiln\n")
        .file("docs/a.md", "[Cones](../cones/)\n")
        .rename(("docs/cones.md", "Text\n"), ("docs/shop/cones.md", "Text\n"))
        .check(&["fail", "new docs/a.md:1 ../cones/, cause docs/cones.md, fix shop/cones.md"]);
}

#[test]
fn an_item_that_is_not_public_or_not_in_scope_is_no_fix() {
    let typo = |path, item: &str| {
        let case = Case::new(rustdoc(""), rustdoc("warning: unresolved link to `ignote`\n --> src/lib.rs:1:6\n\n"));
        let link = "/// [ignote]\npub struct Kiln;\n";
        match path {
            "src/lib.rs" => case.file(path, &format!("{link}{item}")),
            _ => case.file("src/lib.rs", link).file(path, item),
        }
    };
    typo("src/lib.rs", "pub fn ignite() {}").check(&["fail", "new src/lib.rs:1 ignote, fix ignite"]);
    typo("src/lib.rs", "fn ignite() {}").check(&["fail", "new src/lib.rs:1 ignote"]);
    typo("src/gas.rs", "pub fn ignite() {}").check(&["fail", "new src/lib.rs:1 ignote"]);
}

#[test]
fn a_typo_in_a_folder_is_mended() {
    link("sohp/index.md")
        .file("docs/shop/index.md", "")
        .check(&["fail", "new docs/a.md:1 sohp/index.md, fix shop/index.md"]);
}

#[test]
fn the_fewest_slips_win_over_the_nearest_file() {
    Case::new(sphinx(&[]), sphinx(&["a.rst:1: WARNING: undefined label: 'glaze-recpie'"]))
        .file("a.rst", ":ref:`glaze-recpie`\n\n.. _glaze-recipes:\n")
        .file("b.rst", ".. _glaze-recipe:\n")
        .check(&["fail", "new a.rst:1 glaze-recpie, fix glaze-recipe"]);
}

#[test]
fn an_inventory_decides_what_is_documented_and_gives_the_whole_name() {
    let fix = |target, inventory: &[&'static str]| {
        let case = object(target).file("shop.py", &class("Kiln", "fire")).file("api.rst", &entry("shop.Kiln"));
        let (evidence, sources) = (case.evidence(), case.sources());
        let (base_tree, head_tree) = (Tree::new(sources.as_ref(), None), Tree::new(sources.as_ref(), None));
        let (_, head) = normalize::sides((&evidence.base, &base_tree), (&evidence.head, &head_tree), None);
        let entries = head.entries(|_| true);
        let names = inventory.iter().map(|name| (*name, "py:class")).chain([("shop", "py:module")]);
        let explainer = Explainer::new(&base_tree, &head_tree, None, vec!["rst", "py"]).with_inventory(names);
        explainer.suggestion(&locate(&entries, &head_tree, None)[0]).map(|fix| fix.target)
    };
    assert_eq!(fix("shop.Kiln.fier", &["shop.Kiln", "shop.Kiln.fire"]).as_deref(), Some("shop.Kiln.fire"));
    assert_eq!(fix("shop.Kiln.fier", &["shop.Kiln"]), None);
    assert_eq!(fix("Wheel", &["shop.Wheel"]).as_deref(), Some("shop.Wheel"));
}

#[test]
fn a_name_in_the_wrong_module_gets_the_one_that_the_docs_use() {
    let shop = |target| {
        object(target)
            .file("shop/__init__.py", "")
            .file("shop/gas.py", &class("Kiln", "fire"))
            .file("api.rst", &entry("shop.gas.Kiln"))
    };
    shop("shop.Kiln.fire").check(&["fail", "new use.rst:1 shop.Kiln.fire, fix shop.gas.Kiln.fire"]);
    shop("shop.fire").check(&["fail", "new use.rst:1 shop.fire"]);
    shop("other.Kiln").check(&["fail", "new use.rst:1 other.Kiln"]);
    shop("shop.wood.Kiln")
        .file("shop/wood.py", &class("Kiln", "fire"))
        .check(&["fail", "new use.rst:1 shop.wood.Kiln"]);
}

#[test]
fn a_short_name_follows_the_member_of_its_own_class() {
    let code = |name| {
        format!(
            "class Kiln:\n    def open(self):\n        'See :meth:`fire`.'\n    def {name}(self): pass\n{}",
            class("Base", name)
        )
    };
    let warning = "shop.py:docstring of shop.Kiln.open:1: WARNING: py:meth reference target not found: fire";
    Case::new(sphinx(&[]), sphinx(&[warning]))
        .edit("shop.py", &code("fire"), &code("fire_up"))
        .file("api.rst", ".. automodule:: shop\n   :members:\n")
        .check(&["fail", "new shop.py:3 fire, cause shop.py:4, fix fire_up"]);
}

#[test]
fn a_member_is_reached_through_a_subtype_and_not_through_a_type_argument() {
    let java = |target: &str| {
        javadoc("Gas.java", target)
            .file("Gas.java", &format!("/** {{@link {target}}} */\nclass Gas extends Oven<Pot> {{}}\n"))
            .file("Oven.java", "interface Oven<T> extends Kiln {}\n")
            .file("Pot.java", "class Pot { void glaze() {} }\n")
    };
    let kiln = |method| format!("interface Kiln {{\n  void {method}();\n}}\n");
    java("#ignote()").file("Kiln.java", &kiln("ignite")).check(&["fail", "new Gas.java:1 #ignote(), fix #ignite()"]);
    java("Gas#glase()").check(&["fail", "new Gas.java:1 Gas#glase()"]);
    java("Gas#fire()")
        .edit("Kiln.java", &kiln("fire"), &kiln("fireUp"))
        .check(&["fail", "new Gas.java:1 Gas#fire(), cause Kiln.java:2, fix Gas#fireUp()"]);
}

#[test]
fn of_two_names_that_differ_in_case_the_nearer_is_meant() {
    object("shop.Kiiln")
        .file("api.rst", &(entry("shop.Kiln") + &entry("shop.KILN")))
        .check(&["fail", "new use.rst:1 shop.Kiiln, fix shop.Kiln"]);
}

#[test]
fn a_module_is_no_item_of_the_crate_that_it_is_named_after() {
    Case::new(rustdoc(""), rustdoc("warning: unresolved link to `glaze::Glaze`\n --> src/lib.rs:1:6\n\n"))
        .file("src/lib.rs", "//! [glaze::Glaze]\nmod glaze;\n")
        .file("src/glaze.rs", "")
        .check(&["fail", "new src/lib.rs:1 glaze::Glaze"]);
}

fn missing_anchor(page: &str, anchor: &str) -> Case {
    let warning = format!("Doc file '{page}' contains a link '{anchor}', but there is no such anchor on this page.");
    Case::new(mkdocs(&[]), mkdocs(&[&warning])).file("mkdocs.yml", "site_name: Kiln\n")
}

#[test]
fn a_link_within_an_included_file_is_corrected_to_a_heading_of_that_file() {
    missing_anchor("index.md", "#coolnig")
        .file("docs/index.md", "--8<-- \"README.md\"\n")
        .file("README.md", "[Cool](#coolnig)\n\n# Cooling\n")
        .check(&["fail", "new README.md:1 #coolnig, fix #cooling"]);
}

#[test]
fn a_link_that_leaves_its_page_still_means_the_heading_there() {
    let moved = |before: &str| {
        missing_anchor("b.md", "#cooling")
            .edit("docs/a.md", before, "# Cooling\n")
            .add("docs/b.md", "[Cool](#cooling)\n")
    };
    moved("# Cooling\n[Cool](#cooling)\n").check(&["fail", "new docs/b.md:1 #cooling, fix a.md#cooling"]);
    moved("# Cooling\nSlowly.\n").check(&["fail", "new docs/b.md:1 #cooling"]);
}

#[test]
fn a_link_to_a_page_that_is_now_a_folder_finds_its_heading_there() {
    let site =
        || link("firing.md#cooling").file("docs/firing/after.md", "# Cooling\n").file("docs/b.md", "# Cooling\n");
    site().check(&["fail", "new docs/a.md:1 firing.md#cooling, fix firing/after.md#cooling"]);
    site().file("docs/firing/raku.md", "# Cooling\n").check(&["fail", "new docs/a.md:1 firing.md#cooling"]);
}

#[test]
fn a_missing_file_that_is_printed_in_full_is_named_from_the_top_and_corrected() {
    let log = "asciidoctor: ERROR: book.adoc: line 1: include file not found: /srv/job/parts/colling.adoc\n";
    let old = "asciidoctor: INFO: possible invalid reference: old\n";
    Case::new(old, format!("{old}{log}"))
        .file("book.adoc", "include::parts/colling.adoc[]\n")
        .file("parts/cooling.adoc", "")
        .check(&["fail", "new book.adoc:1 parts/colling.adoc, fix parts/cooling.adoc"]);
}

#[test]
fn a_link_gets_the_extension_of_its_page_if_the_tool_reads_that_format() {
    Case::new(sphinx(&[]), sphinx(&["a.md:1: WARNING: 'myst' cross-reference target not found: 'cones.md'"]))
        .file("a.md", "[Cones](cones.md)\n")
        .file("cones.rst", "")
        .check(&["fail", "new a.md:1 cones.md, fix cones.rst"]);
    link("cones.md").file("docs/cones.rst", "").check(&["fail", "new docs/a.md:1 cones.md"]);
}

#[test]
fn a_function_that_becomes_a_method_is_known_by_its_text() {
    let docs = "'Heats the ware until it is hard.'\n";
    object("shop.fire_kiln")
        .edit(
            "shop.py",
            &format!("def fire_kiln():\n    {docs}"),
            &format!("class Kiln:\n    def heat(self):\n        {docs}"),
        )
        .file("api.rst", &entry("shop.Kiln"))
        .check(&["fail", "new use.rst:1 shop.fire_kiln, cause shop.py:1, fix shop.Kiln.heat"]);
}

#[test]
fn a_member_that_its_docstring_hides_is_no_fix() {
    object("shop.Kiln.fier")
        .file("shop.py", &class("Kiln", "fire").replace("Go.", ":meta private:"))
        .file("api.rst", &entry("shop.Kiln"))
        .check(&["fail", "new use.rst:1 shop.Kiln.fier"]);
}

#[test]
fn a_type_that_is_not_imported_gets_its_package() {
    let java = |target: &str, imports: &str, access: &str| {
        javadoc("gas/Gas.java", target)
            .file("gas/Gas.java", &format!("/** {{@link {target}}} */\n{imports}class Gas {{}}\n"))
            .file("clay/Pot.java", &format!("package clay;\n{access}class Pot {{ void dry() {{}} }}\n"))
    };
    java("Pot#dry()", "", "public ").check(&["fail", "new gas/Gas.java:1 Pot#dry(), fix clay.Pot#dry()"]);
    java("Pot#sell()", "", "public ").check(&["fail", "new gas/Gas.java:1 Pot#sell()"]);
    java("Pot#dry()", "import tin.Pot;\n", "public ").check(&["fail", "new gas/Gas.java:1 Pot#dry()"]);
    java("Pot", "", "").check(&["fail", "new gas/Gas.java:1 Pot"]);
}

#[test]
fn a_typo_is_not_corrected_to_a_name_in_capitals() {
    object("shop.Kiiln").file("api.rst", &entry("shop.KILN")).check(&["fail", "new use.rst:1 shop.Kiiln"]);
}
