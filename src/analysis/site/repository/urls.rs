//! The links that lead to the repository's own files.

use crate::analysis::model::address::Address;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{group, regex};

/// The URLs under which the base branch's files are shown.
#[derive(Clone, Debug, Default)]
pub(crate) struct RepositoryUrls {
    /// Each without its scheme, and ending in a slash.
    prefixes: Vec<String>,
}

impl RepositoryUrls {
    /// `url` is the repository's own page, such as `https://github.com/acme/kiln`.
    pub(crate) fn new(url: &str, branches: &[&str]) -> Self {
        let home = url.split_once("://").map_or(url, |(_, rest)| rest).trim_end_matches('/');
        let views = ["blob", "tree", "raw", "edit", "blame"].map(|view| format!("{home}/{view}"));
        let raw = home.strip_prefix("github.com/").map(|name| format!("raw.githubusercontent.com/{name}"));
        let of_view = |view: String| {
            let of_branch = move |branch: &&str| [format!("{view}/{branch}/"), format!("{view}/refs/heads/{branch}/")];
            branches.iter().flat_map(of_branch)
        };
        Self { prefixes: views.into_iter().chain(raw).flat_map(of_view).collect() }
    }

    /// Where nobody says which repository this is, its manifests may: `repository = "https://github.com/acme/kiln"`.
    pub(crate) fn guess<'a>(files: &dyn Files, configurations: impl Iterator<Item = &'a str>) -> Self {
        let full = regex!(
            r#"(?i)\b(?:repo_url|repository(?:_url)?|source(?:[ _]code)?|homepage|github|url)["']?\s*[:=]\s*["']?(?:git\+)?https://github\.com/(?<name>[\w.-]+/[\w.-]+?)(?:\.git)?/?["'\s]"#
        );
        // `"repository": "github:acme/kiln"` in `package.json`, `module github.com/acme/kiln/v2` in `go.mod`
        let short = regex!(r#"(?m)(?:"repository":\s*"(?:github:)?|^module github\.com/)(?<name>[\w-]+/[\w.-]+)"#);
        let manifests = ["pyproject.toml", "Cargo.toml", "package.json", "setup.cfg", "setup.py", "go.mod"];
        let mut texts = manifests.into_iter().chain(configurations).filter_map(|path| files.text(path));
        let found = texts.find_map(|text| short.captures(text).or_else(|| full.captures(text)));
        let url = found.map(|found| format!("https://github.com/{}", group(&found, "name")));
        url.map(|url| Self::new(&url, &["main", "master", "HEAD"])).unwrap_or_default()
    }

    pub(crate) fn address_of(&self, url: &str) -> Option<Address> {
        let (_, rest) = url.split_once("://")?;
        let path = self.prefixes.iter().find_map(|prefix| {
            rest.split_at_checked(prefix.len()).filter(|(front, _)| front.eq_ignore_ascii_case(prefix))
        });
        address_from("", path?.1)
    }

    pub(crate) fn hosts(&self) -> impl Iterator<Item = &str> {
        self.prefixes.iter().filter_map(|prefix| prefix.split('/').next())
    }
}

/// Where a link in the file `holder` leads. `None` above the top, where GitHub has pages such as `../../issues`.
pub(crate) fn address_from(holder: &str, url: &str) -> Option<Address> {
    Some(Address::in_repository(holder, url)).filter(|address| address.page != ".." && !address.page.starts_with("../"))
}
