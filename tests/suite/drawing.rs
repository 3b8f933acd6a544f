//! Pictures, against geometry and a brute-force reference.

use std::f64::consts::PI;

use ballstorm::files::Picture;
use ballstorm::glam::{DVec2, DVec3, UVec2};
use ballstorm::render::{Camera, Canvas, Offscreen, QUAD_RADIUS, Renderer, Style};
use ballstorm::scene::{Ball, Color, Shape, World};
use ballstorm::sim::{Edit, Simulation};

use crate::support::*;

const BLACK_WORLD: &str = "size = [200, 120]; background = 'black'";
/// The number of pixels to leave out at each edge of a picture, where the walls are drawn.
const MARGIN: u32 = 3;

pub fn linear(srgb: u8) -> f64 {
    let value = f64::from(srgb) / 255.0;
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

pub fn inner_pixels(picture: &Picture) -> impl Iterator<Item = (u32, u32)> {
    let size = picture.size;
    (MARGIN..size.y - MARGIN).flat_map(move |y| (MARGIN..size.x - MARGIN).map(move |x| (x, y)))
}

/// The area that white balls cover, in pixels.
pub fn lit_area(picture: &Picture) -> f64 {
    inner_pixels(picture).map(|(x, y)| linear(picture.pixel(x, y)[0])).sum()
}

fn light_of(color: Color) -> DVec3 {
    color.0.map(linear).into()
}

/// Draws twice with one renderer, and checks that the pictures are the same.
fn draw_twice(sim: &Simulation, camera: Camera) -> Picture {
    let mut screen = Offscreen::new(sim, camera.size()).unwrap();
    screen.camera = camera;
    let [first, second] = [(); 2].map(|()| screen.draw(sim).and_then(|()| screen.read().wait()).unwrap());
    assert!(first == second);
    first
}

/// Checks each pixel against the light that is `expected` there, to within so many `steps` of sRGB.
#[track_caller]
fn assert_shows(picture: &Picture, steps: u8, expected: impl Fn(UVec2) -> DVec3) {
    for (x, y) in inner_pixels(picture) {
        let (shown, light) = (picture.pixel(x, y), expected(UVec2::new(x, y)));
        let low = light_of(Color(shown.map(|code| code.saturating_sub(steps))));
        let high = light_of(Color(shown.map(|code| code.saturating_add(steps))));
        assert!(light.clamp(low, high).abs_diff_eq(light, 1e-9), "({x}, {y}) is {shown:?}, and not {light} in light");
    }
}

/// Paints a ball that is at least a pixel wide over the light of the pixel whose middle is at `point`.
fn painted_over(beneath: DVec3, ball: &Ball, point: DVec2) -> DVec3 {
    let (offset, radius) = (point - ball.position, f64::from(ball.radius));
    if offset.abs().max_element() > radius + 0.5 {
        return beneath;
    }
    let shared = |at: f64, half: f64| ((at + 0.5).min(half) - (at - 0.5).max(-half)).max(0.0);
    let row = ((offset.y - 0.5).max(-radius) + (offset.y + 0.5).min(radius)) / 2.0;
    let cover = match ball.shape {
        Shape::Circle => ((radius * radius - 1.0 / 12.0).sqrt() + 0.5 - offset.length()).clamp(0.0, 1.0),
        Shape::Square => shared(offset.y, radius) * shared(offset.x, radius),
        Shape::Triangle => shared(offset.y, radius) * shared(offset.x, (row + radius) / 2.0),
    };
    let shadow = (((offset / radius + DVec2::new(0.22, 0.3)).length_squared() - 0.45) / 1.55).clamp(0.0, 1.0);
    let shade = 1.0 - ((radius - 1.5) / 8.0).clamp(0.0, 0.5) * shadow * shadow * (3.0 - 2.0 * shadow);
    beneath.lerp(light_of(ball.color) * shade, cover)
}

#[test]
fn tiles_and_quads_match_painting_every_ball_in_id_order() {
    let swarm = |count: u32, region: &str, radius: &str, shape: &str| {
        format!("[[swarm]]\ncount = {count}\nregion = [{region}]\nradius = [{radius}]\nshape = '{shape}'\n")
    };
    let all_over = "0, 0, 220, 140";
    let hidden_obstacle = "[[obstacle]]\nbox = [230, 140, 4, 4]";
    // Quads draw all of a wide world, which is nearly empty. In the last world, the tiles run out of room for entries.
    for (seed, width, crowd, large, rest) in
        [(1, 240, 900, 4, ""), (2, 240, 900, 4, hidden_obstacle), (3, 9000, 900, 4, ""), (4, 240, 22_000, 0, "")]
    {
        let swarms = [
            swarm(crowd, all_over, "0.5, 8", "circle"),
            swarm(large, all_over, "8, 25", "circle"),
            swarm(150, all_over, "0.5, 6", "triangle"),
            // These are too many for one tile.
            swarm(400, "60, 60, 9, 9", "0.5, 2", "circle"),
            swarm(2, all_over, "8, 12", "square"),
            swarm(150, all_over, "0.5, 5", "square"),
        ];
        let world = format!("size = [{width}, 150]; background = '#304050'; seed = {seed}");
        let sim = start(&free_scene(&world, &(swarms.concat() + rest)));
        // The view cuts through balls and through tiles.
        let (mut camera, corner) = (Camera::fit(sim.world(), UVec2::new(157, 99)), DVec2::new(20.25, 11.5));
        camera.zoom_about(DVec2::ZERO, 1.0 / camera.zoom());
        camera.look_at(corner + camera.size().as_dvec2() / 2.0);
        let (all, ground) = (balls(&sim), light_of(sim.world().background));
        let reaches =
            |y: u32, ball: &Ball| (ball.position.y - corner.y - f64::from(y)).abs() < f64::from(ball.radius) + 2.0;
        let rows =
            Vec::from_iter((0..camera.size().y).map(|y| Vec::from_iter(all.iter().filter(|ball| reaches(y, ball)))));
        assert_shows(&draw_twice(&sim, camera), 3, |pixel| {
            let point = corner + pixel.as_dvec2() + 0.5;
            rows[pixel.y as usize].iter().fold(ground, |beneath, ball| painted_over(beneath, ball, point))
        });
    }
}

#[test]
fn splats_match_the_sums_of_their_light_and_glow_where_they_crowd() {
    // The later swarms overflow the sums of their pixels, a few times and many times.
    let swarms = [(30_000, "0, 0, 128, 64"), (40_000, "20, 20, 20, 10"), (30_000, "90, 30, 2, 2")]
        .map(|(count, region)| format!("[[swarm]]\ncount = {count}\nregion = [{region}]\nradius = [0.1, 0.35]\n"));
    let sim = start(&free_scene("size = [128, 64]; background = '#304050'", &swarms.concat()));
    let picture = draw_twice(&sim, Camera::fit(sim.world(), UVec2::new(128, 64)));
    let index = |pixel: UVec2| (pixel.y * 128 + pixel.x) as usize;
    let mut sums = vec![(DVec3::ZERO, 0.0); 128 * 64];
    for ball in balls(&sim) {
        let depth = -(1.0 - PI * f64::from(ball.radius).powi(2)).ln();
        // The shaders find a ball's place from the middle of the view, in single precision.
        let middle = DVec2::new(64.0, 32.0);
        let sum = &mut sums[index(((ball.position - middle).as_vec2() + middle.as_vec2()).as_uvec2())];
        *sum = (sum.0 + light_of(ball.color) * depth, sum.1 + depth);
    }
    assert_shows(&picture, 2, |pixel| {
        let (light, depth) = sums[index(pixel)];
        let (color, exposure) = (light / depth.max(1e-9), (1.0 + 1.5 * depth).min(6.0));
        let exposed = color * exposure / (1.0 + color * (exposure - 1.0));
        exposed.lerp(light_of(sim.world().background), (-depth).exp())
    });
}

#[test]
fn colours_come_out_as_written_and_later_balls_are_on_top() {
    let balls = "[[ball]]\nposition = [80, 60]\nradius = 40\ncolor = 'tomato'\n\
                 [[ball]]\nposition = [115, 60]\nradius = 30\ncolor = '#1e3a5f'";
    let picture = draw(&start(&free_scene("size = [200, 120]; background = '#204060'", balls)), 1.0);
    assert_eq!([80, 110, 190].map(|x| picture.pixel(x, 60)), [[255, 99, 71], [0x1e, 0x3a, 0x5f], [0x20, 0x40, 0x60]]);
}

#[test]
fn small_circles_match_a_supersampled_reference() {
    const SAMPLES: u32 = 12;
    let sim = start(&free_scene(BLACK_WORLD, "[[swarm]]\ncount = 400\nradius = [0.8, 1.5]\ncolor = 'white'"));
    let (picture, all) = (draw(&sim, 1.0), balls(&sim));
    let errors = inner_pixels(&picture).filter_map(|(x, y)| {
        let corner = UVec2::new(x, y).as_dvec2();
        let near: Vec<_> = all.iter().filter(|ball| ball.position.distance(corner + 0.5) < 2.5).collect();
        let points = (0..SAMPLES * SAMPLES)
            .map(|at| corner + (UVec2::new(at % SAMPLES, at / SAMPLES).as_dvec2() + 0.5) / f64::from(SAMPLES));
        let covered =
            points.filter(|point| near.iter().any(|ball| ball.position.distance(*point) < ball.radius.into()));
        let error = (covered.count() as f64 / f64::from(SAMPLES * SAMPLES) - linear(picture.pixel(x, y)[0])).abs();
        (error > 0.0 || !near.is_empty()).then_some(error)
    });
    let mut errors: Vec<f64> = errors.collect();
    errors.sort_by(f64::total_cmp);
    assert_near(errors.iter().sum::<f64>() / errors.len() as f64, 0, 0.015);
    assert_near(errors[errors.len() * 99 / 100], 0, 0.12);
}

#[test]
fn each_shape_has_its_outline() {
    for (shape, top_corner, bottom_corner, side) in
        [("circle", false, false, true), ("square", true, true, true), ("triangle", false, true, false)]
    {
        let ball = format!("[[ball]]\nposition = [100, 60]\nradius = 40\ncolor = 'white'\nshape = '{shape}'");
        let picture = draw(&start(&free_scene(BLACK_WORLD, &ball)), 1.0);
        let lit =
            [(63, 22), (63, 98), (62, 60), (100, 24), (100, 101), (58, 98)].map(|(x, y)| picture.pixel(x, y)[0] > 0);
        assert_eq!(lit, [top_corner, bottom_corner, side, true, false, false], "{shape}");
    }
}

#[test]
fn balls_are_as_bright_as_their_area_on_both_sides_of_the_switch_to_splats() {
    for (shape, area) in [("circle", PI), ("square", 4.0), ("triangle", 2.0)] {
        for radius in [0.2, QUAD_RADIUS - 0.001, QUAD_RADIUS + 0.001, 1.2] {
            let swarm = format!(
                "[[swarm]]\ncount = 300\nregion = [10, 10, 580, 380]\nradius = {radius}\n\
                 color = 'white'\nshape = '{shape}'"
            );
            let picture = draw(&start(&free_scene("size = [600, 400]; background = 'black'", &swarm)), 1.0);
            let ratio = lit_area(&picture) / (300.0 * area * f64::from(radius * radius));
            assert!((ratio - 1.0).abs() < 0.05, "{shape} of radius {radius}: {ratio}");
        }
    }
}

#[test]
fn a_crowd_of_splats_covers_what_randomly_placed_discs_would() {
    for (count, radius) in [(50_000, 0.4), (2_000_000, 0.004)] {
        let sim =
            start(&free_scene(BLACK_WORLD, &format!("[[swarm]]\ncount = {count}\nradius = {radius}\ncolor = 'white'")));
        let picture = draw(&sim, 1.0);
        let expected = 1.0 - (-f64::from(count) * PI * radius * radius / (200.0 * 120.0)).exp();
        assert_near(lit_area(&picture) / inner_pixels(&picture).count() as f64 / expected, 1, 0.03);
    }
}

#[test]
fn a_million_balls_in_one_pixel_keep_their_colour() {
    let swarm = "[[swarm]]\ncount = 1e6\nregion = [100.5, 60.5, 0, 0]\nradius = 0.55\ncolor = '#ff8020'";
    assert_eq!(draw(&start(&free_scene(BLACK_WORLD, swarm)), 1.0).pixel(100, 60), [0xff, 0x80, 0x20]);
}

#[test]
fn one_tiny_ball_fills_the_view_in_the_far_corner_of_a_large_world() {
    let ball = "[[ball]]\nposition = [16383.125, 16383.125]\nradius = 0.01\ncolor = 'white'";
    let sim = start(&free_scene("size = [16384, 16384]; background = 'black'", ball));
    let mut camera = Camera::fit(sim.world(), UVec2::splat(100));
    camera.zoom_about(DVec2::ZERO, 4000.0 / camera.zoom());
    camera.look_at(DVec2::splat(16_383.125));
    let picture = draw_with(&sim, &camera, Style::default());
    assert_eq!(
        [9, 10, 89, 90].map(|at| [picture.pixel(at, 50)[0] > 99, picture.pixel(50, at)[0] > 99]),
        [[false; 2], [true; 2], [true; 2], [false; 2]]
    );
}

#[test]
fn walls_are_drawn_where_they_are_solid() {
    let edges = |world: &str| {
        let picture = draw(&start(&free_scene(&format!("{BLACK_WORLD}; {world}"), "")), 1.0);
        [(0, 60), (199, 60), (100, 0), (100, 119), (100, 60)].map(|(x, y)| picture.pixel(x, y) != [0; 3])
    };
    assert_eq!(edges(""), [true, true, true, true, false]);
    assert_eq!(edges("ceiling = 'open'; floor = 'respawn'"), [true, true, false, false, false]);
}

#[test]
fn the_held_ball_has_a_ring_and_a_frame_leaves_nothing_in_the_next() {
    let mut sim = start(&free_scene(
        BLACK_WORLD,
        "[[ball]]\nposition = [50, 60]\nradius = 10\ncolor = 'red'\n[[swarm]]\ncount = 900\nradius = [0.2, 1]",
    ));
    let camera = Camera::fit(sim.world(), UVec2::new(200, 120));
    let (canvas, mut renderer) =
        (Canvas::new(&GPU, camera.size()).unwrap(), Renderer::new(&sim, Canvas::FORMAT).unwrap());
    renderer.draw(&sim, &camera, canvas.view()).unwrap();
    sim.hold(0, DVec2::new(150.0, 60.0)).unwrap();
    sim.advance(9).unwrap();
    renderer.draw(&sim, &camera, canvas.view()).unwrap();
    let picture = canvas.read().wait().unwrap();
    assert!(picture.pixel(163, 60).iter().all(|&channel| channel > 250) && picture.pixel(150, 60) == [255, 0, 0]);
    assert!(picture == draw(&sim, 1.0));
}

#[test]
fn the_camera_fits_the_world_and_zooms_about_the_pointer() {
    let mut camera = Camera::fit(&World::default(), UVec2::new(960, 1000));
    assert_eq!(camera.screen_from_world(DVec2::ZERO), DVec2::new(0.0, 230.0));
    let pointer = DVec2::new(700.0, 400.0);
    let point = camera.world_from_screen(pointer);
    camera.zoom_about(pointer, 7.0);
    camera.pan(DVec2::new(10.0, -20.0));
    assert_near(camera.zoom(), 3.5, 1e-12);
    assert_near(camera.screen_from_world(point).distance(DVec2::new(710.0, 380.0)), 0, 1e-9);
}

#[test]
fn spouts_and_sinks_are_drawn_where_an_edit_leaves_them() {
    let flow = "[[emitter]]\nposition = [50, 30]\nrate = 0\nwidth = 20\nvelocity = [9, 0]\ncolor = 'red'\n\
        [[sink]]\nbox = [100, 20, 40, 20]\n[[sink]]\nbox = [100, 70, 40, 20]\nremove = false";
    let mut sim = start(&free_scene(BLACK_WORLD, flow));
    let mut screen = Offscreen::new(&sim, UVec2::new(800, 480)).unwrap();
    let mut look = |sim: &Simulation| screen.draw(sim).and_then(|()| screen.read().wait()).unwrap();
    // The corners of the box around the pixels in which a channel is the brightest.
    let bounds = |picture: &Picture, channel: usize| {
        let leads = |color: [u8; 3]| (0..3).all(|other| other == channel || color[other] < color[channel]);
        let lit = inner_pixels(picture).filter(|&(x, y)| leads(picture.pixel(x, y))).map(UVec2::from);
        lit.map(|at| [at; 2])
            .reduce(|[low, high], [at, _]| [low.min(at), high.max(at)])
            .map(|it| it.map(|at| at.to_array()))
    };
    let picture = look(&sim);
    let [[left, top], [right, bottom]] = bounds(&picture, 0).unwrap();
    assert!(left > 180 && right == 199 && (70..80).contains(&top) && top + bottom == 239);
    assert_eq!(bounds(&picture, 1), Some([[400, 280], [559, 359]]));

    sim.apply(Edit::Flow(Vec::new(), sim.sinks()[..1].to_vec())).unwrap();
    let picture = look(&sim);
    assert_eq!([0, 1, 2].map(|channel| bounds(&picture, channel)), [None, None, Some([[400, 80], [559, 159]])]);
}
