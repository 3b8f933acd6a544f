//! The command line: its arguments, one module for each command, and the exit codes.

mod adapters;
mod bench;
mod compare;
mod options;
mod progress;
mod run;
mod scenes;
mod stress;
mod watch;
mod window;

use std::io::Write;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::{CommandFactory, Parser, Subcommand};

use crate::bench::Ending;
use crate::sim::Measurement;
use crate::{Error, Result};

/// As many bouncing balls as your GPU holds, and you can grab any one.
///
/// With no command, opens a window: drag a ball to throw it, right-drag to pan, and turn the wheel to zoom.
#[derive(Debug, Parser)]
#[command(name = "ballstorm", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: window::Arguments,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Run a scene without a window
    Run(Box<run::Arguments>),
    /// Time a GPU on the standard suite, and score it
    Bench(Box<bench::Arguments>),
    /// Find the most balls that hold a frame rate, or hold a full load and check it
    Stress(Box<stress::Arguments>),
    /// Rank the devices of several reports
    Compare(compare::Arguments),
    /// List the GPUs, and how many balls fit on each
    Adapters(adapters::Arguments),
    /// List the built-in scenes, or print one as TOML to start from
    Scenes(scenes::Arguments),
    /// Print completions for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    start_logging();
    let cli = Cli::parse();
    let outcome = match cli.command {
        None => window::execute(cli.window),
        Some(Command::Run(arguments)) => run::execute(*arguments),
        Some(Command::Bench(arguments)) => bench::execute(*arguments),
        Some(Command::Stress(arguments)) => stress::execute(*arguments),
        Some(Command::Compare(arguments)) => compare::execute(arguments),
        Some(Command::Adapters(arguments)) => adapters::execute(arguments),
        Some(Command::Scenes(arguments)) => scenes::execute(arguments),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "ballstorm", &mut script);
            print(String::from_utf8_lossy(&script).trim_end())
        }
    };
    ExitCode::from(match outcome.unwrap_or_else(Ending::logging) {
        Ending::Done => 0,
        Ending::CheckFailed => 1,
        Ending::BadInput => 2,
        Ending::Unavailable => 3,
        Ending::DeviceFailed => 4,
        Ending::Interrupted => 130,
    })
}

/// Sets up logging. Only this crate's messages show, unless `RUST_LOG` enables those of the libraries.
fn start_logging() {
    env_logger::Builder::from_env(env_logger::Env::new().default_filter_or("ballstorm=warn"))
        .format(|out, record| {
            let level =
                if record.level() == log::Level::Warn { "note".into() } else { record.level().as_str().to_lowercase() };
            writeln!(out, "{level}: {}", record.args())
        })
        .init();
}

/// Makes Ctrl+C, SIGTERM and SIGHUP request a stop at the next tick, instead of ending the process.
fn catch_interrupts() {
    // Under `nohup` a run must outlive its terminal, and the handler would undo that.
    let outlives_terminal = ignore_hangups();
    if let Err(error) = ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed)) {
        log::warn!("Ctrl+C will end the program without writing its files: {error}");
    }
    if outlives_terminal {
        ignore_hangups();
    }
}

/// Ignores SIGHUP, and returns whether it was ignored already.
#[allow(unsafe_code)]
fn ignore_hangups() -> bool {
    cfg_select! {
        // SAFETY: ignoring a signal installs no code, and the old handler is only compared.
        unix => { unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN } }
        _ => { false }
    }
}

fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// The exit code of a command that ran a simulation, or an error if the final state is invalid.
fn verdict(end: &Measurement) -> Result<Ending> {
    end.check().map(|()| if interrupted() { Ending::Interrupted } else { Ending::Done })
}

/// Prints to standard output. A closed pipe, as with `head`, is not an error, and nor is a terminal that hung up.
fn print(text: impl std::fmt::Display) -> Result<Ending> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe && !interrupted() => {
            Err(Error::at("standard output", error))
        }
        _ => Ok(Ending::Done),
    }
}
