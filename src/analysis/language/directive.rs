//! Sphinx's roles and directives, which reStructuredText, MyST and docstrings each spell in their own way.

use super::definition::{Definition, Members};
use super::mention::Mention;
use super::noun::Noun;
use super::offsets::{indentation, offset_in};
use super::roles::title_and_target;
use crate::analysis::model::warning::Kind;

pub(super) fn kind_of_role(role: &str) -> Kind {
    match role.rsplit(':').next().unwrap_or(role) {
        _ if role.starts_with("cite") || role.starts_with("footcite") => Kind::Citation,
        "" | "any" => Kind::Any,
        "ref" | "numref" => Kind::Label,
        "doc" => Kind::Page,
        "download" => Kind::File,
        "term" => Kind::Term,
        "eq" => Kind::Equation,
        "option" | "envvar" | "keyword" | "token" | "confval" => Kind::Setting,
        "func" | "meth" | "class" | "attr" | "mod" | "exc" | "data" | "const" | "obj" | "type" | "deco" => Kind::Object,
        _ => Kind::Any,
    }
}

/// The target in `title <target>` or `~target()`. `body` is a slice of `text`.
pub(super) fn role_targets(text: &str, body: &str, kind: Kind) -> Vec<Mention> {
    let target = title_and_target(body).map_or(body, |(_, target)| target).trim();
    let targets = match kind {
        _ if target.starts_with('!') => Vec::new(),
        Kind::Object => vec![target.trim_start_matches(['~', '.']).trim_end_matches("()")],
        Kind::Anchor => vec![target.trim_end_matches('_')],
        Kind::Citation => target.split(',').map(str::trim).collect(),
        _ => vec![target.trim_start_matches('~')],
    };
    targets.into_iter().map(|target| Mention::of(text, target, kind)).collect()
}

/// A directive in either syntax. Its parts are slices of the file's text.
pub(super) struct Directive<'a> {
    pub(super) name: &'a str,
    pub(super) argument: &'a str,
    pub(super) body: Vec<&'a str>,
    /// How deeply the directive is nested. The number is greater than that of any enclosing directive.
    pub(super) depth: usize,
}

impl<'a> Directive<'a> {
    pub(super) fn mentions(&self, text: &str) -> Vec<Mention> {
        let entries =
            || self.body.iter().map(|line| line.trim()).filter(|line| !line.is_empty() && !line.starts_with(':'));
        let mut mentions = match self.name {
            "toctree" => entries().flat_map(|entry| role_targets(text, entry, Kind::Page)).collect(),
            "autosummary" => {
                entries().map(|entry| Mention::of(text, entry.trim_start_matches('~'), Kind::Documented)).collect()
            }
            name if matches!(name, "image" | "figure" | "doxygenfile") || name.ends_with("include") => {
                vec![Mention::of(text, self.argument, Kind::File)]
            }
            "button-ref" => vec![Mention::of(text, self.argument, Kind::Any)],
            _ if self.pulls_in_object() => vec![Mention::of(text, self.object(), Kind::Documented)],
            _ => Vec::new(),
        };
        for (option, value) in self.options() {
            match option {
                "members" | "pyobject" => {
                    mentions.extend(value.split(',').map(|name| Mention::of(text, name.trim(), Kind::Documented)))
                }
                "link" => mentions.push(Mention::of(text, value, Kind::Any)),
                "file" => mentions.push(Mention::of(text, value, Kind::File)),
                _ => {}
            }
        }
        mentions
    }

    fn pulls_in_object(&self) -> bool {
        self.name.starts_with("auto") || self.name.starts_with("doxygen")
    }

    /// The name in a signature: the last word before the parameters.
    fn object(&self) -> &'a str {
        let front = self.argument.split(['(', '=']).next().unwrap_or_default().trim();
        // A C++ class is followed by its bases.
        let front = front.split(" : ").next().unwrap_or(front);
        front.rsplit([' ', '*', '&']).next().unwrap_or(front)
    }

    /// A value that goes on in further lines is listed once for each line.
    fn options(&self) -> Vec<(&'a str, &'a str)> {
        let mut options = Vec::new();
        // The last option, and how far its line is indented.
        let mut open = None;
        for line in &self.body {
            if let Some((option, value)) = line.trim().strip_prefix(':').and_then(|rest| rest.split_once(':')) {
                open = Some((option, indentation(line)));
                options.push((option, value.trim()));
            } else if let Some((option, _)) = open.filter(|(_, depth)| indentation(line) > *depth) {
                options.push((option, line.trim()));
            } else {
                break;
            }
        }
        options.retain(|(_, value)| !value.is_empty());
        options
    }

    /// A bare `:members:` asks for all members. `:members: a, b` makes an entry for each listed name instead.
    fn members(&self) -> Members {
        let has_flag = |flag: &str| self.body.iter().any(|line| line.trim() == flag);
        let has_list = self.options().iter().any(|(option, _)| *option == "members");
        match (has_flag(":members:") && !has_list, has_flag(":undoc-members:")) {
            (true, true) => Members::Public,
            (true, false) => Members::Described,
            (false, _) => Members::None,
        }
    }

    fn listed_members(&self) -> impl Iterator<Item = &'a str> + '_ {
        let lists = self
            .options()
            .into_iter()
            .filter(|(option, _)| option.ends_with("members") && *option != "exclude-members");
        lists.flat_map(|(_, names)| names.split(',').map(str::trim)).filter(|name| !name.is_empty())
    }

    fn terms(&self) -> Vec<&'a str> {
        let lines =
            self.body.iter().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with([':', '.']));
        let outermost = lines.clone().map(|line| indentation(line)).min();
        lines
            .filter(|line| Some(indentation(line)) == outermost)
            .filter_map(|line| line.trim().split(" : ").next())
            .collect()
    }
}

