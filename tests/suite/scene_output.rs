//! `--out FILE.toml`, the state as a scene.

use std::fs;

use ballstorm::runner::SceneRequest;
use tempfile::tempdir;

use crate::commands::{command, files_in};

fn run(folder: &std::path::Path, arguments: &str) {
    assert!(command(folder, &format!("run {arguments}")).output().unwrap().status.success(), "{arguments}");
}

#[test]
fn a_few_balls_are_listed_where_the_run_left_them() {
    let folder = tempdir().unwrap();
    run(folder.path(), "classic --ticks 6 --out end.toml");
    let scene = SceneRequest::named(folder.path().join("end.toml")).load().unwrap();
    assert_eq!(scene.world, SceneRequest::named("classic").load().unwrap().world);
    assert!(scene.balls.len() == 4 && (scene.balls[0].position.y - 54.0).abs() < 0.01);
    assert_eq!(files_in(folder.path()), ["end.toml"]);
}

#[test]
fn many_balls_go_into_a_file_of_their_own_that_replaces_no_other() {
    let folder = tempdir().unwrap();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    fs::write(folder.path().join("end-balls.csv"), "precious").unwrap();
    fs::write(folder.path().join("end.toml"), "# Mine.\n").unwrap();
    for ticks in [1, 2] {
        run(folder.path(), &format!("storm --balls 500 --ticks {ticks} --out end.toml --out first.csv"));
    }
    run(folder.path(), "end.toml --ticks 0 --out again.csv");
    assert_eq!(read("again.csv"), read("first.csv"));
    assert!(read("end.toml").starts_with("# Mine.\n") && read("end-balls.csv") == "precious");
    assert_eq!(files_in(folder.path()), ["again.csv", "end-balls-2.csv", "end-balls.csv", "end.toml", "first.csv"]);
}
