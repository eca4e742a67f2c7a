//! Adds a redirect to the file in which a project already keeps them, in that file's style.

use super::pattern::PathPattern;
use crate::analysis::model::finding::Redirect;
use crate::analysis::settings::{self, Insertion, ListFile, Value, quoted_like};
use crate::analysis::text::{group, paths, quote, regex};

/// A redirect between two paths from the server's root.
pub(super) struct NewRule<'a> {
    pub(super) from: &'a str,
    pub(super) to: &'a str,
    /// A rule that the file has, which shows which of its lists is the site's.
    pub(super) sample: &'a PathPattern,
    /// The host adds or removes a last slash before it tries the rules.
    pub(super) fixes_last_slash: bool,
}

/// The entry to paste, and the same as an edit where the file's layout allows one.
pub(super) fn add(file: ListFile<'_>, rule: &NewRule<'_>) -> Option<(Redirect, Option<Insertion>)> {
    // Any other sign has a meaning in one host's patterns or another's.
    if ![rule.from, rule.to].iter().all(|path| regex!(r"^[\w./-]+$").is_match(path)) {
        return None;
    }
    let (entry, insertion) = match paths::file_name(file.path) {
        "_redirects" => line(file, rule),
        "netlify.toml" => table(file, rule)?,
        ".htaccess" => directive(file, rule),
        "vercel.json" => {
            let from = match rule.from.strip_suffix('/') {
                Some(folder) if !rule.fixes_last_slash => format!("{folder}{{/}}?"),
                _ => rule.from.to_owned(),
            };
            json_object(file, rule, &from, r#""permanent": true"#)
        }
        "firebase.json" => json_object(file, rule, rule.from.trim_end_matches('/'), r#""type": 301"#),
        _ => script_object(file, rule)?,
    };
    Some((Redirect::new(quote(file.path), entry), insertion))
}

/// The first rule that matches decides, so a new one must stand before any pattern.
fn line(file: ListFile<'_>, rule: &NewRule<'_>) -> (String, Option<Insertion>) {
    let entry = format!("{} {} 301", rule.from, rule.to);
    let insertion = match regex!(r"(?m)^\u{feff}?(?:[ \t]*#.*\n)*[ \t]*(?:[^\s#]\S*\*|/\S*:)").find(file.text) {
        Some(pattern) => file.lines_before(pattern.start(), &entry),
        None => file.lines_at_end(&entry),
    };
    (entry, Some(insertion))
}

fn table(file: ListFile<'_>, rule: &NewRule<'_>) -> Option<(String, Option<Insertion>)> {
    let first = regex!(r"(?m)^(?:[ \t]*#.*\n)*\[\[redirects\]\].*\n(?<indent>[ \t]*)(?<next>.*)").captures(file.text);
    let (indent, sample) = first.as_ref().map_or(("", ""), |found| (group(found, "indent"), group(found, "next")));
    let (from, to) = (quoted_like(sample, rule.from)?, quoted_like(sample, rule.to)?);
    let entry = format!("[[redirects]]\n{indent}from = {from}\n{indent}to = {to}");
    let start = first.and_then(|found| Some(found.get(0)?.start()));
    let insertion = start.map(|start| file.lines_before(start, &format!("{entry}\n")));
    Some((entry, insertion))
}

fn directive(file: ListFile<'_>, rule: &NewRule<'_>) -> (String, Option<Insertion>) {
    let entry = match rule.from.strip_suffix('/') {
        // `Redirect` would take along every page below the folder.
        Some(folder) => format!("RedirectMatch 301 ^{}/?$ {}", folder.replace('.', r"\."), rule.to),
        None => format!("Redirect 301 {} {}", rule.from, rule.to),
    };
    // A later place might be within a section, or between a condition and its rule.
    let first_directive = regex!(r"(?m)^\u{feff}?[ \t]*[<A-Za-z]").find(file.text);
    let insertion = first_directive.map(|found| file.lines_before(found.start(), &entry));
    (entry, insertion)
}

fn json_object(file: ListFile<'_>, rule: &NewRule<'_>, from: &str, status: &str) -> (String, Option<Insertion>) {
    let fields = [format!(r#""source": "{from}""#), format!(r#""destination": "{}""#, rule.to), status.to_owned()];
    object(file, &settings::json_with_spans(file.text), rule, &fields)
}

fn script_object(file: ListFile<'_>, rule: &NewRule<'_>) -> Option<(String, Option<Insertion>)> {
    let export = settings::parse(file.path, file.text);
    // Next.js puts `basePath` before both paths.
    let base = export.unwrapped().get("basePath").usual().text().unwrap_or_default();
    let sample = regex!(r"source:\s*(.)").captures(file.text).map_or("", |found| found.extract::<1>().1[0]);
    let [from, to] = [rule.from, rule.to].map(|path| quoted_like(sample, path.strip_prefix(base)?));
    let fields = [format!("source: {}", from?), format!("destination: {}", to?), "permanent: true".to_owned()];
    Some(object(file, export.unwrapped(), rule, &fields))
}

/// Adds an object to the list `redirects`, on one line or on several, as the list's first object is written.
fn object(file: ListFile<'_>, all: &Value, rule: &NewRule<'_>, fields: &[String]) -> (String, Option<Insertion>) {
    let on_one_line = format!("{{ {} }}", fields.join(", "));
    let holds_sample = |list: &&Value| {
        let mut patterns = list.items().iter().flat_map(Value::entries).filter_map(|(_, value)| value.text());
        patterns.any(|pattern| rule.sample.written.ends_with(pattern))
    };
    let list = all.descendants().into_iter().map(|value| value.get("redirects")).find(holds_sample);
    let insertion = list.and_then(|list| {
        let first = file.text.get(list.items().first()?.span.clone())?;
        let layout = regex!(r"(?s)\A\{\s*?\n(?<inner>[ \t]*).*\n(?<outer>[ \t]*)\}\z").captures(first);
        let entry = match layout.and_then(|found| group(&found, "inner").strip_prefix(group(&found, "outer"))) {
            Some(indent) => format!("{{\n{indent}{}\n}}", fields.join(&format!(",\n{indent}"))),
            None => on_one_line.clone(),
        };
        file.first_in_brackets(&list.span, &entry)
    });
    (format!("{on_one_line},"), insertion)
}
