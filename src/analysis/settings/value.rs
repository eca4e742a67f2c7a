//! A setting's value, which may be known only in part.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Value {
    pub(crate) content: ValueKind,
    /// Where a script writes the value. It is empty for a data file, and for a value from another file.
    pub(crate) span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ValueKind {
    /// Not set, or set to nothing.
    Null,
    Bool(bool),
    /// A string or a number.
    Text(String),
    /// An unknown item may stand for any number of items.
    List(Vec<Value>),
    /// If the table `is_partial`, code may have added any other key.
    Table {
        entries: Vec<(String, Value)>,
        is_partial: bool,
    },
    /// A YAML tag with its value, or a function's name with the list of its arguments.
    Call(String, Box<Value>),
    /// The environment decides. This is the value that holds where nothing is set.
    Usually(Box<Value>),
    Unknown,
}

static NULL: Value = Value { content: ValueKind::Null, span: 0..0 };
static UNKNOWN: Value = Value { content: ValueKind::Unknown, span: 0..0 };

impl From<ValueKind> for Value {
    fn from(content: ValueKind) -> Self {
        Self { content, span: 0..0 }
    }
}

impl Value {
    pub(crate) fn unknown() -> Self {
        UNKNOWN.clone()
    }

    pub(crate) fn null() -> Self {
        NULL.clone()
    }

    pub(crate) fn table(entries: Vec<(String, Self)>) -> Self {
        ValueKind::Table { entries, is_partial: false }.into()
    }

    /// A key that is not set is null, unless code may have set it.
    pub(crate) fn get(&self, key: &str) -> &Self {
        match &self.content {
            ValueKind::Table { entries, is_partial } => match entries.iter().rfind(|(name, _)| name == key) {
                Some((_, value)) => value,
                None if *is_partial => &UNKNOWN,
                None => &NULL,
            },
            _ if self.is_unknown() => &UNKNOWN,
            _ => &NULL,
        }
    }

    pub(crate) fn is_null(&self) -> bool {
        self.content == ValueKind::Null
    }

    /// Whether only running the build would show the value.
    pub(crate) fn is_unknown(&self) -> bool {
        matches!(self.content, ValueKind::Call(..) | ValueKind::Usually(_) | ValueKind::Unknown)
    }

    /// Whether code may give a table keys that its entries do not show.
    pub(crate) fn may_have_other_keys(&self) -> bool {
        matches!(self.content, ValueKind::Table { is_partial: true, .. }) || self.is_unknown()
    }

    /// Whether a list or a table may have more than is shown, or holds an unknown value directly.
    pub(crate) fn is_incomplete(&self) -> bool {
        match &self.content {
            ValueKind::List(items) => items.iter().any(Self::is_unknown),
            ValueKind::Table { entries, is_partial } => *is_partial || entries.iter().any(|(_, it)| it.is_unknown()),
            _ => self.is_unknown(),
        }
    }

    /// The value that holds where the environment sets nothing.
    pub(crate) fn usual(&self) -> &Self {
        match &self.content {
            ValueKind::Usually(value) => value.usual(),
            _ => self,
        }
    }

    /// The table that wrappers such as `defineConfig({…})` or `withPlugins([…], {…})` are given last.
    pub(crate) fn unwrapped(&self) -> &Self {
        let ValueKind::Call(_, arguments) = &self.usual().content else { return self.usual() };
        let mut tables = arguments.items().iter().map(Self::unwrapped);
        tables.rfind(|value| matches!(value.content, ValueKind::Table { .. })).unwrap_or(self)
    }

