//! A built site, reduced to its files, links, anchors and redirects.

mod builder;
mod css;
mod hash;
mod html;
mod inventory;
mod page;
pub(crate) mod roles;
mod tag;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::io::{self, Read};

use foldhash::{HashMap, HashSet};

pub(super) use self::inventory::InventoryEntry;
pub(super) use self::page::{Anchor, AnchorRole, Page};
use self::roles::RenderedRole;
use crate::analysis::model::address::Address;
use crate::analysis::model::limits;
use crate::analysis::redirects::is_published_rule_file;
use crate::analysis::text::{group, paths, regex};

pub(super) const REDIRECTS_FILE: &str = "_redirects";

/// Paths are from the site's root, with `/`. A link is only ever looked up here, so none leads outside the site.
#[derive(Debug, Default)]
pub(crate) struct Site {
    /// `None` for a file that is no page.
    files: HashMap<String, Option<Box<Page>>>,
    /// Symbolic links, which are not followed. Nothing is known of what they lead to.
    unread: HashSet<String>,
    /// The upload of the site dropped every name that starts with a dot, so nothing is known about such files.
    pub(crate) lacks_hidden_files: bool,
    /// The names in the root folder, without `.html`.
    top_level: HashSet<String>,
    inventory: Vec<InventoryEntry>,
    /// The text of each file that holds rules for the host, by its path.
    rule_files: BTreeMap<String, String>,
    /// The first address in `sitemap.xml`.
    listed_url: Option<String>,
    /// The size of the files that were read, in bytes.
    size: u64,
}

/// One file, read apart from its site so that many can be read at once.
pub(crate) struct SiteFile {
    path: String,
    size: u64,
    content: FileContent,
}

enum FileContent {
    Page(Box<Page>),
    Inventory(Vec<InventoryEntry>),
    Redirects(String),
    Sitemap(Option<String>),
    Asset,
    Unread,
}

impl SiteFile {
    /// `open` is called only for a file whose content matters, such as a page.
    pub(crate) fn read<R: Read>(path: String, open: impl FnOnce() -> io::Result<R>) -> io::Result<Self> {
        let extension = paths::extension(&path).map(str::to_ascii_lowercase);
        let parse: fn(&[u8]) -> io::Result<FileContent> = match (&*path, extension.as_deref()) {
            (_, Some("html" | "htm" | "xhtml")) => |bytes| Ok(FileContent::Page(Page::parse(bytes).into())),
            ("objects.inv", _) => |bytes| inventory::parse(bytes).map(FileContent::Inventory),
            (path, _) if is_published_rule_file(path) => {
                |bytes| Ok(FileContent::Redirects(encoding_rs::UTF_8.decode(bytes).0.into_owned()))
            }
            ("sitemap.xml", _) => |bytes| Ok(FileContent::Sitemap(first_location(&String::from_utf8_lossy(bytes)))),
            _ => return Ok(Self { path, size: 0, content: FileContent::Asset }),
        };
        let bytes = limits::PAGE.read_all(open()?)?;
        Ok(Self { path, size: bytes.len() as u64, content: parse(&bytes)? })
    }

    pub(crate) fn symbolic_link(path: String) -> Self {
        Self { path, size: 0, content: FileContent::Unread }
    }
}

impl Site {
    pub(crate) fn add(&mut self, SiteFile { path, size, content }: SiteFile) -> io::Result<()> {
        self.size += size;
        limits::SITE.check(self.size)?;
        limits::check_site_files(self.files.len() + self.unread.len() + 1)?;
        let mut page = None;
        match content {
            FileContent::Page(content) => page = Some(content),
            FileContent::Inventory(names) => self.inventory = names,
            FileContent::Redirects(text) => drop(self.rule_files.insert(path.clone(), text)),
            FileContent::Sitemap(url) => self.listed_url = url,
            FileContent::Asset => {}
            FileContent::Unread => {
                self.unread.insert(path);
                return Ok(());
            }
        }
        let first = path.split('/').next().unwrap_or_default();
        if !self.has_top_level(first) {
            self.top_level.insert(first.trim_end_matches(".html").to_owned());
        }
        self.files.insert(path, page);
        Ok(())
    }

    /// The names in `objects.inv`.
    pub(crate) fn inventory(&self) -> &[InventoryEntry] {
        &self.inventory
    }

    /// The roles on all pages, in any order.
    pub(crate) fn roles(&self) -> impl Iterator<Item = &RenderedRole> {
        self.files.values().flatten().flat_map(|page| &page.roles)
    }

    pub(crate) fn page(&self, path: &str) -> Option<&Page> {
        self.files.get(path)?.as_deref()
    }

    /// Sorted by path.
    pub(super) fn pages(&self) -> Vec<(&str, &Page)> {
        let mut pages: Vec<_> = self.files.iter().filter_map(|(path, it)| Some((&**path, it.as_deref()?))).collect();
        pages.sort_unstable_by_key(|(path, _)| *path);
        pages
    }

    /// In any order.
    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// The file that a server answers an address with.
    pub(super) fn file_for(&self, address: &Address) -> Option<&str> {
        address.files().iter().find_map(|path| Some(&**self.files.get_key_value(path)?.0))
    }

    /// Whether the address is that of a symbolic link, or below one, or of a hidden file that may have been dropped.
    pub(super) fn is_unread(&self, address: &Address) -> bool {
        if self.lacks_hidden_files && address.page.split('/').any(|name| name.starts_with('.')) {
            return true;
        }
        let is_link = |path: &str| self.unread.contains(path);
        let is_behind_link =
            |file: &String| file.match_indices('/').any(|(end, _)| is_link(&file[..end])) || is_link(file);
        !self.unread.is_empty() && address.files().iter().any(is_behind_link)
    }

    pub(super) fn redirects(&self) -> &str {
        self.rule_files.get(REDIRECTS_FILE).map_or("", String::as_str)
    }

    /// Whether the site's root holds a folder of this name, or a page.
    pub(super) fn has_top_level(&self, name: &str) -> bool {
        self.top_level.contains(name.trim_end_matches(".html"))
    }

    /// Each path and text.
    pub(super) fn rule_files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.rule_files.iter().map(|(path, text)| (path.as_str(), text.as_str()))
    }

    pub(super) fn listed_url(&self) -> Option<&str> {
        self.listed_url.as_deref()
    }
}

fn first_location(sitemap: &str) -> Option<String> {
    // <loc>https://docs.example.org/widget/guide/</loc>
    let all = regex!(r"<loc>\s*(?<url>[^<\s]+)").captures_iter(sitemap);
    all.map(|found| group(&found, "url").to_owned()).next()
}

#[cfg(test)]
impl Site {
    pub(crate) fn of(files: &[(&str, &str)]) -> Self {
        let mut site = Self::default();
        for (path, text) in files {
            site.add(SiteFile::read((*path).to_owned(), || Ok(text.as_bytes())).unwrap()).unwrap();
        }
        site
    }
}
