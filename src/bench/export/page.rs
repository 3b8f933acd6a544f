//! A document that is independent of the output format. All its text is plain, and each format escapes it.

use crate::bench::report::{Adapter, Illustration, Report};

/// The placeholder for a figure that was not measured.
pub const ABSENT: &str = "-";

/// A titled document.
#[derive(Debug)]
pub struct Page {
    pub(super) title: String,
    pub(super) blocks: Vec<Block>,
}

#[derive(Debug)]
pub enum Block {
    /// The main result, and a description of it.
    Headline(String, String),
    Heading(String),
    Warning(String),
    /// An explanation for a new reader. The terminal leaves it out.
    Explanation(String),
    Table(Table),
    /// A table for reference, which the terminal also leaves out.
    Reference(Table),
    /// Line charts. Only HTML shows these, the bar charts and the pictures.
    Lines(Vec<Lines>),
    Bars(Bars),
    Pictures(Vec<Illustration>),
}

#[derive(Debug)]
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<String>>,
}

#[derive(Debug)]
pub struct Column {
    pub name: String,
    pub is_numeric: bool,
}

impl Table {
    /// Makes a table. A heading that starts with `>` marks a numeric column, which aligns right. Empty columns are left
    /// out.
    pub fn new(headings: &[impl AsRef<str>], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        let rows: Vec<Vec<String>> = rows.into_iter().collect();
        let is_used = |&at: &usize| rows.iter().any(|row| !["", ABSENT].contains(&row[at].as_str()));
        let used: Vec<usize> = (0..headings.len()).filter(is_used).collect();
        let column = |&at: &usize| {
            let heading = headings[at].as_ref();
            Column { name: heading.strip_prefix('>').unwrap_or(heading).into(), is_numeric: heading.starts_with('>') }
        };
        Self {
            columns: used.iter().map(column).collect(),
            rows: rows.iter().map(|row| used.iter().map(|&at| row[at].clone()).collect()).collect(),
        }
    }
}

#[derive(Debug)]
pub struct Lines {
    pub title: String,
    pub x_name: &'static str,
    /// Whether both axes are logarithmic.
    pub is_logarithmic: bool,
    pub series: Vec<(String, Vec<(f64, f64)>)>,
}

#[derive(Debug)]
pub struct Bars {
    pub legend: Vec<String>,
    pub rows: Vec<Bar>,
}

#[derive(Debug)]
pub struct Bar {
    pub name: String,
    /// Each part's index in the legend, and its fraction of the full width.
    pub parts: Vec<(usize, f64)>,
    /// The ends of its error bar, as fractions of the full width.
    pub range: Option<(f64, f64)>,
    pub figure: String,
}

impl Bars {
    /// One bar for each name, value and figure, on one scale.
    pub fn side_by_side(values: impl IntoIterator<Item = (String, f64, String)>) -> Self {
        Self::with_ranges(values.into_iter().map(|(name, value, figure)| (name, value, None, figure)))
    }

    /// As [`Self::side_by_side`], with an error bar over each value that has a lowest and a highest.
    pub fn with_ranges(values: impl IntoIterator<Item = (String, f64, Option<(f64, f64)>, String)>) -> Self {
        let values: Vec<_> = values.into_iter().collect();
        let most = values.iter().map(|(_, value, ..)| *value).fold(f64::MIN_POSITIVE, f64::max);
        let highest = values.iter().filter_map(|(_, _, range, _)| range.map(|(_, high)| high)).fold(most, f64::max);
        // One wild result must not squeeze the bars to nothing, so a very long error bar runs to the edge.
        let width = highest.min(3.0 * most);
        let bar = |(name, value, range, figure): (_, f64, Option<(f64, f64)>, _)| Bar {
            name,
            parts: vec![(0, value / width)],
            range: range.map(|(low, high)| (low / width, (high / width).min(1.0))),
            figure,
        };
        Self { legend: Vec::new(), rows: values.into_iter().map(bar).collect() }
    }
}

pub fn or_absent<T>(value: Option<T>, show: impl FnOnce(T) -> String) -> String {
    value.map_or(ABSENT.into(), show)
}

impl Block {
    fn is_empty(&self) -> bool {
        match self {
            Self::Table(table) | Self::Reference(table) => table.rows.is_empty(),
            Self::Lines(charts) => charts.is_empty(),
            Self::Pictures(pictures) => pictures.is_empty(),
            Self::Bars(bars) => bars.rows.is_empty(),
            _ => false,
        }
    }
}

impl Page {
    /// The non-empty blocks that `has` accepts, without any heading that has nothing left under it.
    pub(super) fn shown_blocks(&self, has: impl Fn(&Block) -> bool) -> Vec<&Block> {
        let kept: Vec<&Block> = self.blocks.iter().filter(|block| has(block) && !block.is_empty()).collect();
        let is_bare =
            |at: usize| matches!((kept[at], kept.get(at + 1)), (Block::Heading(_), None | Some(Block::Heading(_))));
        (0..kept.len()).filter(|&at| !is_bare(at)).map(|at| kept[at]).collect()
    }

    /// Lays out a report: the `headlines`, its warnings, the `body`, and a table of the machine.
    pub(super) fn of_report(
        what: &str,
        report: &Report,
        adapters: &[&Adapter],
        headlines: Vec<Block>,
        body: Vec<Block>,
    ) -> Self {
        let machine = &report.machine;
        let cpu = [machine.cpu.clone(), machine.threads.map(|threads| format!("{threads} threads"))];
        let facts = [
            ("ballstorm", Some(report.version.clone())),
            ("measured", Some(report.created.clone())),
            ("system", Some(format!("{} ({})", machine.os.as_deref().unwrap_or("unknown"), machine.arch))),
            ("browser", machine.browser.clone()),
            ("CPU", Some(cpu.into_iter().flatten().collect::<Vec<_>>().join(", "))),
        ];
        let facts = facts.into_iter().filter_map(|(name, fact)| Some(vec![name.into(), fact?]));
        let adapters = adapters.iter().map(|adapter| {
            let limits = if adapter.limits.portable { "portable limits" } else { "its own limits" };
            let address = adapter.pci_bus_id.as_ref().map(|id| format!(", PCI {id}")).unwrap_or_default();
            let about = format!("{}, {}, driver {}, {limits}{address}", adapter.id, adapter.kind, adapter.driver);
            vec!["adapter".into(), about]
        });
        let ending = [Block::Heading("Machine".into()), Block::Table(Table::new(&["", ""], facts.chain(adapters)))];
        let warnings = report.warnings.iter().cloned().map(Block::Warning);
        let label = report.label.as_ref().map(|label| format!(": {label}")).unwrap_or_default();
        Self {
            title: format!("ballstorm {what}{label}"),
            blocks: headlines.into_iter().chain(warnings).chain(body).chain(ending).collect(),
        }
    }
}
