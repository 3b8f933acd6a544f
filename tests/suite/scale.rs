//! Counts at the edges of workgroups, buffers and memory.

use ballstorm::Error;
use ballstorm::glam::{DVec2, UVec2, Vec2};
use ballstorm::gpu::{self, Gpu};
use ballstorm::render::{Camera, Style};
use ballstorm::runner::SceneRequest;
use ballstorm::scene::Grow;
use ballstorm::sim::{BYTES_PER_FREE_BALL, Simulation, most_balls};

use crate::support::*;

/// The number of balls that fit in one buffer of [`small_device`].
const SMALL_CHUNK: u64 = 8192;

/// Opens a device whose storage bindings are so small that a few thousand balls need several buffers.
pub fn small_device() -> Gpu {
    let instance = gpu::instance(wgpu::InstanceDescriptor::new_without_display_handle());
    let (_, adapter) = gpu::list_adapters(&instance, None).unwrap().remove(0);
    let required_limits =
        wgpu::Limits { max_storage_buffer_binding_size: 16 * SMALL_CHUNK + 1024, ..wgpu::Limits::defaults() };
    let opened =
        pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }));
    let (device, queue) = opened.unwrap();
    Gpu::from_device(device, queue)
}

/// Drops `count` balls of mass 1, and checks by their momentum that all of them fall. The last one is large and red,
/// and it must be possible to read, pick, draw and hold it.
fn check_every_ball(gpu: &Gpu, count: u64) {
    let swarms = format!(
        "[[swarm]]\ncount = {}\nregion = [0, 0, 900, 900]\nradius = 0.01\nmass = 1\ncolor = 'gray'\n\
         [[swarm]]\ncount = 1\nregion = [1500, 500, 0, 0]\nradius = 60\nmass = 1\ncolor = 'red'",
        count - 1
    );
    let mut sim = Simulation::new(gpu, &free_scene("", &swarms)).unwrap();
    sim.advance(2).unwrap();
    let totals = sim.measure().unwrap();
    assert_eq!((totals.invalid, totals.momentum.y), (0, 60.0 * count as f64), "{count} balls");

    let (last, centre) = (count as u32 - 1, DVec2::new(1500.0, 501.0));
    assert_near(sim.read(last..last + 1).unwrap()[0].position.distance(centre), 0, 1e-4);
    assert_eq!(pick(&mut sim, centre, 0.0), Some(last));
    let picture = draw_with(&sim, &Camera::fit(sim.world(), UVec2::new(96, 54)), Style::default());
    assert_eq!(picture.pixel(74, 24), [255, 0, 0], "{count} balls");

    sim.hold(last, DVec2::new(1000.0, 700.0)).unwrap();
    sim.release(Vec2::X).unwrap();
    assert_eq!(pick(&mut sim, DVec2::new(1000.0, 700.0), 0.0), Some(last));
}

#[test]
fn no_balls_is_a_valid_simulation() {
    let mut sim = start(&scene(""));
    assert_eq!(after(&mut sim, 3), []);
    assert_eq!((sim.measure().unwrap().invalid, sim.tick()), (0, 3));
    assert_eq!(pick(&mut sim, DVec2::ZERO, 1e6), None);
    assert_eq!(draw(&sim, 0.1).pixel(50, 50), sim.world().background.0);
}

#[test]
fn every_ball_counts_on_both_sides_of_a_workgroup_and_of_a_buffer() {
    let gpu = small_device();
    for count in [1, 255, 256, 257, 4095, 4097, SMALL_CHUNK - 1, SMALL_CHUNK, SMALL_CHUNK + 1, 3 * SMALL_CHUNK + 5] {
        check_every_ball(&gpu, count);
    }
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn every_ball_counts_past_65535_workgroups_and_a_128_mib_binding() {
    check_every_ball(&PORTABLE, (1 << 24) + 1);
}

#[test]
fn how_balls_are_split_into_buffers_changes_neither_their_state_nor_their_picture() {
    for name in ["storm", "classic"] {
        let scene = SceneRequest { balls: Some(3 * SMALL_CHUNK + 77), ..SceneRequest::named(name) }.load().unwrap();
        let [whole, split] = [&*GPU, &small_device()].map(|gpu| {
            let mut sim = Simulation::new(gpu, &scene).unwrap();
            let state = (after(&mut sim, 30), sim.measure().unwrap().checksum);
            let mut camera = Camera::fit(sim.world(), UVec2::new(100, 80));
            camera.zoom_about(DVec2::new(50.0, 40.0), 6.0);
            (state, draw_with(&sim, &camera, Style::default()))
        });
        assert!(whole == split, "{name}");
    }
}

#[test]
fn copies_repeat_the_listed_balls_in_turn_all_over_the_world() {
    let scene =
        SceneRequest { balls: Some(20_003), grow: Grow::None, ..SceneRequest::named("classic") }.load().unwrap();
    let all = balls(&start(&scene));
    assert_eq!((all.len(), &all[..4]), (20_003, &scene.balls[..]));
    for (id, ball) in all.iter().enumerate() {
        assert_eq!(ballstorm::scene::Ball { position: all[id % 4].position, ..*ball }, all[id % 4]);
    }
    assert_near(
        all.iter().map(|ball| ball.position).sum::<DVec2>().distance(scene.world.size / 2.0 * 20_003.0) / 20_003.0,
        0,
        6.0,
    );
}

#[test]
fn a_count_that_does_not_fit_is_refused_with_the_largest_that_would() {
    const { assert!(BYTES_PER_FREE_BALL <= 48) };
    let Err(Error::DoesNotFit { wanted, largest, .. }) =
        Simulation::new(&GPU, &free_scene("", "[[swarm]]\ncount = 1e12"))
    else {
        panic!("a million million balls were not refused as too many");
    };
    assert_eq!(wanted, 1_000_000_000_000);
    // Other tests take and free memory meanwhile.
    assert_near(largest as f64 / most_balls(&GPU, false) as f64, 1, 0.5);
}

#[test]
fn a_lost_device_is_an_error() {
    let gpu = Gpu::open(&Default::default()).unwrap();
    let mut sim = Simulation::new(&gpu, &free_scene("", "[[swarm]]\ncount = 10")).unwrap();
    gpu.device.destroy();
    std::assert_matches!(sim.advance(1).and_then(|()| sim.measure()), Err(Error::Device(_)));
}
