//! The plugin `redirects`, whose `redirect_maps` lead from an old source's name to a new one.

use super::settings::Settings;
use crate::analysis::model::finding::Redirect;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings::{Insertion, ListFile, Value, quoted_like};
use crate::analysis::text::{quote, regex};

const KEY: &str = "redirect_maps";

fn maps(settings: &Settings) -> Option<&Value> {
    Some(settings.plugin("redirects")?.get(KEY))
}

/// Each old name, and what it leads to.
pub(super) fn entries(settings: &Settings) -> impl Iterator<Item = (&str, Option<&str>)> {
    maps(settings).into_iter().flat_map(Value::entries).map(|(old, new)| (old, new.text()))
}

pub(super) fn are_computed(settings: &Settings) -> bool {
    let has_hook = settings.get("hooks").texts().any(|hook| hook.contains("redirect"));
    let has_other_plugin = settings.plugins().any(|(name, _)| name != "redirects" && name.contains("redirect"));
    has_hook || has_other_plugin || maps(settings).is_some_and(Value::is_unknown)
}

/// The file and line where the list starts.
pub(super) fn place(settings: &Settings, files: &dyn Files) -> Option<(String, u32)> {
    settings.lines_of(&[KEY], files).into_iter().next()
}

pub(super) fn advice(settings: &Settings, old: &str, new: &str) -> Redirect {
    let file = quote(settings.path());
    let is_toml = settings.path().ends_with(".toml");
    let first_step = match maps(settings) {
        Some(_) => "",
        None if is_toml => " (first enable that plugin)",
        None => " (first install `mkdocs-redirects`, and add `redirects` to `plugins`)",
    };
    Redirect::new(
        format!("`{KEY}` of the plugin `redirects` in {file}{first_step}"),
        format!("{old:?}{} {new:?}", if is_toml { " =" } else { ":" }),
    )
}

pub(super) fn insertion(settings: &Settings, old: &str, new: &str, files: &dyn Files) -> Option<Insertion> {
    let maps = maps(settings)?;
    let (path, _) = place(settings, files)?;
    let file = ListFile { path: &path, text: files.text(&path)? };
    // The first entry shows whether names are written in quotes, and in which.
    let first = maps.entries().next().and_then(|(name, _)| file.text.split_once(KEY)?.1.split_once(name));
    let mark = first.and_then(|(front, _)| front.get(front.len().checked_sub(1)?..)).unwrap_or_default();
    let is_toml = path.ends_with(".toml");
    let written = |name: &str| {
        let is_bare = !is_toml && !["'", "\""].contains(&mark) && regex!(r"^\w[\w./-]*$").is_match(name);
        if is_bare { Some(name.to_owned()) } else { quoted_like(mark, name) }
    };
    file.below_key(KEY, &format!("{}{} {}", written(old)?, if is_toml { " =" } else { ":" }, written(new)?))
}
