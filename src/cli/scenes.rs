//! `ballstorm scenes`

use clap::Args;

use super::print;
use crate::Result;
use crate::bench::Ending;
use crate::bench::table;
use crate::scene::{BUILT_IN, BuiltIn};

#[derive(Debug, Args)]
pub struct Arguments {
    /// The scene to print
    #[arg(value_name = "NAME", value_parser = BuiltIn::find)]
    scene: Option<BuiltIn>,
}

pub fn execute(arguments: Arguments) -> Result<Ending> {
    match arguments.scene {
        Some(scene) => print(scene.toml.trim_end()),
        None => print(table(
            &["name", "shows"],
            BUILT_IN.iter().map(|scene| vec![scene.name.into(), scene.summary().into()]),
        )),
    }
}
