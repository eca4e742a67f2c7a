//! Jupyter notebooks: Markdown inside JSON, one source line to a line of the file.

use super::definition::Definition;
use super::description::Language;
use super::markdown;
use super::offsets::lines_with_offsets;
use crate::analysis::text::regex;

pub(super) static LANGUAGE: Language = Language {
    file_line,
    is_page: true,
    ..Language::new(&["ipynb"], |text| markdown::mentions(&unwrapped(text)), definitions)
};

/// MyST-NB reports a line as the cell's number times this factor, plus the line within the cell.
const CELL: u32 = 10_000;

fn definitions(text: &str) -> Vec<Definition> {
    let text = unwrapped(text);
    // Headings lose their indentation here, or they would be read as code.
    let lines = lines_with_offsets(&text).filter(|(_, line)| line.trim_start().starts_with(['#', '(']));
    let found =
        lines.flat_map(|(at, line)| markdown::definitions(line.trim()).into_iter().map(move |found| (at, found)));
    found.map(|(at, found)| Definition::new(found.kind, found.noun, found.name, at)).collect()
}

/// The lines of Markdown cells, with all else blanked, so that offsets stay those of the file.
pub(super) fn unwrapped(text: &str) -> String {
    let mut in_code = false;
    let mut plain = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        if line.contains("\"cell_type\"") {
            in_code = line.contains("\"code\"");
        }
        let source = regex!(r#"^\s*"((?:[^"\\]|\\.)*?)(?:\\n)?",?\s*$"#).captures(line).and_then(|found| found.get(1));
        let kept = match source {
            Some(source) if !in_code => source.range(),
            _ => 0..0,
        };
        plain.extend(std::iter::repeat_n(' ', kept.start));
        plain.push_str(line.get(kept.clone()).unwrap_or_default());
        plain.extend(line.bytes().skip(kept.end).map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
    }
    plain
}

fn file_line(text: &str, printed: u32) -> u32 {
    let Some(cell) = (printed / CELL).checked_sub(1) else { return printed };
    let mut sources = text.lines().zip(1..).filter(|(line, _)| line.trim_start().starts_with("\"source\":"));
    // MyST-NB's line within the cell is one too high. Cell lines start one line below `"source": [`.
    sources
        .nth(cell as usize)
        .map_or(printed, |(_, number): (_, u32)| number.saturating_add((printed % CELL).saturating_sub(1)))
}
