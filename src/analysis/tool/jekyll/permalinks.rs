//! The address that Jekyll gives a page, a post or a document of a collection.

use crate::analysis::language::FrontMatter;
use crate::analysis::settings::Value;
use crate::analysis::text::{group, paths, regex};

/// A file that Jekyll renders.
pub(super) struct RenderedFile<'a> {
    /// The path from the site's source folder.
    pub(super) path: &'a str,
    /// `pages` for a file outside all collections.
    pub(super) collection: &'a str,
    /// The path from the collection's folder.
    pub(super) name: &'a str,
    pub(super) front_matter: FrontMatter<'a>,
}

impl RenderedFile<'_> {
    /// `None` where a setting cannot be read, or the address has a part that is not known here.
    pub(super) fn address(&self, settings: &Value) -> Option<String> {
        let template = self.template(settings)?;
        let mut address = String::new();
        let mut copied = 0;
        for placeholder in regex!(r":(?:output_ext|[a-z]+(?:_[a-z]+)?)").find_iter(&template) {
            address.push_str(template.get(copied..placeholder.start())?);
            address.push_str(&self.part(placeholder.as_str())?);
            copied = placeholder.end();
        }
        address.push_str(template.get(copied..)?);
        let path = paths::join("", &address);
        Some(match path.strip_suffix("index.html") {
            Some(folder) if folder.is_empty() || folder.ends_with('/') => folder.to_owned(),
            _ if path.is_empty() || path.ends_with(".html") => path,
            _ if address.ends_with('/') => format!("{path}/"),
            _ => format!("{path}.html"),
        })
    }

    fn template(&self, settings: &Value) -> Option<String> {
        if let Some(own) = self.front_matter.text("permalink").or_else(|| self.default_permalink(settings)) {
            return Some(own);
        }
        let style = match settings.get("permalink").text_or("date")? {
            "date" => "/:categories/:year/:month/:day/:title:output_ext",
            "pretty" => "/:categories/:year/:month/:day/:title/",
            "ordinal" => "/:categories/:year/:y_day/:title:output_ext",
            "none" => "/:categories/:title:output_ext",
            own => own,
        };
        let ending = if style.ends_with('/') { "/" } else { ":output_ext" };
        let usual = match self.collection {
            "pages" if self.stem() == "index" => "/:path/".to_owned(),
            "pages" => format!("/:path/:basename{ending}"),
            "posts" => style.to_owned(),
            _ => format!("/:collection/:path{ending}"),
        };
        Some(settings.get("collections").get(self.collection).get("permalink").text_or(&usual)?.to_owned())
    }

    /// Of the `defaults` whose scope holds the file, the one with the longest path counts.
    fn default_permalink(&self, settings: &Value) -> Option<String> {
        let fitting = settings.get("defaults").items().iter().filter_map(|default| {
            let (scope, permalink) = (default.get("scope"), default.get("values").get("permalink").text()?);
            let path = scope.get("path").text_or("")?.trim_matches('/');
            let holds_file = path.is_empty() || self.path == path || paths::is_below(self.path, path);
            let has_type = scope.get("type").text_or(self.collection)? == self.collection;
            (holds_file && has_type).then_some((path.len(), permalink))
        });
        fitting.max_by_key(|(length, _)| *length).map(|(_, permalink)| permalink.to_owned())
    }

    fn stem(&self) -> &str {
        paths::without_extension(paths::file_name(self.name))
    }

    fn part(&self, placeholder: &str) -> Option<String> {
        let dated = regex!(r"^(?<year>[0-9]{4})-(?<month>[0-9]{2})-(?<day>[0-9]{2})-?(?<title>.*)");
        let in_name = dated.captures(self.stem());
        let title = in_name.as_ref().map_or(self.stem(), |found| group(found, "title"));
        let title = self.front_matter.text("slug").unwrap_or_else(|| title.to_owned());
        let hyphenated =
            |text: &str| regex!(r"[^\p{L}\p{M}\p{N}]+").replace_all(text, "-").trim_matches('-').to_lowercase();
        Some(match placeholder {
            ":output_ext" => ".html".to_owned(),
            ":collection" => self.collection.to_owned(),
            ":basename" => self.stem().to_owned(),
            ":path" if self.collection == "pages" => paths::folder(self.name).to_owned(),
            ":path" => paths::without_extension(self.name).to_owned(),
            ":name" => hyphenated(self.stem()),
            ":slug" => hyphenated(&title),
            ":title" => title.replace(' ', "-"),
            ":categories" => self.categories().join("/").to_lowercase(),
            ":year" | ":month" | ":day" => {
                let own_date = self.front_matter.text("date");
                let date = own_date.as_deref().and_then(|date| dated.captures(date)).or(in_name)?;
                group(&date, placeholder.trim_start_matches(':')).to_owned()
            }
            _ => return None,
        })
    }

    /// The folders above `_posts`, and those that the front matter names.
    fn categories(&self) -> Vec<String> {
        let above = self.path.split_once("_posts/").map_or("", |(above, _)| above);
        let mut categories: Vec<_> = above.split('/').map(String::from).collect();
        categories.extend(self.front_matter.text("category"));
        match self.front_matter.text("categories") {
            Some(words) => categories.extend(words.split_whitespace().map(String::from)),
            None => categories.extend(self.front_matter.texts("categories")),
        }
        categories
    }
}
