//! `ballstorm compare`

use std::path::PathBuf;

use clap::Args;

use super::options::parse_percent;
use super::print;
use crate::bench::Ending;
use crate::bench::report::Report;
use crate::bench::{Comparison, ReportFiles, terminal_text};
use crate::{Error, Result};

#[derive(Debug, Args)]
pub struct Arguments {
    /// The .json or .html files that `bench` or `stress` wrote
    #[arg(value_name = "REPORT", required = true)]
    reports: Vec<PathBuf>,
    /// A label, a file's name or part of a device's name [default: the first device]
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
    /// Ending with 1 if any result is slower than the baseline's by more than this and the noise
    #[arg(long, value_name = "N%", value_parser = parse_percent)]
    fail_slower: Option<f64>,
    /// Write the comparison as .json, .csv, .md or .html; may be repeated
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
}

pub fn execute(arguments: Arguments) -> Result<Ending> {
    let files = ReportFiles::check(&arguments.out)?;
    let read = |path: &PathBuf| {
        if files.destinations().any(|file| file.would_replace(path)) {
            return Err(Error::at(path.display(), "--out would replace this report; name another file"));
        }
        Ok((path.file_name().unwrap_or_default().to_string_lossy().into(), Report::read(path)?))
    };
    let reports = arguments.reports.iter().map(read).collect::<Result<Vec<_>>>()?;
    let comparison = Comparison::of(&reports, arguments.baseline.as_deref())?;
    print(terminal_text(&comparison))?;
    let regressions = arguments.fail_slower.map(|share| comparison.regressions(share)).unwrap_or_default();
    regressions.iter().for_each(|regression| log::error!("{}", regression.escape_debug()));
    Ok(files.write_or_log(&comparison).max(if regressions.is_empty() { Ending::Done } else { Ending::CheckFailed }))
}
