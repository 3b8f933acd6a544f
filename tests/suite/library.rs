//! The library on a device, an encoder and shaders that are the caller's.

use ballstorm::glam::{DVec2, UVec2};
use ballstorm::gpu::{Access, Gpu, Program, Source};
use ballstorm::render::{Camera, Canvas, Renderer};
use ballstorm::runner::SceneRequest;
use ballstorm::sim::{Field, Simulation};

use crate::support::*;

#[test]
fn ticks_and_pictures_in_the_callers_encoder_equal_those_that_it_submits() {
    let gpu = Gpu::from_device(PORTABLE.device.clone(), PORTABLE.queue.clone());
    for collisions in [false, true] {
        let mut scene = SceneRequest::named("platformer").load().unwrap();
        scene.world.collisions = collisions;
        let [mut own, mut callers] = [(); 2].map(|()| Simulation::new(&gpu, &scene).unwrap());
        [&mut own, &mut callers].into_iter().for_each(|sim| sim.hold(3, DVec2::splat(100.0)).unwrap());
        let (camera, mut canvas) =
            (Camera::fit(&scene.world, UVec2::new(240, 180)), Canvas::new(&gpu, UVec2::new(240, 180)).unwrap());
        let mut renderer = Renderer::new(&callers, Canvas::FORMAT).unwrap();
        for _ in 0..30 {
            gpu.submit(|encoder| {
                callers.record_tick(encoder).unwrap();
                renderer.record(encoder, &callers, &camera, canvas.view()).unwrap();
            });
        }
        assert_eq!(checksum_after(&mut own, 30), checksum_after(&mut callers, 0));
        assert!(canvas.read().unwrap() == draw(&own, 0.25));
    }
}

#[test]
fn pressure_colours_in_the_callers_encoder_are_those_of_the_tick_before_them() {
    use ballstorm::render::{Coloring, Style};
    let scene = colliding_scene("size = [100, 200]", "[[swarm]]; count = 100; radius = 5; retention = 0.2");
    let (mut sim, size) = (start(&scene), UVec2::new(100, 200));
    sim.advance(25).unwrap();
    let (camera, mut canvas) = (Camera::fit(&scene.world, size), Canvas::new(&GPU, size).unwrap());
    let mut renderer = Renderer::new(&sim, Canvas::FORMAT).unwrap();
    renderer.style = Style { coloring: Coloring::Pressure(2e4), ..Style::default() };
    GPU.submit(|encoder| {
        sim.record_tick(encoder).unwrap();
        renderer.record(encoder, &sim, &camera, canvas.view()).unwrap();
    });
    assert!(canvas.read().unwrap() == draw_with(&sim, &camera, renderer.style));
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
    const SHIFT: &str = "
        @group(0) @binding(0) var<storage, read_write> motions: array<vec4i>;
        @group(0) @binding(1) var<uniform> units: i32;
        @compute @workgroup_size(WORKGROUP)
        fn shift(@builtin(global_invocation_id) at: vec3u) { motions[at.x].x += units; }";
    let sim = start(&free_scene("", "[[ball]]\nposition = [50, 60]"));
    let program = Program::compute(&GPU, Source::new("shift", SHIFT), &[Access::Write, Access::Uniform]);
    let units = GPU.uniform(&(7 * sim.units_per_px().x as i32)).unwrap();
    for (ids, motions) in sim.buffers(Field::Motion) {
        GPU.compute(|pass| program.kernel("shift").run(pass, &program.bind(&[motions, &units]), ids.len() as u32));
    }
    assert_eq!(balls(&sim)[0].position, DVec2::new(57.0, 60.0));
}
