//! Reads a configuration file into one kind of value, whether the file is YAML, TOML, JSON, JavaScript or Python.
//!
//! A program is never run. Its literal values are read, and whatever it computes is [`ValueKind::Unknown`].

mod data;
mod expression;
mod insertion;
mod script;
#[cfg(test)]
mod tests;
mod tokens;
mod value;

pub(crate) use self::insertion::{Insertion, ListFile, quoted_like};
use self::tokens::ScriptLanguage;
pub(crate) use self::value::{Value, ValueKind};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{group, paths, regex};

/// How many files deep the imports of a script are followed.
const MAX_IMPORT_DEPTH: usize = 2;
const IMPORT_ENDINGS: [&str; 7] = ["", ".js", ".mjs", ".cjs", ".ts", ".json", "/index.js"];

/// What a file holds: the variables of a Python file, the export of a JavaScript file, or the data of any other.
/// The value is unknown if the file is missing or malformed.
pub(crate) fn read(files: &dyn Files, path: &str) -> Value {
    read_at_depth(files, path, 0)
}

/// Like [`read`], for a text that imports nothing. `path` only tells its language.
pub(crate) fn parse(path: &str, text: &str) -> Value {
    parse_with_imports(path, text, &|_| None)
}

/// Reads JSON as the JavaScript that it also is, which gives each value its place in the text.
pub(crate) fn json_with_spans(text: &str) -> Value {
    script::lone_value(text)
}

/// The file and line of each place where one of these keys is set, at any depth and in any of the languages.
pub(crate) fn lines_of_keys(files: &dyn Files, path: &str, keys: &[&str]) -> Vec<(String, u32)> {
    let setting = regex!(r#"(?<comment>(?:^|\s)(?:#|//).*)|(?<key>\w+)["']?\s*[:=\]]"#);
    let sets_key = |line: &str| setting.captures_iter(line).any(|found| keys.contains(&group(&found, "key")));
    let lines = (1..).zip(files.text(path).unwrap_or_default().lines());
    lines.filter(|(_, line)| sets_key(line)).map(|(number, _)| (path.to_owned(), number)).collect()
}

fn read_at_depth(files: &dyn Files, path: &str, depth: usize) -> Value {
    let Some(text) = files.text(path) else { return Value::unknown() };
    let import = |name: &str| {
        if depth >= MAX_IMPORT_DEPTH || !name.starts_with('.') {
            return None;
        }
        let stem = paths::join(paths::folder(path), name);
        let imported = IMPORT_ENDINGS.iter().map(|ending| format!("{stem}{ending}")).find(|path| files.has(path))?;
        Some(read_at_depth(files, &imported, depth + 1).without_spans())
    };
    parse_with_imports(path, text, &import)
}

fn parse_with_imports(path: &str, text: &str, import: &dyn Fn(&str) -> Option<Value>) -> Value {
    match paths::extension(path) {
        Some("yml" | "yaml") => data::yaml(text),
        Some("toml") => data::toml(text),
        Some("json") => data::json(text),
        Some("py") => script::read(text, ScriptLanguage::Python, import),
        Some("js" | "mjs" | "cjs" | "ts" | "mts" | "cts") => script::read(text, ScriptLanguage::JavaScript, import),
        _ => Value::unknown(),
    }
}
