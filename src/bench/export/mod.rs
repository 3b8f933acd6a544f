//! Reports for people and for programs. Each is laid out once, as a [`Page`], which every text format then renders.

mod bench_page;
mod chart;
mod compare_page;
mod html;
mod page;
mod sheet;
mod soak_page;
mod stress_page;
mod text;

use std::path::PathBuf;

use serde::Serialize;

use self::page::Page;
pub use self::text::table;
use super::report::{Body, Report};
use super::{Comparison, references};
use crate::Result;
use crate::bench::ending::Ending;
use crate::files::{Destination, destinations};
use crate::scene::Named;

/// A report or a comparison.
pub trait Presentable: Serialize {
    /// The layout for the terminal, Markdown and HTML.
    fn page(&self) -> Page;
    /// The rows for CSV.
    fn sheet(&self) -> sheet::Sheet;
}

impl Presentable for Report {
    fn page(&self) -> Page {
        match &self.body {
            Body::Bench(found) => bench_page::page(self, found, &references::shipped()),
            Body::Stress(found) => stress_page::page(self, found),
            Body::Soak(_) | Body::Soaks { .. } => soak_page::page(self),
        }
    }

    fn sheet(&self) -> sheet::Sheet {
        sheet::of_report(self)
    }
}

impl Presentable for Comparison {
    fn page(&self) -> Page {
        compare_page::page(self)
    }

    fn sheet(&self) -> sheet::Sheet {
        sheet::of_comparison(self)
    }
}

/// The tables and the verdict, as plain text.
pub fn terminal_text(report: &impl Presentable) -> String {
    text::terminal(&report.page())
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    Json,
    Csv,
    Markdown,
    Html,
}

impl Named for Format {
    const NAMES: &'static [(&'static str, Self)] =
        &[("json", Self::Json), ("csv", Self::Csv), ("md", Self::Markdown), ("html", Self::Html)];
}

/// Report paths that have been checked for writing, each with the format that its extension names.
#[derive(Clone, Debug, Default)]
pub struct ReportFiles(Vec<(Destination, Format)>);

impl ReportFiles {
    /// Checks that the paths can be written.
    pub fn check(paths: &[PathBuf]) -> Result<Self> {
        destinations(paths).map(Self)
    }

    /// The paths.
    pub(crate) fn destinations(&self) -> impl Iterator<Item = &Destination> {
        self.0.iter().map(|(destination, _)| destination)
    }

    /// Writes every file that can be written, and returns the first failure.
    pub fn write(&self, report: &impl Presentable) -> Result<()> {
        let write = |(destination, format): &(Destination, Format)| {
            let mut draft = destination.draft()?;
            draft.write(|out| match format {
                Format::Json => writeln!(out, "{}", serde_json::to_string_pretty(report)?),
                Format::Csv => report.sheet().write(out),
                Format::Markdown => out.write_all(text::markdown(&report.page()).as_bytes()),
                Format::Html => html::write(&report.page(), &serde_json::to_string(report)?, out),
            })?;
            draft.commit()
        };
        crate::Error::first_of(self.0.iter().map(write))
    }

    /// Saves the report so far. A failure only logs a warning, because the final write will report it.
    pub(super) fn write_interim(&self, report: &Report) {
        if let Err(error) = self.write(report) {
            log::warn!("{error}");
        }
    }

    /// Writes the files, and turns a failure into a logged error and an ending, so that the caller can still print
    /// its result.
    pub(crate) fn write_or_log(&self, report: &impl Presentable) -> Ending {
        self.write(report).map_or_else(Ending::logging, |()| Ending::Done)
    }
}
