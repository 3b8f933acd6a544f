//! Images: how they are drawn, and how they travel with a scene.

use std::fs;
use std::path::Path;

use assert_cmd::assert::OutputAssertExt;
use ballstorm::files::Picture;
use ballstorm::glam::{DVec2, Vec2};
use ballstorm::render::{Camera, Coloring, Offscreen, Style};
use ballstorm::runner::SceneRequest;
use ballstorm::scene::{Color, ImageId, Obstacle, Scene};
use ballstorm::sim::{Change, Edit, Simulation, Steering};
use tempfile::tempdir;

use crate::commands::{command, files_in};
use crate::drawing::{inner_pixels, linear, lit_area};
use crate::support::*;

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 200, 0];
const BLUE: [u8; 3] = [20, 40, 255];
const GREY: [u8; 3] = [128; 3];
const BLACK: [u8; 3] = [0; 3];
const QUARTERS: [[u8; 3]; 4] = [RED, GREEN, BLUE, GREY];

fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> ([u8; 3], u8)) -> Vec<u8> {
    let pixels = (0..width * height).map(|index| pixel(index % width, index / width));
    let values = Vec::from_iter(pixels.flat_map(|([red, green, blue], alpha)| [red, green, blue, alpha]));
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&values).unwrap();
    bytes
}

fn test_image(name: &str) -> Vec<u8> {
    match name {
        "quarters.png" => png(2, 2, |x, y| (QUARTERS[(2 * y + x) as usize], 255)),
        "grey.png" => png(3, 5, |_, _| (GREY, 255)),
        "veil.png" => png(1, 1, |_, _| ([255; 3], 64)),
        // Half of it is white, and the other half is a green that must never show.
        "mesh.png" => png(250, 250, |x, y| if (x + y) % 2 == 0 { ([255; 3], 255) } else { (GREEN, 0) }),
        _ => panic!("there is no {name}"),
    }
}

/// A black world of 200x120 px without gravity or contacts. In `world` and `rest`, `;` stands for a line break.
fn with_images(world: &str, rest: &str) -> Scene {
    let world = format!("size = [200, 120]; gravity = [0, 0]; background = 'black'; {world}");
    let mut scene = free_scene(&world, &rest.replace(';', "\n"));
    scene.images.load(|name| Ok(test_image(name))).unwrap();
    scene
}

fn shown(world: &str, rest: &str) -> Picture {
    draw(&start(&with_images(world, rest)), 1.0)
}

/// The colours to the top left, top right, bottom left and bottom right of a point.
fn around(picture: &Picture, [x, y]: [u32; 2], by: u32) -> [[u8; 3]; 4] {
    [[x - by, y - by], [x + by, y - by], [x - by, y + by], [x + by, y + by]].map(|[x, y]| picture.pixel(x, y))
}

#[test]
fn a_backdrop_is_stretched_behind_splats_tiles_and_quads() {
    let swarm = |radius| format!("[[swarm]];count = 2000;radius = {radius};region = [0, 0, 40, 120];color = 'white'");
    for rest in [String::new(), swarm(0.3), swarm(2.0), swarm(10.0)] {
        let picture = shown("backdrop = 'quarters.png'", &rest);
        assert_eq!(around(&picture, [100, 60], 2), QUARTERS, "{rest}");
        assert_eq!(rest.is_empty(), (10..30).all(|x| picture.pixel(x, 30) == RED), "{rest}");
    }
}

#[test]
fn alpha_blends_in_linear_light() {
    for (world, rest) in [
        ("backdrop = 'veil.png'", ""),
        ("", "[[obstacle]];box = [80, 40, 40, 40];image = 'veil.png'"),
        ("", "[[ball]];position = [100, 60];radius = 20;image = 'veil.png'"),
        ("", "[player];position = [100, 60];image = 'veil.png'"),
    ] {
        shown(world, rest).pixel(100, 60).into_iter().for_each(|it| assert_near(linear(it), 64.0 / 255.0, 0.005));
    }
}

