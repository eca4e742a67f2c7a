//! The text by which warnings that are not about a reference are compared.

/// A message without what varies from build to build: folders, numbers, quotes, and a final `[category]`.
pub(super) fn gist(message: &str) -> String {
    let tagged = message.strip_suffix(']').and_then(|rest| rest.rsplit_once('['));
    let text = tagged.filter(|(_, tag)| !tag.contains(' ')).and_then(|(text, _)| text.strip_suffix(' '));
    let mut gist = Vec::with_capacity(message.len());
    for token in text.unwrap_or(message).as_bytes().split(|byte| matches!(byte, b' ' | b':' | b'\t')) {
        let mut word = token.rsplit(|byte| matches!(byte, b'/' | b'\\')).next().unwrap_or(token);
        while let [sign, rest @ ..] = word
            && sign.is_ascii_punctuation()
        {
            word = rest;
        }
        while let [rest @ .., sign] = word
            && sign.is_ascii_punctuation()
        {
            word = rest;
        }
        if !word.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.')) {
            gist.extend_from_slice(word);
            gist.push(b' ');
        }
    }
    // The text was cut only at ASCII characters, so it is still valid UTF-8.
    String::from_utf8(gist).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_keeps_its_gist_in_another_checkout_and_version() {
        let old = gist("duplicate label a, other instance in /one/docs/b.rst:12");
        assert_eq!(old, gist("duplicate label 'a', other instance in /two/docs/b.rst:14 [label.duplicate]"));
        assert_ne!(old, gist("duplicate label a2, other instance in /one/docs/b.rst:12"));
    }
}
