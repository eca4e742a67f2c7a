//! What the rest of the program knows about a language. Each language's file fills in one `Language`.

use super::definition::Definition;
use super::mention::Mention;
use super::noun::Noun;

pub(crate) struct Language {
    pub(crate) extensions: &'static [&'static str],
    /// Finds everything in a file that is written like a reference. If no mention fits a warning, the warning's target
    /// is searched as plain text. So a language need only list what could be confused with prose or code.
    pub(crate) mentions: fn(text: &str) -> Vec<Mention>,
    /// Everything in a file that a reference can point at.
    pub(crate) definitions: fn(text: &str) -> Vec<Definition>,
    /// The qualified name of the module that a file is, which prefixes the objects in it. Parts are joined by `.`.
    pub(crate) module: fn(path: &str) -> Option<String>,
    /// Whether a part of a name keeps the object out of the docs, unless an entry names it.
    pub(crate) is_private: fn(part: &str) -> bool,
    /// Whether the words before an object's name, such as `private final int`, keep it out of the docs.
    pub(crate) is_internal: fn(Noun, front: &str) -> bool,
    /// Words in an object's documentation that keep it out of the docs.
    pub(crate) hiding_tags: &'static [&'static str],
    /// Whether the file `path` can use the short name of something that `other` defines, without importing it.
    pub(crate) sees: fn(path: &str, other: &str) -> bool,
    /// Whether any file can reach the type with this signature by the name that its definition has.
    pub(crate) is_global: Option<fn(signature: &str) -> bool>,
    /// The types whose members a reference can reach through the type with this signature.
    pub(crate) supertypes: Option<fn(signature: &str) -> Vec<String>>,
    /// Each file in this language is a page, so a relative link starts from the file's folder.
    pub(crate) is_page: bool,
    /// Files in this language are program code. A repository can have far more code than pages, so a file is parsed
    /// only when a search finds something in it.
    pub(crate) is_code: bool,
    /// Files in this language hold data for a page, and a tool reports their references under that page's name.
    pub(crate) is_data: bool,
    /// Turns the line that a tool prints into a line of the file, where the two differ.
    pub(crate) file_line: fn(text: &str, printed: u32) -> u32,
}

impl Language {
    /// The defaults, for `Language { module: …, ..Language::new(…) }`.
    pub(crate) const fn new(
        extensions: &'static [&'static str],
        mentions: fn(&str) -> Vec<Mention>,
        definitions: fn(&str) -> Vec<Definition>,
    ) -> Self {
        Self {
            extensions,
            mentions,
            definitions,
            module: |_| None,
            is_private: |_| false,
            is_internal: |_, _| false,
            hiding_tags: &[],
            sees: |_, _| true,
            is_global: None,
            supertypes: None,
            is_page: false,
            is_data: false,
            is_code: false,
            file_line: |_, printed| printed,
        }
    }
}
