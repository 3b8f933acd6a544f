//! Scenes that are written, and read again.

use glam::{DVec2, Vec2};

use super::to_toml;
use crate::scene::{BUILT_IN, Obstacle, Outline, SceneFile};

fn parse(text: &str) -> SceneFile {
    SceneFile::parse("test", text, &[]).unwrap_or_else(|error| panic!("{error} in\n{text}"))
}

fn peg(x: f64) -> Obstacle {
    Obstacle::new(Outline::Circle { centre: DVec2::new(x, 9.0), radius: 2.0 })
}

#[test]
fn every_built_in_scene_reads_back_the_same_whatever_it_is_saved_over() {
    for scene in BUILT_IN {
        let file = parse(scene.toml);
        let fresh = to_toml(&file, "");
        // Writing rounds what the parser computed, such as the points of a turned path.
        let written = parse(&fresh).scene;
        let is_rounded = scene.toml.contains("angle");
        assert!(is_rounded || written == file.scene, "{fresh}");
        for other in BUILT_IN {
            let text = to_toml(&file, other.toml);
            assert_eq!(to_toml(&parse(&text), ""), fresh, "{} over {}", scene.name, other.name);
            assert!(super::comments(other.toml).all(|comment| text.contains(comment)), "{text}");
        }
    }
}

#[test]
fn a_new_file_has_no_defaults_and_joins_segments_into_paths() {
    let text = r##"[world]
size = [800, 600]
drag = 0.1
seed = 18446744073709551615

[[emitter]]
position = [400, 20]
rate = 60
width = 30
total = 900
start = 0.5
radius = [2, 4]

[[sink]]
box = [0, 580, 800, 20]
name = "drain"
remove = false

[[obstacle]]
path = [[0, 0], [90, 40], [0, 40.5]]
closed = true
turn = { speed = 45, about = [5, 5] }

[[obstacle]]
ring = [400, 300, 100]
arc = [0, 180]
thickness = 8
angle = 30
color = "#ff0000"
shake = { by = [0, 4], frequency = 20 }
"##;
    assert_eq!(to_toml(&parse(text), ""), text);
}

#[test]
fn saving_over_a_file_changes_only_what_differs() {
    let old = r#"# My scene.

obstacle = [
    # Pegs.
    { circle = [1, 9, 2] },
    { circle = [2.0, 9, 2], color = "red" },
    { segment = [0, 0, 5, 5] }, { segment = [5, 5, 9, 0] },
    { circle = [3, 9, 2] }, # The last.
]

[world]
size = [800, 600]
gravity = [0, 100] # Like the moon.

# Sand.
[[swarm]]
count = "2k"
"#;
    let mut file = parse(old);
    assert_eq!(to_toml(&file, old), old);
    file.scene.world.gravity = Vec2::new(0.0, 200.0);
    file.scene.obstacles[4] = Obstacle { solid: false, ..peg(7.5) };
    file.scene.obstacles.remove(0);
    file.scene.obstacles.push(peg(8.0));
    let new = r#"# My scene.

obstacle = [
    # Pegs.
    { circle = [2.0, 9, 2], color = "red" },
    { segment = [0, 0, 5, 5] }, { segment = [5, 5, 9, 0] },
    { circle = [7.5, 9, 2], solid = false }, # The last.
    { circle = [8, 9, 2] },
]

[world]
size = [800, 600]
gravity = [0, 200] # Like the moon.
bounce_stop = 1

# Sand.
[[swarm]]
count = "2k"
friction = 4
"#;
    assert_eq!(to_toml(&file, old), new);
}

#[test]
fn no_comment_is_lost_in_a_file_of_any_form() {
    let mut file = parse("swarm = [{ count = 5 }]\nplayer = { position = [9, 9] }");
    file.scene.obstacles = vec![peg(1.0), peg(2.0)];
    let forms = [
        "# one",
        "[broken # one\n# two",
        "[package] # one\nname = 'x' # two",
        "world.drag = 1 # one\n# two\nswarm.count = 7\nobstacle = { box = [0, 0, 1, 1] }",
        "[[obstacle]] # one\r\ncircle = [1, 9, 2]\r\n[obstacle.patrol] # two\r\nby = [1, 1]\r\n[swarm]\r\ncount = 1",
    ];
    for old in forms {
        let text = to_toml(&file, old);
        assert_eq!(parse(&text).scene, file.scene, "{text}");
        assert_eq!(text.matches("# ").count(), old.matches("# ").count(), "{text}");
    }
}
