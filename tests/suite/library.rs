//! The library on a device, an encoder and shaders that are the caller's.

use ballstorm::glam::{DVec2, UVec2};
use ballstorm::gpu::Gpu;
use ballstorm::render::{Camera, Canvas, Renderer};
use ballstorm::runner::SceneRequest;
use ballstorm::scene::Ball;
use ballstorm::sim::{Edit, Field, Simulation};
use ballstorm::{Error, wgpu};

use crate::support::*;

#[test]
fn ticks_and_pictures_in_the_callers_encoder_equal_those_that_it_submits() {
    let gpu = Gpu::from_device(PORTABLE.device.clone(), PORTABLE.queue.clone());
    for collisions in [false, true] {
        let mut scene = SceneRequest::named("platformer").load().unwrap();
        scene.world.collisions = collisions;
        let [mut own, mut callers] = [(); 2].map(|()| Simulation::new(&gpu, &scene).unwrap());
        [&mut own, &mut callers].into_iter().for_each(|sim| sim.hold(3, DVec2::splat(100.0)).unwrap());
        let (camera, canvas) =
            (Camera::fit(&scene.world, UVec2::new(240, 180)), Canvas::new(&gpu, UVec2::new(240, 180)).unwrap());
        let mut renderer = Renderer::new(&callers, Canvas::FORMAT).unwrap();
        for _ in 0..30 {
            gpu.submit(|encoder| {
                callers.record_tick(encoder).unwrap();
                renderer.record(encoder, &callers, &camera, canvas.view()).unwrap();
            });
        }
        assert_eq!(checksum_after(&mut own, 30), checksum_after(&mut callers, 0));
        assert!(canvas.read().wait().unwrap() == draw(&own, 0.25));
    }
}

#[test]
fn pressure_colours_in_the_callers_encoder_are_those_of_the_tick_before_them() {
    use ballstorm::render::{Coloring, Style};
    let scene = colliding_scene("size = [100, 200]", "[[swarm]]; count = 100; radius = 5; retention = 0.2");
    let (mut sim, size) = (start(&scene), UVec2::new(100, 200));
    sim.advance(25).unwrap();
    let (camera, canvas) = (Camera::fit(&scene.world, size), Canvas::new(&GPU, size).unwrap());
    let mut renderer = Renderer::new(&sim, Canvas::FORMAT).unwrap();
    renderer.style = Style { coloring: Coloring::Pressure(2e4), ..Style::default() };
    GPU.submit(|encoder| {
        sim.record_tick(encoder).unwrap();
        renderer.record(encoder, &sim, &camera, canvas.view()).unwrap();
    });
    assert!(canvas.read().wait().unwrap() == draw_with(&sim, &camera, renderer.style));
}

#[test]
fn a_tick_that_was_never_submitted_is_an_error_until_it_is() {
    let mut sim = start(&scene("swarm = [{ count = 5 }]"));
    let mut encoder = GPU.device.create_command_encoder(&Default::default());
    sim.record_tick(&mut encoder).unwrap();
    assert_mentions(sim.advance(1).unwrap_err(), &["submit the encoder"]);
    GPU.queue.submit([encoder.finish()]);
    assert_eq!(checksum_after(&mut sim, 1), checksum_after(&mut start(&scene("swarm = [{ count = 5 }]")), 2));
}

#[test]
fn the_callers_shader_can_move_free_balls() {
    let sim = start(&free_scene("", "[[ball]]\nposition = [50, 60]"));
    let wgsl = format!(
        "@group(0) @binding(0) var<storage, read_write> motions: array<vec4i>;
        @compute @workgroup_size(1) fn shift(@builtin(global_invocation_id) at: vec3u) {{ motions[at.x].x += {}; }}",
        7 * sim.units_per_px().x as i32
    );
    let (device, source) = (&GPU.device, wgpu::ShaderSource::Wgsl(wgsl.into()));
    let shift = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    for (ids, motions) in sim.buffers(Field::Motion) {
        let layout = &shift.get_bind_group_layout(0);
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: motions.as_entire_binding() }];
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
        GPU.submit(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&shift);
            pass.set_bind_group(0, &bindings, &[]);
            pass.dispatch_workgroups(ids.len() as u32, 1, 1);
        });
    }
    assert_eq!(balls(&sim)[0].position, DVec2::new(57.0, 60.0));
}

#[test]
fn an_answer_is_the_same_whether_it_is_polled_waited_for_or_awaited() {
    let mut sim = start(&scene("swarm = [{ count = 50 }]"));
    sim.apply(Edit::Remove(10..20)).unwrap();
    let expected = after(&mut sim, 3);
    let [mut polled, waited, awaited] = [(); 3].map(|()| sim.start_reading(0..50));
    sim.advance(3).unwrap();
    assert_eq!(pollster::block_on(awaited).unwrap(), expected);
    assert_eq!(waited.wait().unwrap(), expected);
    assert_eq!(std::iter::repeat_with(|| polled.try_take().unwrap()).flatten().next(), Some(expected));
    assert_eq!(polled.try_take().unwrap(), None, "an answer is given once");
    assert_eq!(sim.start_reading(7..7).wait().unwrap(), []);
    std::assert_matches!(sim.start_reading(0..51).wait(), Err(Error::NoSuchBall { id: 50, next_id: 50 }));
}

#[test]
fn a_program_that_only_polls_gets_the_same_run_as_one_that_blocks() {
    let scene = colliding_scene("size = [200, 200]", "[[swarm]]; count = 80; radius = 3");
    // A ball of another size class restarts the solver, which takes a second readback after that of the pour.
    let pour = || Edit::Pour(vec![Ball::new(&scene.world, 0, DVec2::new(100.0, 20.0), 15.0)]);
    let (mut blocking, mut polling) = (start(&scene), pollster::block_on(Simulation::start(&GPU, &scene)).unwrap());
    for tick in 0..60 {
        if tick == 40 {
            blocking.apply(pour()).unwrap();
            while !polling.is_ready().unwrap() {}
            polling.apply(pour()).unwrap();
        }
        blocking.advance(1).unwrap();
        while !polling.is_ready().unwrap() {}
        polling.advance(1).unwrap();
    }
    assert_eq!(polling.count(), 81);
    assert_eq!(pollster::block_on(polling.start_measuring()).unwrap(), blocking.measure().unwrap());
}
