//! A page as plain text and as Markdown.

use comfy_table::CellAlignment;

use super::page::{Block, Page, Table};

/// Replaces control characters with spaces, because they could move the cursor or start a new row.
fn on_one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Columns of plain text. A heading that starts with `>` aligns its column right.
pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    plain_table(&Table::new(headings, rows))
}

fn plain_table(Table { columns, rows }: &Table) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(comfy_table::presets::NOTHING);
    if columns.iter().any(|column| !column.name.is_empty()) {
        table.set_header(columns.iter().map(|column| on_one_line(&column.name)));
    }
    table.add_rows(rows.iter().map(|row| row.iter().map(|cell| on_one_line(cell))));
    for (shown, column) in table.column_iter_mut().zip(columns) {
        shown.set_padding((0, 1));
        shown.set_cell_alignment(if column.is_numeric { CellAlignment::Right } else { CellAlignment::Left });
    }
    table.trim_fmt()
}

/// Renders each block for which `show` returns text, leaving out headings with nothing under them.
fn paragraphs(page: &Page, show: impl Fn(&Block) -> Option<String>) -> Vec<String> {
    page.shown_blocks(|block| show(block).is_some()).into_iter().filter_map(show).collect()
}

/// Renders a page for the terminal. The headlines come last, next to the prompt, where the reader looks first.
pub fn terminal(page: &Page) -> String {
    let body = paragraphs(page, |block| match block {
        Block::Heading(text) => Some(on_one_line(text)),
        Block::Table(table) => Some(plain_table(table)),
        _ => None,
    });
    let warnings = page.blocks.iter().filter_map(|block| match block {
        Block::Warning(text) => Some(on_one_line(&format!("Warning: {text}"))),
        _ => None,
    });
    let answers = page.blocks.iter().filter_map(|block| match block {
        Block::Headline(answer, about) => Some(on_one_line(&format!("{answer}  ({about})"))),
        _ => None,
    });
    let ending = [warnings.collect::<Vec<_>>(), answers.collect()].map(|lines| lines.join("\n"));
    body.into_iter().chain(ending).filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n")
}

fn escaped(text: &str) -> String {
    let line = on_one_line(text);
    let line = line.trim();
    let escape = |(at, letter): (usize, char)| {
        let rest = &line[at + letter.len_utf8()..];
        let starts_block = line[..at].bytes().all(|byte| byte.is_ascii_digit())
            && "-+=.)".contains(letter)
            && (at == 0 || rest.starts_with(' '))
            && !rest.is_empty();
        let starts_link = (letter == ':' && rest.starts_with("//")) || (letter == '.' && line[..at].ends_with("www"));
        match letter {
            '<' => "&lt;".into(),
            '>' => "&gt;".into(),
            '&' => "&amp;".into(),
            _ if "\\`*_[]|#~$@!".contains(letter) || starts_block || starts_link => format!("\\{letter}"),
            _ => letter.to_string(),
        }
    };
    line.char_indices().map(escape).collect()
}

fn markdown_table(Table { columns, rows }: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let header = line(columns.iter().map(|column| escaped(&column.name)).collect());
    let rule = line(columns.iter().map(|column| if column.is_numeric { "--:" } else { "---" }.into()).collect());
    let rows = rows.iter().map(|row| line(row.iter().map(|cell| escaped(cell)).collect()));
    [header, rule].into_iter().chain(rows).collect::<Vec<_>>().join("\n")
}

pub fn markdown(page: &Page) -> String {
    let body = paragraphs(page, |block| match block {
        Block::Headline(answer, about) => Some(format!("**{}** ({})", escaped(answer), escaped(about))),
        Block::Heading(text) => Some(format!("## {}", escaped(text))),
        Block::Warning(text) => Some(format!("> Warning: {}", escaped(text))),
        Block::Explanation(text) => Some(escaped(text)),
        Block::Table(table) | Block::Reference(table) => Some(markdown_table(table)),
        Block::Lines(_) | Block::Bars(_) | Block::Pictures(_) => None,
    });
    format!("# {}\n\n{}\n", escaped(&page.title), body.join("\n\n"))
}
