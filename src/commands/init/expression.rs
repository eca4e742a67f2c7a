//! Expressions of GitHub Actions, as far as a copy of a job needs them.

use regex::Captures;
use serde_json::{Map, Value};

use crate::analysis::text::{group, regex};
use crate::analysis::tool::setup::values::{map_text, text};

/// Conditions that are nested more deeply than this are left as they are.
const MAX_DEPTH: usize = 20;

/// Whether a condition asks about the event, or about what an earlier job or step found, such as the changed paths.
pub(super) fn varies_by_commit(condition: &Value) -> bool {
    regex!(r"github\.(ref|event_name|head_ref|actor|event\.(pull_request|label))|\.outputs\b|^false$")
        .is_match(&text(condition))
}

/// Whether a condition holds on a push to the default branch. It is `None` where that depends on something else.
///
/// A copy runs the steps of such a push on every event, so that the base and the head are built in the same way.
pub(super) fn holds_on_push(condition: &Value) -> Option<bool> {
    let condition = text(condition).replace('\n', " ");
    evaluate(condition.trim().trim_start_matches("${{").trim_end_matches("}}"), 0)
}

fn evaluate(condition: &str, depth: usize) -> Option<bool> {
    let condition = condition.trim();
    if depth > MAX_DEPTH {
        return None;
    }
    // One true part decides an `||`, and one false part decides an `&&`.
    for (operator, decisive) in [("||", true), ("&&", false)] {
        if let Some((left, right)) = split_outside_brackets(condition, operator) {
            let parts = [evaluate(left, depth + 1), evaluate(right, depth + 1)];
            if parts.contains(&Some(decisive)) {
                return Some(decisive);
            }
            return (!parts.contains(&None)).then_some(!decisive);
        }
    }
    if let Some(negated) = condition.strip_prefix('!') {
        return evaluate(negated, depth + 1).map(|holds| !holds);
    }
    if let Some(inner) = condition.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        return evaluate(inner, depth + 1);
    }
    if let Some((left, right)) = condition.split_once("==") {
        return are_equal(left.trim(), right.trim());
    }
    if let Some((left, right)) = condition.split_once("!=") {
        return are_equal(left.trim(), right.trim()).map(|are_equal| !are_equal);
    }
    match condition {
        "true" | "success()" | "always()" => Some(true),
        "false" | "''" | "failure()" | "cancelled()" => Some(false),
        _ if condition.starts_with('\'') => Some(true),
        _ if is_absent_on_push(condition) => Some(false),
        _ if regex!(r"^\w+\(\s*github\.(event\.)?ref\b").is_match(condition) => Some(!is_other_ref(condition)),
        _ => None,
    }
}

fn split_outside_brackets<'a>(condition: &'a str, operator: &str) -> Option<(&'a str, &'a str)> {
    let mut depth = 0_i32;
    for (position, character) in condition.char_indices() {
        depth += i32::from(character == '(') - i32::from(character == ')');
        let (left, rest) = condition.split_at(position);
        if let (0, Some(right)) = (depth, rest.strip_prefix(operator)) {
            return Some((left, right));
        }
    }
    None
}

fn are_equal(left: &str, right: &str) -> Option<bool> {
    let is_literal = |side: &str| regex!(r"^('[^']*'|true|false)$").is_match(side);
    match left {
        "github.event_name" => Some(right == "'push'"),
        "github.ref_type" => Some(right == "'branch'"),
        "github.ref" | "github.ref_name" | "github.event.ref" => Some(!is_other_ref(right)),
        "github.repository" | "github.repository_owner" => Some(true),
        _ if is_absent_on_push(left) => Some(matches!(right, "''" | "null" | "false")),
        _ if is_literal(left) && is_literal(right) => Some(left.trim_matches('\'') == right.trim_matches('\'')),
        _ => None,
    }
}

fn is_absent_on_push(name: &str) -> bool {
    regex!(r"^github\.(head_ref|base_ref|event\.(pull_request|number|action|release))[\w.]*$").is_match(name)
}

fn is_other_ref(text: &str) -> bool {
    regex!(r"tags|refs/pull|release").is_match(text)
}

/// Writes the known values of a context, such as `matrix` or `inputs`, in the place of their names.
pub(super) fn with_values(yaml: &Value, context: &str, values: &Map<String, Value>) -> Value {
    let value = |found: &Captures| {
        if group(found, "context") != context {
            return None;
        }
        let value = values.get(group(found, "name"))?;
        Some(value.get(group(found, "field")).unwrap_or(value))
    };
    // ${{ matrix.os }}, ${{ matrix.config.os }}, ${{ matrix.tox || 'py' }}
    let whole = regex!(
        r"\$\{\{\s*(?:github\.event\.)?(?<context>\w+)\.(?<name>[\w-]+)(?:\.(?<field>[\w-]+))?\s*(?<fallback>\|\|.*?)?\}\}"
    );
    let as_text = |found: &Captures| match value(found).map(text) {
        Some(value) if !value.is_empty() || found.name("fallback").is_none() => value,
        _ => found[0].to_owned(),
    };
    let name = regex!(r"\b(?:github\.event\.)?(?<context>\w+)\.(?<name>[\w-]+)(?:\.(?<field>[\w-]+))?");
    let as_literal = |found: &Captures| match value(found) {
        Some(Value::Bool(value)) => value.to_string(),
        Some(value) => format!("'{}'", text(value).replace('\'', "''")),
        None => found[0].to_owned(),
    };
    let in_expression = |found: &Captures| name.replace_all(&found[0], as_literal).into_owned();
    let mut yaml = map_text(yaml, &|text| {
        regex!(r"\$\{\{.*?\}\}").replace_all(&whole.replace_all(text, as_text), in_expression).into_owned()
    });
    // A condition is an expression even without the braces.
    for step in yaml.get_mut("steps").and_then(Value::as_array_mut).into_iter().flatten() {
        if let Some(Value::String(condition)) = step.get_mut("if") {
            *condition = name.replace_all(condition, as_literal).into_owned();
        }
    }
    yaml
}
