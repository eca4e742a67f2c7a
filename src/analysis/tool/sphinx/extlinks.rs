//! The roles that `extlinks` defines. With `"src": ("https://github.com/acme/kiln/blob/main/%s", …)`, the role
//! ``:src:`kiln/lid.py` `` is a URL of that file.

use super::settings::SphinxSettings;
use crate::analysis::language::written::{ScannedLink, Syntax, is_template};
use crate::analysis::repo::SourceFile;
use crate::analysis::text::{group, regex};

pub(super) fn urls_of_files(settings: &SphinxSettings, page: &SourceFile<'_>) -> Vec<ScannedLink> {
    let patterns =
        settings.get("extlinks").entries().filter_map(|(role, it)| Some((role, it.items().first()?.text()?)));
    let patterns: Vec<_> = patterns.filter(|(_, url)| regex!(r"/(?:blob|tree|raw)/.*%s").is_match(url)).collect();
    if patterns.is_empty() {
        return Vec::new();
    }
    let roles = regex!(r"[:{](?<role>[\w-]+)[:}]`(?:[^`<]+<)?(?<path>[^`<>\s]+)>?`").captures_iter(page.text());
    let links = roles.filter_map(|found| {
        let (_, pattern) = patterns.iter().find(|(role, _)| *role == group(&found, "role"))?;
        let path = found.name("path")?;
        // The language's own scanner knows which text is a sample.
        page.mention_around(path.range().end - 1)?;
        let url = pattern.replacen("%s", path.as_str(), 1);
        (!is_template(&url)).then(|| ScannedLink { span: path.range(), url, syntax: Syntax::Own("link") })
    });
    links.collect()
}
