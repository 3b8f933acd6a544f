//! Drags of the select tool, on scenes that are written as files.

use super::*;
use crate::app::tools::ToolSettings;
use crate::scene::{Ball, Obstacle, Scene, SceneFile};

fn scene(text: &str) -> Scene {
    SceneFile::parse("", text, &[]).unwrap().scene
}

fn parse(obstacles: &str) -> Vec<Obstacle> {
    scene(&format!("obstacle = [{obstacles}]")).obstacles
}

fn parts_of(scene: &Scene) -> Parts<'_> {
    Parts { obstacles: &scene.obstacles, emitters: &scene.emitters, sinks: &scene.sinks }
}

fn apply(scene: &mut Scene, edit: Option<Edit>) {
    match edit {
        Some(Edit::Obstacles(obstacles)) => scene.obstacles = obstacles,
        Some(Edit::Flow(emitters, sinks)) => (scene.emitters, scene.sinks) = (emitters, sinks),
        other => assert_eq!(other, None),
    }
}

/// Makes each drag, given as x and y from and to, at tick 60. An obstacle that falls has fallen by 300 px.
fn drag(scene: &mut Scene, drags: &[[f64; 4]]) -> Selector {
    let mut selector = Selector::default();
    for &[x1, y1, x2, y2] in drags {
        let context = ToolContext {
            world: &scene.world,
            parts: parts_of(scene),
            falls: &Vec::from_iter(scene.obstacles.iter().map(|it| if it.falls { 300.0 } else { 0.0 })),
            tick: 60,
            scale: 1.0,
            settings: ToolSettings::default(),
            is_shift_down: false,
            bluntness: 1.0,
            radii: 1.0.into(),
            template: Ball::new(&scene.world, 0, DVec2::ZERO, 1.0),
        };
        selector.press(&context, DVec2::new(x1, y1));
        let edit = selector.drag_to(&context, DVec2::new(x2, y2));
        apply(scene, edit);
    }
    selector
}

fn after(obstacles: &str, drags: &[[f64; 4]]) -> Vec<Obstacle> {
    let mut scene = Scene { obstacles: parse(obstacles), ..Scene::default() };
    drag(&mut scene, drags);
    scene.obstacles
}

#[test]
fn a_drag_moves_the_topmost_part_whole_and_a_click_moves_nothing() {
    let scene = "{ circle = [0, 0, 50] }, { path = [[0, 0], [90, 0], [90, 90]] }";
    assert_eq!(after(scene, &[[20.0, 1.0, 22.0, 1.0], [500.0, 500.0, 0.0, 0.0]]), parse(scene));
    let moved = "{ circle = [0, 0, 50] }, { path = [[10, 20], [100, 20], [100, 110]] }";
    assert_eq!(after(scene, &[[20.0, 1.0, 30.2, 20.9]]), parse(moved));
}

#[test]
fn a_wheel_is_taken_where_it_has_turned_to_and_moves_with_its_pivot() {
    let wheel = |x: i32| {
        let turn = format!("turn = {{ speed = 45, about = [{x}, 0] }}");
        format!("{{ segment = [{}, 0, {}, 0], {turn} }}, {{ circle = [{x}, 0, 5], {turn} }}", x - 90, x + 90)
    };
    assert_eq!(after(&wheel(0), &[[50.0, 50.0, 150.0, 50.0]]), parse(&wheel(100)));
}

#[test]
fn handles_resize_and_turn() {
    let cases = [
        ("{ box = [-50, -20, 100, 40] }", [-50.0, 20.0, -60.0, 50.0], "{ box = [-60, -20, 110, 70] }"),
        ("{ box = [-50, -20, 100, 40] }", [50.0, 20.0, -900.0, 20.0], "{ box = [-50, -20, 1, 40] }"),
        ("{ box = [-50, -20, 100, 40] }", [0.0, -44.0, 30.0, -30.0], "{ box = [-50, -20, 100, 40], angle = 45 }"),
        ("{ circle = [0, 0, 32] }", [32.0, 32.0, 64.0, 64.0], "{ circle = [0, 0, 64] }"),
        ("{ segment = [-50, 0, 50, 0] }", [50.0, 0.0, 70.0, 30.0], "{ segment = [-50, 0, 70, 30] }"),
    ];
    for (before, drag, wanted) in cases {
        assert_eq!(after(before, &[[0.0; 4], drag]), parse(wanted));
    }
}

