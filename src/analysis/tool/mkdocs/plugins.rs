//! Reads the messages of plugins, which have no common wording.

use std::collections::HashSet;

use super::messages::CONFIGURATION;
use crate::analysis::model::warning::{Origin, Warning};
use crate::analysis::text::regex;
use crate::analysis::tool::{miss, python};

/// `page` is the page that was being built, or empty if the log has not named it.
pub(super) fn classify(message: &str, page: &str) -> Warning {
    let classify = if page.is_empty() { miss::classify } else { python::classify_in_page };
    classify(message, origin(message, page))
}

fn origin(message: &str, page: &str) -> Origin {
    let place = regex!(
        r#"(?x)
        # invalid url - #fuses [404] [wiring.md]
        \[ ([^\[\]\s]* \. (?:md|ya?ml|pages)) \] $
        # … at docs/a.md:3, … in page 'a.md', … of post 'a.md'
        | (?: \b(?:in|at|on|from)\ (?:(?:the\ )?(?:page|file)\ )? | of\ post\ | ^Doc(?:umentation)?\ file\ )
          (?: ['"`] ([^'"`]+\.md) ['"`] | ([^\s'"`]+\.md) \b (?: :(?<line>[0-9]+) )? )
        # plugin: a.md: …
        | ^(?:\S+\ )? ([^\s:]+\.md) :\s"#
    );
    match place.captures(message) {
        Some(found) => {
            let file = found.iter().skip(1).flatten().next().map_or("", |file| file.as_str());
            Origin::at(&file.replace('\\', "/"), found.name("line").map_or("", |line| line.as_str()))
        }
        None if is_about_redirect(message) => Origin::at(CONFIGURATION, ""),
        None => Origin::at(page, ""),
    }
}

pub(super) fn is_about_redirect(message: &str) -> bool {
    message.starts_with("Redirect target")
}

/// Drops the warnings of a plugin that checks the built pages, where MkDocs has reported the same link.
pub(super) fn drop_echoes(warnings: &mut Vec<Warning>) {
    // A plugin sees `../b/#c` where the page has `b.md#c`.
    let key = |warning: &Warning| {
        let target = warning.reference.as_ref()?.target.as_str();
        let target = target.find('#').and_then(|anchor| target.get(anchor..)).unwrap_or(target);
        Some((warning.origin.file.clone(), target.to_owned()))
    };
    let is_own = |warning: &Warning| warning.check.is_some();
    let own: HashSet<_> = warnings.iter().filter(|warning| is_own(warning)).filter_map(key).collect();
    let placed = warnings.iter().filter_map(key).filter(|(file, _)| file.is_some());
    let placed: HashSet<_> = placed.map(|(_, target)| target).collect();
    // Literate-nav makes the nav from a page, whose links MkDocs checks as well.
    let summary = warnings
        .iter()
        .filter_map(key)
        .filter(|(file, _)| file.as_deref().is_some_and(|file| file.ends_with("SUMMARY.md")));
    let in_summary: HashSet<_> = summary.map(|(_, target)| (Some(CONFIGURATION.into()), target)).collect();
    warnings.retain(|warning| {
        // A redirect is a place of its own, though the nav in the same file may have the same target.
        if is_about_redirect(&warning.message) {
            return true;
        }
        let is_echo = |key: (Option<_>, String)| own.contains(&key) || key.0.is_none() && placed.contains(&key.1);
        !key(warning).is_some_and(|key| if is_own(warning) { in_summary.contains(&key) } else { is_echo(key) })
    });
}
