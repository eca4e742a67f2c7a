use crate::analysis::testing::Case;

fn site(navigation: &str, more: &str) -> Case {
    let settings = format!("{{\"theme\": \"mint\",\n\"navigation\": {navigation}\n{more}}}\n");
    Case::without_build()
        .file("docs/docs.json", &settings)
        .file("docs/firing/index.mdx", "## Cone.json (v2)\n### Tip\n<Tab title=\"Gas\">\n  ### Tip\n</Tab>\n")
}

#[test]
fn links_name_addresses_and_use_mintlifys_ids() {
    let links = "[a](/firing#cone-json-v2) [b](./firing/#tip-2) [c](/firing/index#gas) [d](/) [e](/llms.txt)\n";
    site("{}", "").add("docs/glaze.mdx", links).check(&["pass"]);
}

#[test]
fn a_dead_link_is_new_unless_an_apis_description_may_give_the_page() {
    let links = "<Card href=\"/firng\" />\n\n[a](/firing#conejson-v2)\n[b](/api-reference/kilns/list)\n";
    site(r#"{"openapi": "api.json", "pages": ["GET /kilns"]}"#, "").add("docs/glaze.mdx", links).check(&[
        "fail",
        "new docs/glaze.mdx:1 /firng, fix /firing",
        "new docs/glaze.mdx:3 /firing#conejson-v2, fix /firing#cone-json-v2",
    ]);
}

#[test]
fn a_move_breaks_menu_entries_redirects_and_imports() {
    site(r#"{"$ref": "./menu.json"}"#, r#", "redirects": [{"destination": "/glaze", "source": "/old"}]"#)
        .file("docs/menu.json", r#"{"pages": ["glaze"]}"#)
        .file("docs/a.mdx", "import Hot from '/snippets/hot.mdx';\n\n```js\nimport No from '/snippets/hot.mdx';\n```\n")
        .rename(("docs/glaze.mdx", "G\n"), ("docs/glazes.mdx", "G\n"))
        .delete("docs/snippets/hot.mdx", "Hot\n")
        .check(&[
            "fail",
            "new docs/a.mdx:1 /snippets/hot.mdx, cause docs/snippets/hot.mdx",
            "new docs/docs.json:3 /glaze, cause docs/glaze.mdx, fix /glazes",
            "new docs/menu.json:1 glaze, cause docs/glaze.mdx, fix glazes",
        ]);
}

#[test]
fn a_markdown_link_without_a_slash_counts_from_its_file() {
    assert_eq!(site("{}", "").add("docs/glazes/ash.mdx", "[a](firing)\n").report().new.len(), 1);
}

#[test]
fn a_wildcard_redirect_is_followed() {
    let redirect = r#", "redirects": [{"source": "/beta/:slug*", "destination": "/:slug*"}]"#;
    site("{}", redirect)
        .add("docs/glaze.mdx", "[a](/beta/firing)\n[b](/beta/cooling)\n")
        .check(&["fail", "new docs/glaze.mdx:2 /beta/cooling"]);
}