pub(super) fn directive_definitions<'a>(
    text: &str,
    directives: impl Iterator<Item = Directive<'a>>,
) -> Vec<Definition> {
    let mut definitions = Vec::new();
    let mut module = "";
    // The class whose members may follow, and its depth.
    let mut class: Option<(String, usize)> = None;
    for directive in directives {
        let mut define = |kind, noun, written: &str, module: &str| {
            let name = format!("{module}.{written}").trim_start_matches('.').to_owned();
            let name = if kind == Kind::Documented { name.replace("::", ".") } else { name };
            let members = if written == directive.object() { directive.members() } else { Members::None };
            definitions.push(Definition { members, ..Definition::new(kind, noun, name, offset_in(text, written)) });
        };
        // A name that starts with the current module's package is already fully qualified.
        let within = |name: &str| if name.split('.').next() == module.split('.').next() { "" } else { module };
        match directive.name.rsplit(':').next().unwrap_or_default() {
            "glossary" => {
                directive.terms().into_iter().for_each(|term| define(Kind::Term, Noun::GlossaryTerm, term, ""))
            }
            "currentmodule" => {
                module = if directive.argument == "None" { "" } else { directive.argument };
                define(Kind::Documented, Noun::CurrentModule, directive.argument, "");
            }
            "module" | "automodule" => {
                module = directive.argument;
                define(Kind::Documented, Noun::ModuleEntry, module, "");
                directive.listed_members().for_each(|member| define(Kind::Documented, Noun::Entry, member, module));
            }
            "option" | "cmdoption" | "envvar" | "confval" => {
                let names = directive.argument.split(", ").filter_map(|name| name.split([' ', '=']).next());
                names.for_each(|name| define(Kind::Setting, Noun::Option, name, ""));
            }
            "autosummary" => {
                let entries = directive.mentions(text).into_iter().filter_map(|mention| text.get(mention.span));
                entries.for_each(|entry| define(Kind::Documented, Noun::Entry, entry, within(entry)));
            }
            name if directive.pulls_in_object() || describes_object(name) => {
                let (object, sort) = (directive.object(), name.trim_start_matches("auto"));
                // Python's domain also lets a member stand after its class rather than in it.
                let is_member = |depth: usize| directive.depth > depth || MEMBER_DIRECTIVES.contains(&sort);
                let owner = class.as_ref().filter(|(_, depth)| is_member(*depth) && !object.contains(['.', ':']));
                let (scope, is_nested) = (owner.map_or(within(object), |(class, _)| class), owner.is_some());
                define(Kind::Documented, Noun::Entry, object, scope);
                let whole = format!("{scope}.{object}");
                directive.listed_members().for_each(|member| define(Kind::Documented, Noun::Entry, member, &whole));
                if !is_nested && !MEMBER_DIRECTIVES.contains(&sort) {
                    let name = format!("{}.{object}", within(object));
                    class = CLASS_DIRECTIVES.contains(&sort).then_some((name, directive.depth));
                }
            }
            _ => {}
        }
        for (option, value) in directive.options() {
            match option {
                "label" | "name" if directive.name == "math" => define(Kind::Equation, Noun::Equation, value, ""),
                "label" | "name" | "id" => define(Kind::Label, Noun::Label, value, ""),
                _ => {}
            }
        }
    }
    definitions.retain(|definition| !definition.name.is_empty());
    definitions
}

fn describes_object(directive: &str) -> bool {
    let others = ["function", "data", "decorator", "type", "macro", "member", "var", "enumerator", "concept"];
    // Extensions add their own kinds, such as `coroutinemethod`.
    let is_own_kind = directive.ends_with("function") || directive.ends_with("method");
    is_own_kind || [CLASS_DIRECTIVES, MEMBER_DIRECTIVES, &others].iter().any(|names| names.contains(&directive))
}

const CLASS_DIRECTIVES: &[&str] = &["class", "exception", "struct", "union", "enum", "enum-class"];
const MEMBER_DIRECTIVES: &[&str] = &["method", "classmethod", "staticmethod", "attribute", "property"];
