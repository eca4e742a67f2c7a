//! The address of the docs as a `CNAME` file or the package's metadata gives it.

use url::Url;

use crate::analysis::model::address::SiteUrl;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings;
use crate::analysis::text::{group, paths, regex};
use crate::analysis::tool::addresses::DocsProject;

pub(super) fn url(project: Option<&DocsProject>, files: &dyn Files) -> Option<SiteUrl> {
    let own = project.map_or("", |project| paths::folder(&project.configuration));
    let folders = || paths::with_folders_above(own);
    let published = project.iter().flat_map(|project| &project.assets).filter(|asset| asset.address == "CNAME");
    let beside = ["CNAME", "static/CNAME", "public/CNAME"].map(|name| paths::join(own, name));
    let mut domains = published.map(|asset| asset.source.clone()).chain(beside).chain(["CNAME".to_owned()]);
    domains.find_map(|path| domain(files.text(&path)?)).or_else(|| folders().find_map(|it| of_package(it, files)))
}

fn domain(text: &str) -> Option<SiteUrl> {
    let name = text.trim_start_matches('\u{feff}').split_whitespace().next()?;
    format!("https://{}", name.rsplit("://").next()?).parse().ok()
}

fn of_package(folder: &str, files: &dyn Files) -> Option<SiteUrl> {
    let [python, node, rust] =
        ["pyproject.toml", "package.json", "Cargo.toml"].map(|name| settings::read(files, &paths::join(folder, name)));
    let poetry = python.get("tool").get("poetry");
    let flit = python.get("tool").get("flit").get("metadata").get("urls");
    let tables = [python.get("project").get("urls"), poetry, poetry.get("urls"), flit, &node, rust.get("package")];
    let mut urls: Vec<_> =
        tables.iter().flat_map(|table| table.entries()).filter_map(|(key, url)| Some((key, url.text()?))).collect();
    // `Documentation = https://…` in setup.cfg, and `"Documentation": "https://…"` or `url="https://…"` in setup.py.
    for text in ["setup.cfg", "setup.py"].into_iter().filter_map(|name| files.text(&paths::join(folder, name))) {
        let entry = regex!(r#"(?m)^[^#\n]*?(?<key>\w+)["']?[ \t]*[:=][ \t]*["']?(?<url>https?://[^\s"',]+)"#);
        urls.extend(entry.captures_iter(text).map(|found| (group(&found, "key"), group(&found, "url"))));
    }

    let named = |names: [&'static str; 2]| {
        let matching = urls.iter().filter(move |(key, _)| names.iter().any(|name| key.eq_ignore_ascii_case(name)));
        matching.map(|(_, url)| *url)
    };
    // A home page is often another site, so it counts only where its address is one that docs have.
    let is_for_docs =
        |url: &&str| regex!(r"//docs?\.|\.(?:readthedocs|rtfd)\.(?:io|org)|\.git(?:hub|lab)\.io/\w").is_match(url);
    named(["documentation", "docs"]).chain(named(["homepage", "url"]).filter(is_for_docs)).find_map(root_of)
}

/// The root of the site that a URL leads into. `None` for a forge, or a service that builds reference docs itself.
fn root_of(written: &str) -> Option<SiteUrl> {
    let mut url = Url::parse(written).ok()?;
    if regex!(r"^(?:www\.)?(?:github\.com|gitlab\.com|codeberg\.org|docs\.rs|pypi\.org|npmjs\.com|crates\.io)$")
        .is_match(url.host_str()?)
    {
        return None;
    }
    let root = regex!(r"^(?:.*?/(?:latest|stable)/|.*/[^/]*\.html$)")
        .find(url.path())
        .map_or(url.path(), |root| root.as_str());
    let root = if root.ends_with(".html") { paths::folder(root) } else { root }.to_owned();
    url.set_path(&root);
    url.as_str().parse().ok()
}