#[test]
fn a_fine_pattern_shrinks_to_its_mean_wherever_it_is() {
    for rest in ["", "[[obstacle]];box = [0, 0, 200, 120];image = 'mesh.png';tile = 23"] {
        let sim = start(&with_images(if rest.is_empty() { "backdrop = 'mesh.png'" } else { "" }, rest));
        for zoom in [0.2, 0.33, 0.47] {
            let picture = draw(&sim, zoom);
            let channels = inner_pixels(&picture).flat_map(|(x, y)| picture.pixel(x, y));
            channels.for_each(|channel| assert_near(linear(channel), 0.5, 0.02));
        }
    }
}

#[test]
fn a_ball_with_spin_turns_its_image() {
    let picture = shown("spin = true", "[[ball]];position = [100, 60];radius = 40;angle = 90;image = 'quarters.png'");
    assert_eq!(around(&picture, [100, 60], 12), [BLUE, RED, GREY, GREEN]);
}

#[test]
fn an_obstacle_carries_its_image_as_it_turns_and_moves() {
    for outline in ["box = [30, 40, 40, 40]", "circle = [50, 60, 20]", "ring = [50, 60, 12];thickness = 16"] {
        let motion = "turn = { speed = 90 };patrol = { by = [120, 0], speed = 100 }";
        let mut sim = start(&with_images("", &format!("[[obstacle]];{outline};image = 'quarters.png';{motion}")));
        assert_eq!(around(&draw(&sim, 1.0), [50, 60], 8), QUARTERS, "{outline}");
        sim.advance(60).unwrap();
        assert_eq!(around(&draw(&sim, 1.0), [150, 60], 8), [BLUE, RED, GREY, GREEN], "{outline}");
    }
    let bowl = shown("", "[[obstacle]];ring = [50, 60, 12];thickness = 16;arc = [0, 180];image = 'quarters.png'");
    assert_eq!(around(&bowl, [50, 60], 10), [BLACK, BLACK, BLUE, GREY]);
}

#[test]
fn a_tile_repeats_from_the_corner_and_a_renderer_follows_an_edit() {
    let mut sim = start(&with_images("", "[[obstacle]];box = [13, 17, 100, 60];image = 'quarters.png';tile = 20"));
    let mut screen = Offscreen::new(&sim, [200, 120].into()).unwrap();
    let mut look = |sim: &Simulation| screen.draw(sim).and_then(|()| screen.read().wait()).unwrap();
    let picture = look(&sim);
    for (x, y) in (0..100).flat_map(|x| (0..60).map(move |y| (x, y))) {
        assert_eq!(picture.pixel(13 + x, 17 + y), QUARTERS[(y / 10 % 2 * 2 + x / 10 % 2) as usize], "({x}, {y})");
    }
    let stretched = Obstacle { tile: None, ..sim.obstacles()[0] };
    sim.apply(Edit::Obstacles(vec![stretched])).unwrap();
    assert_eq!(around(&look(&sim), [63, 47], 15), QUARTERS);
    let refusal = sim.apply(Edit::Obstacles(vec![Obstacle { image: Some(ImageId(1)), ..stretched }])).unwrap_err();
    assert_mentions(refusal, &["no image 1"]);
}

#[test]
fn boxes_that_abut_show_no_seam() {
    let boxes = ["20, 20, 80, 40", "100, 20, 80, 40", "20, 60, 80, 40", "100, 60, 80, 40"];
    for keys in
        ["color = '#808080'", "image = 'grey.png'", "image = 'grey.png';tile = 7", "image = 'grey.png';solid = false"]
    {
        let sim = start(&with_images("", &boxes.map(|it| format!("[[obstacle]];box = [{it}];{keys};")).concat()));
        // An odd size puts the joints through the middles of pixels.
        for size in [[200, 120], [201, 121], [333, 207]] {
            let camera = Camera::fit(sim.world(), size.into());
            let picture = draw_with(&sim, &camera, Style::default());
            let [low, high] = [[24.0; 2], [176.0, 96.0]].map(|it| camera.screen_from_world(it.into()).as_uvec2());
            for (x, y) in (low.x..high.x).flat_map(|x| (low.y..high.y).map(move |y| (x, y))) {
                assert_eq!(picture.pixel(x, y), GREY, "({x}, {y}) of {size:?} with {keys}");
            }
        }
    }
    let unlike =
        "obstacle = [{ box = [20, 20, 80.5, 80], color = '#f00' }, { box = [100.5, 20, 80, 80], color = '#0f0' }]";
    let sim = start(&scene(&format!("{unlike}\n[world]\nsize = [200, 120]\nbackground = 'blue'")));
    assert_eq!(draw(&sim, 1.0).pixel(100, 60)[2], 0);
}