#[test]
fn a_turned_path_stays_one_part() {
    let path = Group(parse("{ path = [[0, 0], [90, 10], [100, 70], [30, 33]] }"));
    let turned = path.turned(37.0).moved(DVec2::splat(0.1)).scaled(1.7, |point| point);
    assert_eq!(turned.0.chunk_by(belong_together).count(), 1);
}

#[test]
fn an_obstacle_that_has_fallen_is_taken_where_it_lies_or_where_it_starts() {
    let at = |x, y| format!("{{ circle = [{x}, {y}, 20], falls = true }}");
    assert_eq!(after(&at(100, 100), &[[100.0, 400.0, 150.0, 390.0]]), parse(&at(150, 390)));
    assert_eq!(after(&at(100, 100), &[[100.0, 100.0, 150.0, 90.0]]), parse(&at(150, 90)));
    assert_eq!(after(&at(100, 100), &[[100.0, 400.0, 100.0, 400.0]]), parse(&at(100, 100)));
}

#[test]
fn an_emitter_is_moved_within_the_walls_aimed_and_widened() {
    let with = |keys: &str| scene(&format!("emitter = [{{ rate = 9, radius = 2, {keys} }}]"));
    let cases = [
        ([100.0, 100.0, 130.0, -500.0], "position = [130, 0], width = 60, velocity = [[-5, 5], 200]"),
        ([100.0, 126.0, 300.0, 100.0], "position = [100, 100], width = 60, velocity = [[195, 205], 0]"),
        ([130.0, 100.0, 140.0, 150.0], "position = [100, 100], width = 80, velocity = [[-5, 5], 200]"),
        ([70.0, 100.0, 500.0, 100.0], "position = [100, 100], width = 1, velocity = [[-5, 5], 200]"),
    ];
    for (pull, wanted) in cases {
        let mut scene = with("position = [100, 100], width = 60, velocity = [[-5, 5], 200]");
        drag(&mut scene, &[[100.0; 4], pull]);
        assert_eq!(scene, with(wanted));
    }
    let mut resting = with("position = [100, 100]");
    // A click on its pipe selects it too.
    drag(&mut resting, &[[100.0, 75.0, 100.0, 75.0], [100.0, 126.0, 0.0, 100.0]]);
    assert_eq!(resting, with("position = [100, 100], velocity = [-220, 0]"));
}

#[test]
fn a_sink_lies_under_the_obstacles_and_its_copy_has_no_name() {
    let with = |peg, sinks| scene(&format!("obstacle = [{{ circle = [{peg}, 50, 9] }}]\nsink = [{sinks}]"));
    let mut scene = with(50, "{ box = [0, 0, 200, 100], name = 'drain' }");
    let drags = [[50.0, 50.0, 60.0, 50.0], [150.0, 50.0, 160.0, 70.0], [10.0, 20.0, 0.0, 30.0]];
    let mut selector = drag(&mut scene, &drags);
    assert_eq!(scene, with(60, "{ box = [0, 30, 210, 90], name = 'drain' }"));
    let edit = selector.part(parts_of(&scene)).map(|part| selector.add(parts_of(&scene), part));
    apply(&mut scene, edit);
    assert_eq!(scene, with(60, "{ box = [0, 30, 210, 90], name = 'drain' }, { box = [0, 30, 210, 90] }"));
    for _ in 0..2 {
        let edit = selector.delete(parts_of(&scene));
        apply(&mut scene, edit);
        assert_eq!(scene, with(60, "{ box = [0, 30, 210, 90], name = 'drain' }"));
    }
}