    pub(crate) fn text(&self) -> Option<&str> {
        match &self.content {
            ValueKind::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Where a script writes the text, without its quotes. `None` unless it stands there as it is.
    pub(crate) fn span_of_text(&self, script: &str) -> Option<Range<usize>> {
        let inner = self.span.start + 1..self.span.end.checked_sub(1)?;
        (script.get(inner.clone()) == Some(self.text()?)).then_some(inner)
    }

    /// The text, or `default` if nothing is set. `None` if the value cannot be read.
    pub(crate) fn text_or<'a>(&'a self, default: &'a str) -> Option<&'a str> {
        if self.is_null() { Some(default) } else { self.text() }
    }

    /// The docs tools read YAML 1.1, in which `no` and `off` are false.
    pub(crate) fn flag(&self) -> Option<bool> {
        match &self.content {
            ValueKind::Bool(flag) => Some(*flag),
            ValueKind::Text(text) => match text.to_ascii_lowercase().as_str() {
                "yes" | "on" | "true" => Some(true),
                "no" | "off" | "false" => Some(false),
                _ => None,
            },
            _ => None,
        }
    }

    /// The flag, or `default` if nothing is set. `None` if the value cannot be read.
    pub(crate) fn flag_or(&self, default: bool) -> Option<bool> {
        if self.is_null() { Some(default) } else { self.flag() }
    }

    pub(crate) fn items(&self) -> &[Self] {
        match &self.content {
            ValueKind::List(items) => items,
            _ => &[],
        }
    }

    /// The items of a list, or else the value itself if it is set.
    pub(crate) fn one_or_many(&self) -> &[Self] {
        match &self.content {
            ValueKind::List(items) => items,
            ValueKind::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// The texts among [`Self::one_or_many`].
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.one_or_many().iter().filter_map(Self::text)
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        let entries = match &self.content {
            ValueKind::Table { entries, .. } => entries.as_slice(),
            _ => &[],
        };
        entries.iter().map(|(key, value)| (key.as_str(), value))
    }

    /// The name of the function whose result this is.
    pub(crate) fn function_name(&self) -> Option<&str> {
        match &self.usual().content {
            ValueKind::Call(name, _) => Some(name),
            _ => None,
        }
    }

    /// The value and all that it holds, at any depth.
    pub(crate) fn descendants(&self) -> Vec<&Self> {
        let mut all = vec![self];
        let mut next = 0;
        while let Some(&value) = all.get(next) {
            match &value.content {
                ValueKind::List(items) => all.extend(items),
                ValueKind::Table { entries, .. } => all.extend(entries.iter().map(|(_, value)| value)),
                ValueKind::Call(_, inner) | ValueKind::Usually(inner) => all.push(inner),
                _ => {}
            }
            next += 1;
        }
        all
    }

    /// This value laid over `parent`. Tables are merged key by key, and any other value replaces the parent's.
    pub(crate) fn over(self, parent: Self) -> Self {
        let ValueKind::Table { entries, is_partial } = self.content else { return self };
        let (mut merged, is_partial) = match parent.content {
            ValueKind::Table { entries, is_partial: is_parent_partial } => (entries, is_partial || is_parent_partial),
            _ => (Vec::new(), is_partial || parent.is_unknown()),
        };
        let inherited = merged.len();
        for (key, value) in entries {
            match merged.iter_mut().take(inherited).rfind(|(name, _)| *name == key) {
                Some((_, old)) => *old = value.over(std::mem::replace(old, NULL.clone())),
                None => merged.push((key, value)),
            }
        }
        Self { content: ValueKind::Table { entries: merged, is_partial }, span: self.span }
    }

    pub(super) fn without_spans(self) -> Self {
        let content = match self.content {
            ValueKind::List(items) => ValueKind::List(items.into_iter().map(Self::without_spans).collect()),
            ValueKind::Table { entries, is_partial } => {
                let entries = entries.into_iter().map(|(key, value)| (key, value.without_spans())).collect();
                ValueKind::Table { entries, is_partial }
            }
            ValueKind::Call(name, inner) => ValueKind::Call(name, inner.without_spans().into()),
            ValueKind::Usually(inner) => ValueKind::Usually(inner.without_spans().into()),
            other => other,
        };
        content.into()
    }

    /// How deeply the value is nested, and roughly how many bytes it takes.
    pub(super) fn depth_and_size(&self) -> (usize, usize) {
        let own = size_of::<Self>();
        let add = |(depth, size): (usize, usize), (key, inner): (&str, &Self)| {
            let (inner_depth, inner_size) = inner.depth_and_size();
            (depth.max(inner_depth + 1), size + key.len() + inner_size)
        };
        match &self.content {
            ValueKind::Text(text) => (0, own + text.len()),
            ValueKind::List(items) => items.iter().map(|item| ("", item)).fold((0, own), add),
            ValueKind::Table { .. } => self.entries().fold((0, own), add),
            ValueKind::Call(name, inner) => add((0, own), (name, inner)),
            ValueKind::Usually(inner) => add((0, own), ("", inner)),
            _ => (0, own),
        }
    }
}
