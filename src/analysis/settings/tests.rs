use super::*;
use crate::analysis::testing::TextFiles;

/// A value in a short notation, with `?` for what is unknown and `~` before what only usually holds.
fn shown(value: &Value) -> String {
    match &value.content {
        ValueKind::Null => "null".to_owned(),
        ValueKind::Bool(flag) => flag.to_string(),
        ValueKind::Text(text) => text.clone(),
        ValueKind::List(items) => format!("[{}]", items.iter().map(shown).collect::<Vec<_>>().join(" ")),
        ValueKind::Table { is_partial, .. } => {
            let entries = value.entries().map(|(key, value)| format!("{key}={}", shown(value)));
            format!("{{{}}}", entries.chain(is_partial.then(|| "?".to_owned())).collect::<Vec<_>>().join(" "))
        }
        ValueKind::Call(name, inner) => format!("{name}({})", shown(inner)),
        ValueKind::Usually(inner) => format!("~{}", shown(inner)),
        ValueKind::Unknown => "?".to_owned(),
    }
}

#[test]
fn yaml_is_read_as_the_docs_tools_read_it() {
    let text =
        "\u{feff}a: 1\r\na: no\r\nb: !ENV [URL, x]\r\nc: !!python/name:m.f\r\nd: &d {e: 1}\r\nf: {<<: *d, g: 2}\r\n";
    let value = parse("a.yml", text);
    assert_eq!(value.get("a").flag(), Some(false));
    assert_eq!(
        ["b", "c", "f", "z"].map(|key| shown(value.get(key))),
        ["~x", "python/name:m.f(null)", "{e=1 g=2}", "null"]
    );
}

#[test]
fn every_setting_of_a_malformed_file_is_unknown() {
    for (path, text) in [("a.yml", "a: [b"), ("a.toml", "a = "), ("a.json", "{")] {
        assert_eq!(parse(path, text).get("a").text_or("default"), None, "{path}");
    }
}

#[test]
fn python_variables_follow_their_statements() {
    let text = r#"
"""a = 'docstring'"""
name = "kiln"  # name = "other"
url = f"https://{name}.org/" 'docs/'
listed: list[str] = ["a", *more] + ["b"]
if on_ci:
    listed.append("c")
    name = "ci"
table = dict(a="1")
table["b"] = os.environ.get("B", "2")
table.update({old: new for old, new in pairs})
def setup(app):
    url = None
"#;
    let expected = "{listed=[a ? b c] name=~kiln table={a=1 b=~2 ?} url=https://kiln.org/docs/}";
    assert_eq!(shown(&parse("conf.py", text)), expected);
    assert!(parse("conf.py", "from shared import *\n").get("extensions").is_unknown());
}

#[test]
fn javascript_gives_its_export() {
    let text = r#"
const base = '/docs' // it's a comment
const quotes = /['"]/g;
/* url: 'no' */
const config: Config = {
  url: process.env.URL ?? `https://e.org${base}`,
  base,
  mode: isCi ? 'a' : 'b',
  async redirects() { const list = [{ to: base + '/a' }]; return list },
  rewrites: async () => [],
  ...others,
} satisfies Config
if (x) { config.redirects.push(more) }
export default wrap(options)(config);
"#;
    let expected = "{url=~https://e.org/docs base=/docs mode=? redirects=[{to=/docs/a} ?] rewrites=[] ?}";
    assert_eq!(shown(parse("a.config.ts", text).unwrapped()), expected);
}

#[test]
fn a_script_takes_values_from_the_files_that_it_imports() {
    let files = TextFiles::new(&[
        ("web/a.js", "import { b } from './b';\nmodule.exports = { b, c: require('../c.json'), d: require('d') };"),
        ("web/b.ts", "export const b = ['x'];"),
        ("c.json", "[1]"),
    ]);
    assert_eq!(shown(&read(&files, "web/a.js")), "{b=[x] c=[1] d=?}");
}

#[test]
fn a_key_may_be_an_item_of_a_known_list() {
    let value = parse("a.js", "const all = ['2', '1'];\nexport default { [all[1]]: all[0], b: all[5] }");
    assert_eq!(shown(&value), "{1=2 b=?}");
}

#[test]
fn a_literal_knows_its_place() {
    let text = "const to = '/a';\nexport default { list: [ to ] }";
    let value = parse("a.js", text);
    assert_eq!(&text[value.get("list").span.clone()], "[ to ]");
    assert_eq!(&text[value.get("list").items()[0].span.clone()], "'/a'");
}

#[test]
fn deep_or_doubling_values_become_unknown() {
    let deep = format!("a = {}{}", "[".repeat(20_000), "]".repeat(20_000));
    assert!(shown(&parse("a.py", &deep)).contains('?'));
    let doubling = format!("a = 'x'\n{}", "a = a + a\n".repeat(100));
    assert!(parse("a.py", &doubling).get("a").is_unknown());
}
