//! Splits JavaScript or Python into tokens, and leaves the comments out.

use std::ops::Range;

use crate::analysis::text::regex;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ScriptLanguage {
    JavaScript,
    Python,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TokenKind {
    Word,
    Number,
    /// With its quotes and prefix.
    String,
    /// An operator, a bracket or a regular expression.
    Sign,
}

pub(super) struct Token<'a> {
    pub(super) kind: TokenKind,
    pub(super) text: &'a str,
    pub(super) span: Range<usize>,
    /// The indentation, if the token is the first on its line.
    pub(super) indent: Option<usize>,
    /// For an opening bracket, the index of the token that closes it. For any other token, its own index.
    pub(super) partner: usize,
}

pub(super) fn split(text: &str, dialect: ScriptLanguage) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token<'_>> = Vec::new();
    let mut open = Vec::new();
    let mut position = 0;
    let mut line_start = Some(0);
    while let Some(rest) = text.get(position..).filter(|rest| !rest.is_empty()) {
        let (kind, length) = next(rest, dialect, tokens.last());
        let span = position..position + length;
        let piece = rest.get(..length).unwrap_or(rest);
        position = span.end;
        let Some(kind) = kind else {
            if piece == "\n" || piece == "\u{feff}" {
                line_start = Some(position);
            }
            continue;
        };
        let index = tokens.len();
        match piece {
            "(" | "[" | "{" => open.push(index),
            ")" | "]" | "}" => {
                if let Some(opener) = open.pop().and_then(|opener| tokens.get_mut(opener)) {
                    opener.partner = index;
                }
            }
            _ => {}
        }
        let indent = line_start.take().map(|start| span.start - start);
        tokens.push(Token { kind, text: piece, span, indent, partner: index });
    }
    tokens
}

/// The kind and length of what `rest` starts with. Blanks and comments have no kind.
fn next(rest: &str, dialect: ScriptLanguage, previous: Option<&Token<'_>>) -> (Option<TokenKind>, usize) {
    let (blank, string) = match dialect {
        ScriptLanguage::Python => (
            regex!(r"\A(?:\n|\u{feff}|[^\S\n]+|#.*|\\\r?\n)"),
            regex!(
                r#"\A(?i:[rbuf]{0,2})(?s:"""(?:[^\\]|\\.)*?(?:"""|\z)|'''(?:[^\\]|\\.)*?(?:'''|\z)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?)"#
            ),
        ),
        ScriptLanguage::JavaScript => (
            regex!(r"\A(?:\n|\u{feff}|[^\S\n]+|//.*|/\*(?s:.*?)(?:\*/|\z))"),
            regex!(r#"\A(?s:"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|`(?:[^`\\]|\\.)*`?)"#),
        ),
    };
    let patterns = [
        (None, blank),
        (Some(TokenKind::String), string),
        (Some(TokenKind::Number), regex!(r"\A[0-9][0-9A-Za-z_.]*")),
        (Some(TokenKind::Word), regex!(r"\A[0-9A-Za-z_$]+")),
    ];
    if let Some(found) = patterns.iter().find_map(|(kind, pattern)| Some((*kind, pattern.find(rest)?.end()))) {
        return found;
    }
    // A slash starts a regular expression wherever it cannot divide.
    let follows_value = previous.is_some_and(|token| match token.kind {
        TokenKind::Sign => [")", "]", "}", "<"].contains(&token.text),
        _ => token.text != "return",
    });
    let sign = if dialect == ScriptLanguage::JavaScript && !follows_value {
        regex!(r"\A(?:/(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\]?)+/?|\.\.\.|=>|[=!]==?|(?s:.))")
    } else {
        regex!(r"\A(?:\.\.\.|=>|\*\*|\|\||\?\?|\?\.|&&|[=!]==?|[+|<>-]=|(?s:.))")
    };
    (Some(TokenKind::Sign), sign.find(rest).map_or(rest.len(), |found| found.end()))
}

/// The text of a string token. `variable` gives the text of a name that the string inserts.
pub(super) fn string_value(token: &str, variable: &dyn Fn(&str) -> Option<String>) -> Option<String> {
    let (prefix, quoted) = token.split_at(token.find(['"', '\'', '`'])?);
    let quotes = ["\"\"\"", "'''", "\"", "'", "`"];
    let body = quotes.iter().find_map(|quote| quoted.strip_prefix(quote)?.strip_suffix(quote))?;
    let special = if quoted.starts_with('`') {
        regex!(r"(?s)\\.|\$\{(?<name>[^}]*)\}")
    } else if prefix.contains(['f', 'F']) {
        regex!(r"(?s)\\.|\{\{|\}\}|\{(?<name>[^}]*)\}")
    } else {
        regex!(r"(?s)\\.")
    };
    let mut value = String::new();
    let mut copied = 0;
    for found in special.captures_iter(body) {
        let whole = found.get(0)?;
        value.push_str(body.get(copied..whole.start())?);
        copied = whole.end();
        match (found.name("name"), whole.as_str()) {
            (Some(name), _) => value.push_str(&variable(name.as_str().trim())?),
            (None, escape) if prefix.contains(['r', 'R']) && escape.starts_with('\\') => value.push_str(escape),
            (None, "\\n") => value.push('\n'),
            (None, "\\\n") => {}
            (None, "\\u" | "\\x") => return None,
            (None, escape) => value.push_str(escape.get(1..)?),
        }
    }
    value.push_str(body.get(copied..)?);
    Some(value)
}
