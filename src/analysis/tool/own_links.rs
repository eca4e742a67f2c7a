//! Finds where a site's settings and a page's front matter write their links.

use std::ops::Range;

use super::addresses::OwnLink;
use crate::analysis::language::after_front_matter;
use crate::analysis::settings::Value;
use crate::analysis::text::{group, regex};

pub(super) const MENU_ENTRY: &str = "menu entry";

/// A script's string as a link, if the file `holder` writes the string as one literal. `text` is that file's.
pub(super) fn in_script(holder: &str, text: &str, value: &Value, noun: &'static str) -> Option<OwnLink> {
    Some(OwnLink { holder: holder.to_owned(), span: value.span_of_text(text)?, noun })
}

/// Each value that YAML, TOML or JSON gives one of the keys, with its bytes. The parsers keep no places.
pub(super) fn values_of<'a>(text: &'a str, keys: &[&str]) -> Vec<(&'a str, Range<usize>)> {
    let setting = regex!(r#"(?m)(?:^|\s)#.*|\b(?<key>\w+)["']?[ \t]*[:=][ \t]*["']?(?<value>[^\s"',{}\[\]]+)"#);
    let wanted = setting.captures_iter(text).filter(|found| {
        let key = group(found, "key");
        keys.iter().any(|wanted| wanted.eq_ignore_ascii_case(key))
    });
    wanted.filter_map(|found| found.name("value")).map(|value| (value.as_str(), value.range())).collect()
}

/// The addresses from the site's root that a page's front matter gives as a `link`, as a front page does for buttons.
pub(super) fn in_front_matter(page: &str, text: &str) -> Vec<OwnLink> {
    let front_matter = text.get(..text.len() - after_front_matter(text).len()).unwrap_or_default();
    let links = values_of(front_matter, &["link"]).into_iter().filter(|(url, _)| url.starts_with('/'));
    links.map(|(_, span)| OwnLink { holder: page.to_owned(), span, noun: "link" }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_found_in_each_format_and_not_in_comments() {
        let text = "url: /a#b\r\n# url: /no\n  - { name: C, URL: '/c' }\npageRef = \"/d\" # url = '/no'\n\"url\": \"/e\",\nmyurl: /no";
        let values: Vec<_> = values_of(text, &["url", "pageRef"]).into_iter().map(|(_, span)| &text[span]).collect();
        assert_eq!(values, ["/a#b", "/c", "/d", "/e"]);
    }
}
