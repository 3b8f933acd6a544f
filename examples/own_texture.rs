//! Ticks and draws on your own wgpu device, into your own encoder and texture.

use ballstorm::glam::UVec2;
use ballstorm::gpu::Gpu;
use ballstorm::render::{Camera, Renderer};
use ballstorm::runner::SceneRequest;
use ballstorm::sim::Simulation;
use ballstorm::wgpu;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Gpu::wanted(&adapter, false)))?;
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("yours"),
        size: wgpu::Extent3d { width: 640, height: 480, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    let target = texture.create_view(&Default::default());

    let gpu = Gpu::from_device(device.clone(), queue.clone());
    let mut sim = Simulation::new(&gpu, &SceneRequest::named("shapes").load()?)?;
    let mut renderer = Renderer::new(&sim, texture.format())?;
    let camera = Camera::fit(sim.world(), UVec2::new(texture.width(), texture.height()));
    for _ in 0..60 {
        let mut encoder = device.create_command_encoder(&Default::default());
        sim.record_tick(&mut encoder)?;
        renderer.record(&mut encoder, &sim, &camera, &target)?;
        // Your own passes go here. `sim.buffers` lends them the balls.
        queue.submit([encoder.finish()]);
    }
    sim.measure()?.check()?;
    println!("drew {} ticks of {} balls", sim.tick(), sim.count());
    Ok(())
}
