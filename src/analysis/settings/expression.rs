//! Gives the value of an expression in a script, as far as literals and earlier variables show it.

use std::cell::Cell;
use std::collections::HashMap;
use std::ops::Range;

use super::tokens::{ScriptLanguage, Token, TokenKind, string_value};
use super::value::{Value, ValueKind};

/// Deeper values are unknown, so that no script can overflow the stack.
pub(super) const MAX_DEPTH: usize = 40;
/// The bytes that may be copied out of variables. A few lines such as `b = [a, a]` would otherwise fill the memory.
const MAX_COPIED: usize = 20_000_000;

/// Reads the statements in the body of a function, and gives what the function returns.
type ReadBody<'a> = fn(&mut ExpressionReader<'a>, Range<usize>) -> Value;

/// Every range here counts tokens.
pub(super) struct ExpressionReader<'a> {
    pub(super) tokens: &'a [Token<'a>],
    pub(super) dialect: ScriptLanguage,
    pub(super) variables: HashMap<String, Value>,
    pub(super) import: &'a dyn Fn(&str) -> Option<Value>,
    pub(super) depth: usize,
    read_body: ReadBody<'a>,
    copied: Cell<usize>,
}

impl<'a> ExpressionReader<'a> {
    pub(super) fn new(
        tokens: &'a [Token<'a>],
        dialect: ScriptLanguage,
        import: &'a dyn Fn(&str) -> Option<Value>,
        read_body: ReadBody<'a>,
    ) -> Self {
        Self { tokens, dialect, variables: HashMap::new(), import, depth: 0, read_body, copied: Cell::new(0) }
    }

    pub(super) fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    /// The index after a token, or after the whole group that the token opens.
    pub(super) fn after(&self, index: usize) -> usize {
        self.tokens.get(index).map_or(index, |token| token.partner) + 1
    }

    /// The indexes in a range that are outside all brackets. An opening bracket is among them.
    pub(super) fn outer(&self, range: Range<usize>) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(range.start), |&index| Some(self.after(index)))
            .take_while(move |&index| index < range.end)
    }

    pub(super) fn find(&self, range: Range<usize>, signs: &[&str]) -> Option<usize> {
        self.outer(range).find(|&index| signs.contains(&self.text(index)))
    }

    /// The parts between separators, without empty ones.
    pub(super) fn parts(&self, range: Range<usize>, separator: &str) -> Vec<Range<usize>> {
        let mut start = range.start;
        let ends = self.outer(range.clone()).filter(|&index| self.text(index) == separator).chain([range.end]);
        ends.map(|end| std::mem::replace(&mut start, end + 1)..end).filter(|part| !part.is_empty()).collect()
    }

    pub(super) fn inside(&self, opener: usize) -> Range<usize> {
        opener + 1..self.after(opener) - 1
    }

    pub(super) fn value(&mut self, range: Range<usize>) -> Value {
        let tokens = self.tokens.get(range.clone()).unwrap_or_default();
        let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { return Value::unknown() };
        if self.depth >= MAX_DEPTH {
            return Value::unknown();
        }
        self.depth += 1;
        let mut value = self.operation(range);
        self.depth -= 1;
        // A variable keeps the place where its literal is written.
        if value.span.is_empty() && (value.is_unknown() || first.kind != TokenKind::Word || tokens.len() == 1) {
            value.span = first.span.start..last.span.end;
        }
        value
    }

    fn operation(&mut self, range: Range<usize>) -> Value {
        if let Some(arrow) = self.find(range.clone(), &["=>"]) {
            let is_block = self.text(arrow + 1) == "{";
            return if is_block { self.function(arrow + 1) } else { self.value(arrow + 1..range.end) };
        }
        if self.find(range.clone(), &["function"]).is_some() {
            return self.find(range, &["{"]).map_or_else(Value::unknown, |body| self.function(body));
        }
        if self.find(range.clone(), &["?", "if", "for", "lambda"]).is_some() {
            return Value::unknown();
        }
        if let Some(end) = self.find(range.clone(), &["as", "satisfies"]) {
            return self.value(range.start..end);
        }
        if let Some(sign) = self.find(range.clone(), &["||", "??", "or"]) {
            let first = self.value(range.start..sign);
            return if first.is_unknown() { usually(self.value(sign + 1..range.end)) } else { first };
        }
        if self.find(range.clone(), &["+"]).is_some() {
            let terms: Vec<_> = self.parts(range, "+").into_iter().map(|term| self.value(term)).collect();
            return terms.into_iter().reduce(sum).unwrap_or_else(Value::unknown);
        }
        self.operand(range)
    }

    /// A function stands for what it returns.
    pub(super) fn function(&mut self, body: usize) -> Value {
        (self.read_body)(self, self.inside(body))
    }

    fn operand(&mut self, range: Range<usize>) -> Value {
        let tokens = self.tokens.get(range.clone()).unwrap_or_default();
        let Some(first) = tokens.first() else { return Value::unknown() };
        if tokens.iter().all(|token| token.kind == TokenKind::String) {
            let variable = |name: &str| Some(self.variable(name).text()?.to_owned());
            let text: Option<String> = tokens.iter().map(|token| string_value(token.text, &variable)).collect();
            return text.map_or(ValueKind::Unknown, ValueKind::Text).into();
        }
        if first.text == "await" {
            return self.value(range.start + 1..range.end);
        }
        // `[a, isOn && b].filter(Boolean)` only drops the items that are switched off.
        let filter = self.after(range.start);
        if (filter..range.end).map(|index| self.text(index)).eq([".", "filter", "(", "Boolean", ")"]) {
            return self.value(range.start..filter);
        }
        if self.after(range.start) != range.end {
            return if first.kind == TokenKind::Word { self.chain(range) } else { Value::unknown() };
        }
        let inside = self.inside(range.start);
        match (first.kind, first.text) {
            (TokenKind::Number, number) => ValueKind::Text(number.to_owned()).into(),
            (_, "true" | "True") => ValueKind::Bool(true).into(),
            (_, "false" | "False") => ValueKind::Bool(false).into(),
            (_, "null" | "undefined" | "None") => ValueKind::Null.into(),
            (TokenKind::Word, name) => self.variable(name),
            (_, "(") if self.find(inside.clone(), &[","]).is_none() && !inside.is_empty() => self.value(inside),
            (_, "(" | "[") => self.list(inside),
            (_, "{") => self.table(inside),
            _ => Value::unknown(),
        }
    }

    fn variable(&self, name: &str) -> Value {
        let Some(value) = self.variables.get(name) else { return Value::unknown() };
        if self.copied.get() > MAX_COPIED {
            return Value::unknown();
        }
        let (depth, size) = value.depth_and_size();
        self.copied.set(self.copied.get() + size);
        if depth > MAX_DEPTH { Value::unknown() } else { value.clone() }
    }

    /// A name with members and calls after it: `site.url`, `require("./a")`, `wrap(options)(config)`.
    fn chain(&mut self, range: Range<usize>) -> Value {
        let name_end = self.find(range.clone(), &["(", "["]).unwrap_or(range.end);
        let name: String = (range.start..name_end).map(|index| self.text(index)).collect();
        if name_end == range.end {
            let mut members = name.split('.');
            let owner = self.variable(members.next().unwrap_or_default());
            let member = members.fold(&owner, Value::get);
            return if member.is_null() { Value::unknown() } else { member.clone() };
        }
        let groups: Vec<_> = self.outer(name_end..range.end).collect();
        let Some(&call) = groups.last() else { return Value::unknown() };
        if groups.len() == 1 && self.text(call) == "[" {
            let (owner, key) = (self.value(range.start..call), self.value(self.inside(call)));
            // An unknown item may stand for several, which shifts the rest.
            let items = if owner.is_incomplete() { &[] } else { owner.items() };
            let item = key.text().and_then(|key| items.get(key.parse::<usize>().ok()?));
            return item.cloned().unwrap_or_else(Value::unknown);
        }
        if groups.iter().any(|&index| self.text(index) != "(") {
            return Value::unknown();
        }
        let inside = self.inside(call);
        if name == "dict" && self.dialect == ScriptLanguage::Python {
            return self.table(inside);
        }
        let arguments = self.list(inside);
        match (name.as_str(), arguments.items()) {
            ("os.environ.get" | "os.getenv" | "environ.get" | "getenv", [_, fallback]) => usually(fallback.clone()),
            ("require.resolve" | "Promise.resolve", [value]) => value.clone(),
            ("require", [path]) => path.text().and_then(self.import).unwrap_or_else(Value::unknown),
            (_, []) if self.variables.contains_key(&name) => self.variable(&name),
            _ => ValueKind::Call(name, arguments.into()).into(),
        }
    }

    pub(super) fn list(&mut self, inside: Range<usize>) -> Value {
        if self.find(inside.clone(), &["for"]).is_some() {
            return Value::unknown();
        }
        let mut items = Vec::new();
        for part in self.parts(inside, ",") {
            if !["...", "*"].contains(&self.text(part.start)) {
                items.push(self.value(part));
                continue;
            }
            match self.value(part.start + 1..part.end).content {
                ValueKind::List(spread) => items.extend(spread),
                _ => items.push(Value::unknown()),
            }
        }
        ValueKind::List(items).into()
    }

    fn table(&mut self, inside: Range<usize>) -> Value {
        if self.dialect == ScriptLanguage::Python && self.find(inside.clone(), &["for"]).is_some() {
            return Value::unknown();
        }
        let (mut entries, mut is_partial) = (Vec::new(), false);
        for part in self.parts(inside, ",") {
            if ["...", "**"].contains(&self.text(part.start)) {
                match self.value(part.start + 1..part.end).content {
                    ValueKind::Table { entries: spread, is_partial: is_spread_partial } => {
                        entries.extend(spread);
                        is_partial |= is_spread_partial;
                    }
                    _ => is_partial = true,
                }
            } else if let Some(entry) = self.entry(part) {
                entries.push(entry);
            } else {
                is_partial = true;
            }
        }
        ValueKind::Table { entries, is_partial }.into()
    }

    /// `"a": 1`, `a: 1`, `a=1`, `a`, or `async a() { … }`.
    fn entry(&mut self, part: Range<usize>) -> Option<(String, Value)> {
        let is_method = self.text(part.start) == "async" && self.text(part.start + 1) != ":";
        let start = part.start + usize::from(is_method);
        let first = self.tokens.get(start)?;
        let is_name = first.kind == TokenKind::Word;
        if is_name && self.dialect == ScriptLanguage::JavaScript && self.text(start + 1) != ":" {
            let value = match self.find(start..part.end, &["{"]) {
                Some(body) => self.function(body),
                None => self.value(part),
            };
            return Some((first.text.to_owned(), value));
        }
        let sign = self.find(part.clone(), &[":", "="])?;
        let key = if is_name && (self.dialect == ScriptLanguage::JavaScript || self.text(sign) == "=") {
            first.text.to_owned()
        } else if first.text == "[" {
            self.value(self.inside(start)).text()?.to_owned()
        } else {
            self.value(start..sign).text()?.to_owned()
        };
        Some((key, self.value(sign + 1..part.end)))
    }
}

pub(super) fn usually(value: Value) -> Value {
    if value.is_unknown() {
        return value;
    }
    Value { span: value.span.clone(), content: ValueKind::Usually(value.into()) }
}

/// `left + right`. A list keeps the items that are known, and the place of its first literal.
pub(super) fn sum(left: Value, right: Value) -> Value {
    match (left.content, right.content) {
        (ValueKind::Text(front), ValueKind::Text(back)) => ValueKind::Text(front + &back).into(),
        (ValueKind::List(mut items), more) => {
            match more {
                ValueKind::List(more) => items.extend(more),
                _ => items.push(Value::unknown()),
            }
            Value { content: ValueKind::List(items), span: left.span }
        }
        (_, ValueKind::List(mut items)) => {
            items.insert(0, Value::unknown());
            ValueKind::List(items).into()
        }
        _ => Value::unknown(),
    }
}
