//! Follows the statements of a script that set or extend a variable.

use std::ops::Range;

use super::expression::{ExpressionReader, MAX_DEPTH, sum, usually};
use super::tokens::{self, ScriptLanguage, TokenKind};
use super::value::{Value, ValueKind};

/// The variable that stands for `module.exports` and `export default`.
const EXPORT: &str = "module.exports";

/// The variables of a Python file as a table, or the export of a JavaScript file.
pub(super) fn read(text: &str, dialect: ScriptLanguage, import: &dyn Fn(&str) -> Option<Value>) -> Value {
    let tokens = tokens::split(text, dialect);
    let mut script = ExpressionReader::new(&tokens, dialect, import, read_body);
    let mut is_partial = false;
    match dialect {
        ScriptLanguage::Python => is_partial = read_python(&mut script),
        ScriptLanguage::JavaScript => read_block(&mut script, 0..tokens.len(), false, &mut Vec::new()),
    }
    if let Some(export) = script.variables.remove(EXPORT) {
        return export;
    }
    let mut entries: Vec<_> = script.variables.into_iter().collect();
    entries.sort_by(|(one, _), (other, _)| one.cmp(other));
    ValueKind::Table { entries, is_partial: is_partial || dialect == ScriptLanguage::JavaScript }.into()
}

pub(super) fn lone_value(text: &str) -> Value {
    let tokens = tokens::split(text, ScriptLanguage::JavaScript);
    ExpressionReader::new(&tokens, ScriptLanguage::JavaScript, &|_| None, read_body).value(0..tokens.len())
}

/// Returns whether the file also takes variables from elsewhere, by `import *` or `exec`.
fn read_python(script: &mut ExpressionReader<'_>) -> bool {
    let mut is_partial = false;
    let mut is_in_definition = false;
    for statement in statements(script, 0..script.tokens.len()) {
        let first = script.text(statement.start);
        let is_indented = script.tokens.get(statement.start).is_some_and(|token| token.indent > Some(0));
        if !is_indented {
            is_in_definition = ["def", "class", "async"].contains(&first);
        }
        if is_in_definition {
            continue;
        }
        if let Some(keyword) = script.find(statement.clone(), &["import"]) {
            is_partial |= script.text(keyword + 1) == "*";
            for index in keyword + 1..statement.end {
                script.variables.insert(script.text(index).to_owned(), Value::unknown());
            }
        } else if ["exec", "globals", "locals"].contains(&first) {
            is_partial = true;
        } else {
            change_variable(script, statement, is_indented);
        }
    }
    is_partial
}

/// What a JavaScript function returns, if it has one `return`. Its variables stay within it.
fn read_body(script: &mut ExpressionReader<'_>, body: Range<usize>) -> Value {
    let declarations = script.outer(body.clone()).filter(|&index| ["const", "let"].contains(&script.text(index)));
    let locals: Vec<_> = declarations.map(|index| script.text(index + 1)).collect();
    let hidden: Vec<_> = locals.iter().filter_map(|name| script.variables.remove_entry(*name)).collect();
    let mut returned = Vec::new();
    read_block(script, body, false, &mut returned);
    for name in locals {
        script.variables.remove(name);
    }
    script.variables.extend(hidden);
    match returned.pop() {
        Some(value) if returned.is_empty() => value,
        Some(last) => usually(last),
        None => Value::unknown(),
    }
}

fn read_block(script: &mut ExpressionReader<'_>, block: Range<usize>, is_conditional: bool, returned: &mut Vec<Value>) {
    if script.depth >= MAX_DEPTH {
        return;
    }
    script.depth += 1;
    for Range { mut start, end } in statements(script, block) {
        start += usize::from(script.text(start) == "export");
        start += usize::from(script.text(start) == "async");
        match script.text(start) {
            "default" => {
                let value = script.value(start + 1..end);
                script.variables.insert(EXPORT.to_owned(), value);
            }
            "return" => returned.push(script.value(start + 1..end)),
            "import" => read_import(script, start..end),
            "function" => {
                let value = script.value(start..end);
                script.variables.insert(script.text(start + 1).to_owned(), value);
            }
            "const" | "let" | "var" => change_variable(script, start + 1..end, false),
            "if" | "else" | "for" | "while" | "try" | "catch" => {
                let bodies: Vec<_> = script.outer(start..end).filter(|&index| script.text(index) == "{").collect();
                if bodies.is_empty() {
                    read_block(script, script.after(start + 1)..end, true, returned);
                }
                for body in bodies {
                    read_block(script, script.inside(body), true, returned);
                }
            }
            _ => change_variable(script, start..end, is_conditional),
        }
    }
    script.depth -= 1;
}