#[test]
fn a_ball_shows_its_image_within_its_shape_even_in_a_crowd() {
    let crowd = "[[swarm]];count = 3000;radius = 2;region = [0, 0, 80, 120];color = 'white'";
    let ball = "[[ball]];position = [100, 60];radius = 7;image = 'quarters.png'";
    let mut sim = start(&with_images("", &format!("{ball};{crowd}")));
    let picture = draw(&sim, 1.0);
    assert_eq!([around(&picture, [100, 60], 3), around(&picture, [100, 60], 6)], [QUARTERS, [BLACK; 4]]);
    let style = Style { coloring: Coloring::Speed(1.0), ..Style::default() };
    let tinted = draw_with(&sim, &Camera::fit(sim.world(), picture.size), style);
    assert!(around(&tinted, [100, 60], 1).iter().all(|color| !QUARTERS.contains(color) && *color != BLACK));
    sim.apply(Edit::Change(0..1, Change { color: Some(Color(GREEN)), ..Change::default() })).unwrap();
    assert_eq!(draw(&sim, 1.0).pixel(99, 58), GREEN);
}

#[test]
fn balls_give_the_light_of_their_image_at_every_size() {
    for radius in [0.2, 0.45, 0.6, 2.0, 9.0] {
        let ball = |index: u32| {
            let position = [20.3 + 30.1 * f64::from(index % 6), 20.6 + 27.2 * f64::from(index / 6)];
            format!("[[ball]];position = {position:?};radius = {radius};image = 'mesh.png';")
        };
        let mut scene = with_images("", &(0..24).map(ball).collect::<String>());
        // Without collisions, splats would glow.
        scene.world.collisions = true;
        let picture = draw(&start(&scene), 1.0);
        assert_near(lit_area(&picture) / (24.0 * std::f64::consts::PI * radius * radius), 0.5, 0.03);
        assert!(inner_pixels(&picture).map(|(x, y)| picture.pixel(x, y)).all(|[red, green, _]| red == green));
    }
}

#[test]
fn swarms_and_emitters_choose_among_their_images() {
    let swarm = "[[swarm]];count = 50;image = ['grey.png', 'veil.png']";
    let emitter = "[[emitter]];position = [100, 20];rate = 60;image = 'quarters.png'";
    let all = after(&mut start(&with_images("", &format!("{swarm};{emitter}"))), 5);
    let count = |index| all.iter().filter(|ball| ball.image == Some(ImageId(index))).count();
    assert!(count(0) > 10 && count(1) > 10 && count(0) + count(1) == 50 && count(2) == all.len() - 50 && count(2) > 0);
}

#[test]
fn the_player_goes_through_its_walk_cycle_and_is_mirrored_to_the_left() {
    let player = "[player];position = [100, 60];moves = 'free';speed = 60;image = ['quarters.png', 'grey.png']";
    let mut sim = start(&with_images("", player));
    let mut walk = |x: f32, ticks| {
        sim.steer(Steering { direction: Vec2::new(x, 0.0), jump: false });
        sim.advance(ticks).unwrap();
        let position: DVec2 = sim.watch(None).wait().unwrap().player.unwrap().position;
        around(&draw(&sim, 1.0), position.as_uvec2().into(), 10)
    };
    assert_eq!([walk(1.0, 10), walk(1.0, 50), walk(0.0, 1)], [QUARTERS, [GREY; 4], QUARTERS]);
    assert_eq!([walk(-1.0, 10), walk(0.0, 1)], [[GREEN, RED, GREY, BLUE]; 2]);
}

#[test]
fn a_scene_that_is_numbered_as_another_keeps_its_looks_and_takes_that_ones_parts() {
    let known = with_images(
        "",
        "[[obstacle]];box = [0, 0, 9, 9];image = 'mesh.png';[player];position = [50, 50];image = 'grey.png'",
    );
    let mut scene = with_images("backdrop = 'quarters.png'", "[[swarm]];count = 9;radius = 9;image = 'grey.png'");
    let before = draw(&start(&scene), 1.0);
    scene.number_images_as(&known.images);
    assert!(scene.images.files[..2] == known.images.files && draw(&start(&scene), 1.0) == before);
}

