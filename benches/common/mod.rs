//! What the benchmarks share.

use ballstorm::Result;
use ballstorm::gpu::Gpu;
use ballstorm::scene::parse_count;

/// Opens the default adapter, and returns it with the count given on the command line.
pub fn start(default_count: u64) -> Result<(Gpu, u64)> {
    let count = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let count = count.map_or(Ok(default_count), |text| parse_count(&text))?;
    let gpu = Gpu::open(&Default::default())?;
    let info = gpu.info();
    println!("{count} balls on {} ({}, {})", info.name, info.backend, info.driver_info);
    Ok((gpu, count))
}