/// `import a from "./a.json"`, or `import { a, b } from "./a"`.
fn read_import(script: &mut ExpressionReader<'_>, statement: Range<usize>) {
    let Some(keyword) = script.find(statement.clone(), &["from"]) else { return };
    let Some(module) = script.value(keyword + 1..keyword + 2).text().and_then(script.import) else { return };
    let first = statement.start + 1;
    if script.text(first) != "{" {
        script.variables.insert(script.text(first).to_owned(), module);
        return;
    }
    for name in script.parts(script.inside(first), ",") {
        let value = module.get(script.text(name.start)).clone();
        script.variables.insert(script.text(name.end - 1).to_owned(), value);
    }
}

/// A statement ends at a semicolon, or at a line break with no operator on either side of it.
fn statements(script: &ExpressionReader<'_>, block: Range<usize>) -> Vec<Range<usize>> {
    let starts_statement = |index: usize| {
        let (Some(previous), Some(token)) = (script.tokens.get(index.wrapping_sub(1)), script.tokens.get(index)) else {
            return false;
        };
        let is_complete = previous.kind != TokenKind::Sign || [")", "]", "}"].contains(&previous.text);
        let is_continued = !is_complete || token.kind == TokenKind::Sign || ["as", "satisfies"].contains(&token.text);
        token.indent.is_some() && (script.dialect == ScriptLanguage::Python || !is_continued)
    };
    let mut statements = Vec::new();
    for part in script.parts(block, ";") {
        let mut start = part.start;
        let ends = script.outer(part.clone()).skip(1).filter(|&index| starts_statement(index)).chain([part.end]);
        statements.extend(ends.map(|end| std::mem::replace(&mut start, end)..end));
    }
    statements
}

/// `a = 1`, `a: list = []`, `a += [1]`, `a["b"] = 1`, `a.b.push(1)`, `a.update({…})`.
fn change_variable(script: &mut ExpressionReader<'_>, statement: Range<usize>, is_conditional: bool) {
    if script.tokens.get(statement.start).is_none_or(|token| token.kind != TokenKind::Word) {
        return;
    }
    // A key that cannot be read is `None`.
    let mut keys = Vec::new();
    let mut name = script.text(statement.start);
    let mut next = statement.start + 1;
    if name == "module" && script.text(next + 1) == "exports" {
        (name, next) = (EXPORT, next + 2);
    }
    while next < statement.end && keys.len() < MAX_DEPTH {
        match script.text(next) {
            "." => keys.push(Some(script.text(next + 1).to_owned())),
            "[" => keys.push(script.value(script.inside(next)).text().map(String::from)),
            _ => break,
        }
        next = if script.text(next) == "." { next + 2 } else { script.after(next) };
    }
    let Some(change) = Mutation::read(script, next..statement.end, &mut keys) else { return };
    let mut place = script.variables.entry(name.to_owned()).or_insert_with(Value::unknown);
    for key in keys {
        let ValueKind::Table { entries, is_partial } = &mut place.content else { return };
        let Some(key) = key else {
            *is_partial = true;
            return;
        };
        let position = entries.iter().rposition(|(name, _)| *name == key).unwrap_or_else(|| {
            entries.push((key, Value::unknown()));
            entries.len() - 1
        });
        place = &mut entries[position].1;
    }
    *place = change.applied_to(std::mem::replace(place, Value::unknown()), is_conditional);
}

enum Mutation {
    Set(Value),
    Extend(Value),
}

impl Mutation {
    /// `rest` follows the variable and its keys. A method's name is taken off the end of `keys`.
    fn read(script: &mut ExpressionReader<'_>, rest: Range<usize>, keys: &mut Vec<Option<String>>) -> Option<Self> {
        match script.text(rest.start) {
            "=" | ":" => {
                let sign = script.find(rest.clone(), &["="])?;
                Some(Self::Set(script.value(sign + 1..rest.end)))
            }
            "+=" | "|=" => Some(Self::Extend(script.value(rest.start + 1..rest.end))),
            "(" => {
                let arguments = script.inside(rest.start);
                match keys.pop()??.as_str() {
                    "append" | "push" | "unshift" => Some(Self::Extend(script.list(arguments))),
                    "insert" => {
                        let index_end = script.find(arguments.clone(), &[","])?;
                        Some(Self::Extend(script.list(index_end..arguments.end)))
                    }
                    "extend" | "update" => Some(Self::Extend(script.value(arguments))),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// What is added under a condition counts as added, since every list here names things that may be in use.
    fn applied_to(self, old: Value, is_conditional: bool) -> Value {
        match self {
            Self::Set(new) if !is_conditional => new,
            Self::Set(new) if old.content == ValueKind::Unknown => usually(new),
            Self::Set(new) if matches!(old.content, ValueKind::List(_)) => sum(sum(old, new), Value::unknown()),
            Self::Set(_) => usually(old),
            Self::Extend(more) => match old.content {
                ValueKind::Table { mut entries, is_partial } => {
                    entries.extend(more.entries().map(|(key, value)| (key.to_owned(), value.clone())));
                    let is_partial = is_partial || more.is_incomplete();
                    Value { content: ValueKind::Table { entries, is_partial }, span: old.span }
                }
                ValueKind::Text(_) if is_conditional => usually(old),
                _ => sum(old, more),
            },
        }
    }
}