const TRAVELLER: &str = "
world = { size = [200, 120], backdrop = 'art/mesh.png' }
obstacle = [{ box = [0, 100, 200, 20], image = 'grey.png', tile = 9 }]
player = { position = [30, 80], image = ['art/quarters.png', 'builtin:hero-1'] }
swarm = [{ count = 80, radius = 3.5, image = ['art/quarters.png', 'art/grey.png'] }, { count = 30 }]
";

fn run(folder: &Path, arguments: &str) {
    command(folder, &format!("run {arguments} --ticks 0 --size 200x120")).assert().success();
}

#[test]
fn a_snapshot_and_a_saved_scene_draw_the_same_without_the_files() {
    let folder = tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    ["old/art", "new"].into_iter().for_each(|name| fs::create_dir_all(path(name)).unwrap());
    fs::write(path("old/a.toml"), TRAVELLER).unwrap();
    // Two images have one name.
    for (name, source) in [("art/mesh", "mesh"), ("art/quarters", "quarters"), ("art/grey", "veil"), ("grey", "grey")] {
        fs::write(path(&format!("old/{name}.png")), test_image(&format!("{source}.png"))).unwrap();
    }
    run(folder.path(), "old/a.toml --out first.png --out a.snap --out old/b.toml");
    assert_eq!(files_in(&path("old")), ["a.toml", "art", "b-balls.csv", "b.toml", "grey.png"]);
    fs::remove_dir_all(path("old")).unwrap();
    for _ in 0..2 {
        run(folder.path(), "a.snap --out second.png --out new/c.toml");
    }
    assert_eq!(files_in(&path("new/c-images")), ["grey-2.png", "grey.png", "mesh.png", "quarters.png"]);
    run(folder.path(), "new/c.toml --out third.png");
    let [first, second, third] = ["first.png", "second.png", "third.png"].map(|name| fs::read(path(name)).unwrap());
    assert!(first == second && first == third);
    let refusal = command(folder.path(), "run a.snap --set backdrop=first.png").assert().code(2);
    assert_mentions(String::from_utf8_lossy(&refusal.get_output().stderr), &["backdrop", "cannot change"]);
}

#[test]
fn a_bad_image_is_refused_by_name() {
    let folder = tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    write("cut.png", &test_image("mesh.png")[..200]);
    write("empty.png", b"");
    write("fine.png", &test_image("grey.png"));
    write("heavy.png", &[test_image("grey.png"), vec![0; 64 << 20]].concat());
    write("balls.csv", b"x,y,image\n5,5,1\n");
    let many = Vec::from_iter((0..64).map(|number| format!("{number}.png")));
    for (text, parts) in [
        ("world.backdrop = 'gone.png'", &["gone.png", "cannot read"][..]),
        ("ball = [{ position = [5, 5], image = 'cut.png' }]", &["cut.png", "damaged"]),
        ("player = { position = [5, 5], image = ['fine.png', 'empty.png'] }", &["empty.png", "not a PNG"]),
        ("world.backdrop = 'heavy.png'", &["heavy.png", "64 MiB"]),
        ("world.backdrop = 'builtin:dust'", &["line 1", "did you mean `dusk`"]),
        ("world.backdrop = ''", &["line 1", "path"]),
        ("obstacle = [{ box = [0, 0, 5, 5], tile = 4 }]", &["`tile`", "add one"]),
        ("obstacle = [{ box = [0, 0, 5, 5], image = 'fine.png', tile = 0 }]", &["`tile` is 0"]),
        ("import = [{ file = 'balls.csv', image = 'fine.png' }]", &["row 2, column image", "0 to 0"]),
        (&format!("swarm = [{{ count = 1, image = {many:?} }}]"), &["at most 63"]),
    ] {
        write("s.toml", text.as_bytes());
        assert_mentions(SceneRequest::named(folder.path().join("s.toml")).load().unwrap_err(), parts);
    }
}
