//! What sort of thing a definition is.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Noun {
    File,
    /// The address that a page has from its path.
    Route,
    /// An address that a page chooses in its front matter.
    Slug,
    DocumentId,
    /// The id that a tool makes from a heading's words.
    Heading,
    /// A heading's words themselves, where a reference may give those.
    SectionTitle,
    Label,
    Id,
    LinkTarget,
    Page,
    Section,
    Anchor,
    Group,
    Snippet,
    MarkedRegion,
    Footnote,
    Citation,
    Equation,
    Substitution,
    GlossaryTerm,
    Option,
    /// A directive that puts an object into the docs: `.. autofunction:: kiln.fire`.
    Entry,
    /// A directive that puts a module into the docs. Short names after the directive start from that module.
    ModuleEntry,
    /// A directive that only says where short names start from: `.. currentmodule:: kiln`.
    CurrentModule,
    Module,
    Namespace,
    Class,
    Struct,
    Union,
    Enum,
    Interface,
    Record,
    Trait,
    Impl,
    Type,
    Function,
    Macro,
    Constant,
    Variable,
    Enumerator,
    Method,
    Field,
    Property,
    Attribute,
    Member,
    Variant,
}

impl Noun {
    /// Whether a reference from outside its class has to name the class too.
    pub(crate) fn is_member(self) -> bool {
        matches!(self, Self::Method | Self::Field | Self::Property | Self::Attribute | Self::Member | Self::Variant)
    }

    /// Whether a reference can point at a definition of this sort.
    pub(crate) fn is_target(self) -> bool {
        self != Self::CurrentModule
    }

    pub(crate) fn may_be_alias(self) -> bool {
        matches!(self, Self::Variable | Self::Type)
    }

    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::File => "file",
            Self::Route => "route",
            Self::Slug => "slug",
            Self::DocumentId => "document id",
            Self::Heading => "heading",
            Self::SectionTitle => "section title",
            Self::Label => "label",
            Self::Id => "id",
            Self::LinkTarget => "link target",
            Self::Page => "page",
            Self::Section => "section",
            Self::Anchor => "anchor",
            Self::Group => "group",
            Self::Snippet => "snippet",
            Self::MarkedRegion => "marked region",
            Self::Footnote => "footnote",
            Self::Citation => "citation",
            Self::Equation => "equation",
            Self::Substitution => "substitution",
            Self::GlossaryTerm => "glossary term",
            Self::Option => "option",
            Self::Entry | Self::ModuleEntry => "API entry",
            Self::CurrentModule => "current module",
            Self::Module => "module",
            Self::Namespace => "namespace",
            Self::Class => "class",
            Self::Struct => "struct",
            Self::Union => "union",
            Self::Enum => "enum",
            Self::Interface => "interface",
            Self::Record => "record",
            Self::Trait => "trait",
            Self::Impl => "impl",
            Self::Type => "type",
            Self::Function => "function",
            Self::Macro => "macro",
            Self::Constant => "constant",
            Self::Variable => "variable",
            Self::Enumerator => "enumerator",
            Self::Method => "method",
            Self::Field => "field",
            Self::Property => "property",
            Self::Attribute => "attribute",
            Self::Member => "member",
            Self::Variant => "variant",
        }
    }
}
