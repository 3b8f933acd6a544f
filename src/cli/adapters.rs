//! `ballstorm adapters`

use clap::Args;
use indicatif::HumanCount;
use serde_json::{Value, json};
use wgpu::AdapterInfo;

use super::options::ApiOptions;
use super::print;
use crate::Result;
use crate::bench::Ending;
use crate::bench::table;
use crate::gpu::{self, Gpu, driver_name, kind_name};
use crate::sim::most_balls;

#[derive(Debug, Args)]
pub struct Arguments {
    /// Print a JSON array
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    api: ApiOptions,
}

pub fn execute(arguments: Arguments) -> Result<Ending> {
    let instance = gpu::headless_instance();
    let found = gpu::list_adapters(&instance, arguments.api.backend)?.into_iter().map(|(index, adapter)| {
        let gpu = Gpu::on_adapter(&adapter, arguments.api.portable()).inspect_err(|error| log::warn!("{error}"));
        (
            index,
            adapter.get_info(),
            [false, true].map(|contacts| gpu.as_ref().ok().map(|gpu| most_balls(gpu, contacts))),
        )
    });
    if arguments.json {
        return print(Value::from_iter(found.map(|(index, info, [free, colliding])| {
            let mut object = describe(&info);
            object["index"] = index.into();
            object["max_balls"] = free.into();
            object["max_colliding_balls"] = colliding.into();
            object
        })));
    }
    let rows = found.map(|(index, info, most)| {
        let [free, colliding] = most.map(|most| most.map_or("?".into(), |most| HumanCount(most).to_string()));
        vec![
            index.to_string(),
            info.name.clone(),
            info.backend.to_string(),
            kind_name(&info).into(),
            driver_name(&info),
            free,
            colliding,
        ]
    });
    print(table(&["#", "name", "backend", "kind", "driver", ">balls that fit", ">colliding"], rows))
}

pub fn describe(info: &AdapterInfo) -> Value {
    json!({ "name": info.name, "backend": info.backend.to_str(), "kind": kind_name(info), "driver": driver_name(info) })
}
