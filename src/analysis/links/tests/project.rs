//! A small MkDocs project, with the log and the site that MkDocs makes of it.
//!
//! This model resolves links with the `url` crate alone, so it shares no rule with the engine that it tests.

use url::Url;

use crate::analysis::site::Site;
use crate::analysis::testing::mkdocs;
use crate::analysis::text::regex;

/// The number of pages. The holder with this index is the README.
pub(super) const PAGES: usize = 4;
/// The number of headings below each page's title.
pub(super) const HEADINGS: usize = 2;

const SITE: &str = "https://acme.example/kiln/";
const REPOSITORY: &str = "https://files.example/";
const NAMES: [&str; PAGES] = ["firing", "guide/glazing", "guide/shelves", "reference/thermometer"];
const TITLES: [&str; HEADINGS] = ["Getting ready", "Common trouble"];
const SUBJECTS: [&str; 16] = [
    "clay",
    "cones",
    "stilts",
    "vents",
    "bricks",
    "props",
    "slips",
    "oxides",
    "wadding",
    "peepholes",
    "elements",
    "relays",
    "burners",
    "dampers",
    "saggars",
    "tongs",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// A path of a source file, which MkDocs checks and GitHub follows.
    Markdown,
    /// A relative address, which MkDocs passes on.
    RawHtml,
    FullUrl,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct GeneratedLink {
    pub(super) holder: usize,
    pub(super) page: usize,
    pub(super) heading: Option<usize>,
    pub(super) style: Style,
}

#[derive(Clone, Debug)]
struct Document {
    /// `None` for a deleted page.
    path: Option<String>,
    headings: Vec<String>,
    /// Each is a paragraph of one line, with one link.
    sentences: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) struct Project {
    /// The pages, and then the README.
    documents: Vec<Document>,
    pages_are_folders: bool,
}

impl Project {
    pub(super) fn new(pages_are_folders: bool) -> Self {
        let paths = NAMES.iter().map(|name| format!("docs/{name}.md")).chain(["README.md".to_owned()]);
        let document =
            |path| Document { path: Some(path), headings: TITLES.map(String::from).into(), sentences: vec![] };
        Self { documents: paths.map(document).collect(), pages_are_folders }
    }

    pub(super) fn move_page(&mut self, page: usize) {
        self.documents[page].path = Some(format!("docs/manual/part/{}.md", NAMES[page].replace('/', "-")));
    }

    pub(super) fn delete_page(&mut self, page: usize) {
        self.documents[page].path = None;
    }

    pub(super) fn reword_heading(&mut self, page: usize, heading: usize) {
        self.documents[page].headings[heading].push_str(" again");
    }

    /// A typo swaps two letters of the anchor, or of the page's name if the link has no anchor.
    pub(super) fn add_link(&mut self, GeneratedLink { holder, page, heading, style }: GeneratedLink, has_typo: bool) {
        let swapped = |name: &str| {
            let mut letters: Vec<_> = name.chars().collect();
            let last = letters.len() - 1;
            letters.swap(last - 2, last - 1);
            String::from_iter(letters)
        };
        let name = if has_typo && heading.is_none() { swapped(NAMES[page]) } else { NAMES[page].to_owned() };
        let id = heading.map(|heading| if has_typo { swapped(&id(TITLES[heading])) } else { id(TITLES[heading]) });
        let anchor = id.map(|id| format!("#{id}")).unwrap_or_default();
        let (from, to) = (self.documents[holder].path.clone().unwrap(), format!("docs/{name}.md"));
        let link = match style {
            Style::RawHtml if holder < PAGES => {
                let (from, to) = (self.url_of(&from), self.url_of(&to));
                format!("<a href=\"{}{anchor}\">notes</a>", from.make_relative(&to).unwrap())
            }
            Style::FullUrl => format!("[notes]({}{anchor})", self.url_of(&to)),
            _ => format!("[notes]({}{anchor})", in_repository(&from).make_relative(&in_repository(&to)).unwrap()),
        };
        let subject = SUBJECTS[self.documents.iter().map(|it| it.sentences.len()).sum::<usize>() % SUBJECTS.len()];
        let link = link.replace("notes", subject);
        self.documents[holder].sentences.push(format!("For {subject} read {link} {subject} first."));
    }

    /// The path and the text of each file. A file has the same position in every version of the project.
    pub(super) fn files(&self) -> Vec<Option<(String, String)>> {
        let settings = format!("site_name: Kiln\nsite_url: {SITE}\nuse_directory_urls: {}\n", self.pages_are_folders);
        let documents = self.documents.iter().enumerate().map(|(index, it)| Some((it.path.clone()?, it.text(index))));
        let others = [("mkdocs.yml", settings), ("docs/index.md", "# Kiln\n".to_owned())];
        documents.chain(others.map(|(path, text)| Some((path.to_owned(), text)))).collect()
    }

    /// The file and the line of each link that leads nowhere, in order.
    pub(super) fn broken_places(&self) -> Vec<(String, u32)> {
        let mut places = Vec::new();
        for (path, text) in self.files().into_iter().flatten() {
            let broken = (1..).zip(text.lines()).filter(|(_, line)| !self.resolves(&path, line));
            places.extend(broken.map(|(number, _)| (path.clone(), number)));
        }
        places.sort();
        places
    }

    /// Whether the link in a line of a file leads to a page that has its anchor. A line with no link does.
    pub(super) fn resolves(&self, holder: &str, line: &str) -> bool {
        let Some((link, is_raw)) = link_in(line) else { return true };
        let (page, anchor) = self.target(holder, link, is_raw);
        page.is_some_and(|page| anchor.is_none_or(|anchor| page.headings.iter().any(|title| id(title) == anchor)))
    }

    fn target(&self, holder: &str, link: &str, is_raw: bool) -> (Option<&Document>, Option<String>) {
        let start = if is_raw { self.url_of(holder) } else { in_repository(holder) };
        let mut url = start.join(link).unwrap();
        let anchor = url.fragment().map(String::from);
        url.set_fragment(None);
        let is_there =
            |path: &String| url == in_repository(path) || path.starts_with("docs/") && url == self.url_of(path);
        (self.documents.iter().find(|document| document.path.as_ref().is_some_and(is_there)), anchor)
    }

    fn pages(&self) -> impl Iterator<Item = (usize, &str, &Document)> {
        self.documents[..PAGES]
            .iter()
            .enumerate()
            .filter_map(|(index, page)| Some((index, page.path.as_deref()?, page)))
    }

    pub(super) fn log(&self) -> String {
        let mut warnings = Vec::new();
        for (_, path, page) in self.pages() {
            let links =
                page.sentences.iter().filter(|line| !self.resolves(path, line)).filter_map(|line| link_in(line));
            for (link, _) in links.filter(|(link, is_raw)| !is_raw && !link.contains("://")) {
                let file = in_repository(path).join(link).unwrap().path().trim_start_matches("/docs/").to_owned();
                let problem = match self.target(path, link, false) {
                    (Some(_), Some(id)) => format!("the doc '{file}' does not contain an anchor '#{id}'"),
                    _ => format!("the target '{file}' is not found among documentation files"),
                };
                let name = path.trim_start_matches("docs/");
                warnings.push(format!("Doc file '{name}' contains a link '{link}', but {problem}."));
            }
        }
        mkdocs(&warnings.iter().map(String::as_str).collect::<Vec<_>>())
    }

    pub(super) fn site(&self) -> Site {
        let mut files = vec![("index.html".to_owned(), "<title>Kiln</title><h1 id=\"kiln\">Kiln</h1>".to_owned())];
        for (index, path, page) in self.pages() {
            let lines: String = page.text(index).lines().map(|line| self.html(path, line)).collect();
            let address = self.url_of(path).as_str().trim_start_matches(SITE).to_owned();
            let file = if self.pages_are_folders { format!("{address}index.html") } else { address };
            files.push((file, format!("<title>{}</title>{lines}", NAMES[index])));
        }
        Site::of(&files.iter().map(|(path, html)| (&**path, &**html)).collect::<Vec<_>>())
    }

    /// MkDocs rewrites a Markdown link whose file exists, and passes any other link on.
    fn html(&self, holder: &str, line: &str) -> String {
        if line.starts_with('#') {
            let title = line.trim_start_matches(['#', ' ']);
            return format!("<h2 id=\"{}\">{title}</h2>", id(title));
        }
        let Some((link, false)) = link_in(line) else { return format!("<p>{line}</p>") };
        let href = match self.target(holder, link, false) {
            (Some(Document { path: Some(path), .. }), anchor) if !link.contains("://") => {
                let anchor = anchor.map(|id| format!("#{id}")).unwrap_or_default();
                format!("{}{anchor}", self.url_of(holder).make_relative(&self.url_of(path)).unwrap())
            }
            _ => link.to_owned(),
        };
        format!("<p><a href=\"{href}\">notes</a></p>")
    }

    fn url_of(&self, path: &str) -> Url {
        let name = path.trim_start_matches("docs/").trim_end_matches(".md");
        format!("{SITE}{name}{}", if self.pages_are_folders { "/" } else { ".html" }).parse().unwrap()
    }
}

impl Document {
    fn text(&self, index: usize) -> String {
        let name = NAMES.get(index).unwrap_or(&"kiln").replace('/', " ");
        let section = |(number, title): (usize, &String)| {
            format!("## {title}\n\nPart {} of {name} tells what a potter should know.\n\n", ["one", "two"][number])
        };
        let sections: String = self.headings.iter().enumerate().map(section).collect();
        format!("# About {name}\n\n{sections}{}\n", self.sentences.join("\n\n"))
    }
}

fn id(title: &str) -> String {
    title.to_lowercase().replace(' ', "-")
}

fn in_repository(path: &str) -> Url {
    format!("{REPOSITORY}{path}").parse().unwrap()
}

/// The address of a line's link, and whether the link is raw HTML.
fn link_in(line: &str) -> Option<(&str, bool)> {
    let found = regex!(r#"\]\((?<markdown>[^)]+)\)|href="(?<raw>[^"]+)""#).captures(line)?;
    Some((found.name("markdown").or(found.name("raw"))?.as_str(), found.name("raw").is_some()))
}
