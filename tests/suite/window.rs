//! What the keys, the pointer and the desktop do to the real window.

use std::fs;
use std::process::Command;

use ballstorm::glam::{DVec2, Vec2};
use ballstorm::runner::SceneRequest;
use ballstorm::scene::{Emitter, SceneFile};

use crate::benchmarks::read_json;
use crate::desktop::{Desktop, SCENE};
use crate::support::*;

#[test]
fn f9_records_each_tick_of_the_view_until_it_is_pressed_again_or_the_window_quits() {
    let options = "--size 401x300 --paused --view 100,225,200,150 --color-by speed";
    let mut desktop = Desktop::open(options, "1");
    desktop.xdotool("key F9 period period period");
    desktop.until_title("recording", true);
    desktop.until_title("paused at tick 3", true);
    desktop.xdotool("key F9");
    desktop.until(|desktop| desktop.folder.path().join("ballstorm-1.mp4").exists().then_some(()));
    desktop.xdotool("key period F9 period");
    desktop.close();
    for (name, count) in [("ballstorm-1.mp4", 4), ("ballstorm-2.mp4", 2)] {
        let frames = crate::video::decode(&desktop.folder.path().join(name));
        assert_eq!((frames.len(), frames[0].size.to_array()), (count, [402, 300]));
        // The view has the ball in its middle at twice its size, in the colour of no speed.
        crate::video::assert_color(frames[0].pixel(150, 150), ballstorm::render::ramp_color(0.0).0, 8);
    }
}

#[test]
fn a_ball_is_grabbed_and_thrown_while_the_world_runs() {
    let mut desktop = Desktop::open("--size 800x600", "1");
    desktop.grab(210, 290, 0);
    let swing: String =
        (1..=20).map(|step| format!("sleep 0.01 mousemove {} {} ", 210 + 8 * step, 290 - 4 * step)).collect();
    desktop.xdotool(&format!("{swing} mouseup 1"));
    desktop.until_title("holding", false);
    desktop.until_title("ticks/s", true);
    // Walls may have turned it by now, but they change neither its speed nor its slope.
    let (position, velocity) = desktop.quit(0);
    assert!(
        (50.0..1000.0).contains(&velocity.x.abs()) && position != DVec2::new(360.0, 220.0),
        "{position} {velocity}"
    );
    assert_near((velocity.y / velocity.x).abs(), 0.5, 1e-3);
}

#[test]
fn a_dragged_ball_pushes_another_when_they_collide() {
    let mut desktop = Desktop::open("--size 800x600 --collisions on --set ball.1.radius=30 --set drag=4", "1");
    desktop.grab(200, 300, 0);
    desktop.xdotool("mousemove 600 300 sleep 0.3 mousemove 600 140");
    desktop.until_title("ticks/s", true);
    desktop.xdotool("sleep 0.5");
    assert!(desktop.quit(1).0.distance(DVec2::new(600.0, 140.0)) > 69.0);
}

#[test]
fn paused_zoomed_and_resized_a_ball_keeps_its_offset_and_a_pause_drops_it() {
    let mut desktop = Desktop::open("--size 800x600 --paused", "1");
    desktop.xdotool(&format!("windowsize --sync {} 400 500", desktop.window));
    // The ball is now at 100, 250, at half size. Pan it to 120, 250, and zoom about there.
    desktop.xdotool("mousemove 300 400 mousedown 3 mousemove 320 400 mouseup 3 mousemove 120 250 click 4");
    desktop.grab(130, 250, 0);
    desktop.xdotool("mousemove 180 225 sleep 1 mouseup 1");
    desktop.until_title("holding", false);
    let (position, velocity) = desktop.quit(0);
    // winit reports a click of an X11 wheel button as two notches: one down, one up.
    let zoom = 0.5 * 1.25 * 1.25;
    assert_near(position.distance(DVec2::new(200.0, 300.0) + DVec2::new(50.0, -25.0) / zoom), 0, 0.01);
    assert_eq!(velocity, DVec2::ZERO);
}

#[test]
fn a_tiny_ball_is_caught_from_nearby_on_a_dense_display_and_let_go_outside_the_window() {
    let mut desktop = Desktop::open("--size 800x600 --paused", "2");
    desktop.grab(614, 100, 1);
    desktop.xdotool("mousemove 1200 850 sleep 1 mouseup 1");
    desktop.until_title("holding", false);
    desktop.xdotool("mousemove 400 300");
    assert_near(desktop.quit(1).0.distance(DVec2::new(799.8, 599.8)), 0, 0.01);
}

#[test]
fn neither_a_short_click_nor_a_loss_of_focus_leaves_a_ball_on_the_pointer() {
    let mut desktop = Desktop::open("--size 800x600 --paused", "1");
    desktop.xdotool("mousemove 200 300 mousedown 1 mouseup 1 mousemove 500 500 sleep 0.3");
    desktop.grab(200, 300, 0);
    let root = desktop.xdotool("search --maxdepth 0 --name .*");
    desktop.xdotool(&format!("mousemove 250 300 sleep 0.3 windowfocus {root}"));
    desktop.until_title("holding", false);
    desktop.xdotool("mousemove 500 500 mouseup 1");
    assert_eq!(desktop.quit(0), (DVec2::new(250.0, 300.0), DVec2::ZERO));
}

#[test]
fn keys_pause_step_and_restart_after_the_window_was_hidden() {
    let mut desktop = Desktop::open("--set ball.0.velocity=[60,0]", "1");
    let window = desktop.window.clone();
    desktop.xdotool(&format!(
        "windowunmap --sync {window} sleep 0.3 windowmap --sync {window} windowfocus --sync {window} key space"
    ));
    desktop.until_title("paused", true);
    desktop.xdotool("key r period period period");
    desktop.until_title("paused at tick 3", true);
    assert_eq!(desktop.quit(0), (DVec2::new(203.0, 300.0), DVec2::new(60.0, 0.0)));
}

#[test]
fn the_tools_pour_erase_blast_and_draw_walls() {
    let mut desktop = Desktop::open("--size 800x600 --paused --set ball.1.radius=3 --set ball.0.radius=3", "1");
    desktop.xdotool("key 3 mousemove 100 300 mousedown 1 mousemove 300 300 mouseup 1");
    desktop.until_title("| 1 balls", true);
    desktop.xdotool("key 2 mousemove 400 450 click 1");
    desktop.until_title("| 1 balls", false);
    desktop.xdotool("key 4 mousemove 550 100 click 1 key 5 mousemove 100 100 mousedown 1 mousemove 300 150 mouseup 1");
    let sim = desktop.final_state();
    let [blasted, poured @ ..] = &balls(&sim)[..] else { panic!() };
    assert!(blasted.velocity.x > 100.0 && blasted.velocity.y == 0.0 && sim.read(0..1).unwrap().is_empty());
    assert!(poured.len() > 2 && poured.iter().all(|ball| ball.position.distance(DVec2::new(400.0, 450.0)) < 50.0));
    std::assert_matches!(sim.obstacles(), [wall] if wall.outline.distance_to(DVec2::new(200.0, 125.0)) < 0.0);
}

#[test]
fn whole_strokes_are_undone_and_redone_and_survive_a_restart() {
    let desktop = Desktop::open("--size 800x600", "1");
    let stroke = |y| format!("mousemove 100 {y} mousedown 1 mousemove 200 {y} sleep 0.1 mousemove 300 {y} mouseup 1");
    desktop.xdotool(&format!("key 5 {} {} {}", stroke(50), stroke(100), stroke(150)));
    desktop.xdotool("key ctrl+z ctrl+z r ctrl+shift+z r");
    let sim = desktop.final_state();
    let is_wall = |x, y| sim.obstacles().iter().any(|wall| wall.outline.distance_to(DVec2::new(x, y)) < 0.0);
    assert_eq!([50.0, 100.0, 150.0].map(|y| [150.0, 250.0].map(|x| is_wall(x, y))), [[true; 2], [true; 2], [false; 2]]);
}

#[test]
fn obstacles_are_moved_resized_duplicated_and_deleted() {
    let scene = "world.size = [800, 600]\nobstacle = [{ box = [100, 100, 100, 50] }, { circle = [600, 400, 30] }]";
    let mut desktop = Desktop::with_panel(scene, "--size 1100x600", "1");
    let drag = |from, to| format!("mousemove {from} mousedown 1 mousemove {to} mouseup 1");
    desktop.xdotool(&format!("key 6 {} {} key ctrl+d", drag("150 120", "250 220"), drag("300 250", "320 300")));
    desktop.xdotool("mousemove 600 400 click 1 key Delete ctrl+z ctrl+shift+z");
    desktop.until_title("unsaved", true);
    let wanted = "obstacle = [{ box = [200, 200, 120, 100] }, { box = [220, 220, 120, 100] }]";
    assert_eq!(desktop.final_state().obstacles(), SceneFile::parse("", wanted, &[]).unwrap().scene.obstacles);
}

#[test]
fn emitters_and_sinks_are_changed_undone_restarted_and_saved() {
    let flow = |emitters, sink| format!("world.size = [800, 600]\nemitter = [{emitters}]\nsink = [{sink}]");
    let scene = flow("{ position = [100, 100], rate = 60, velocity = [0, 90] }", "{ box = [300, 400, 200, 50] }");
    let mut desktop = Desktop::running(&scene, "scene.toml --size 1100x600 --paused", "balls.[|]", "1");
    let drag = |from, to| format!("mousemove {from} mousedown 1 mousemove {to} mouseup 1");
    desktop.xdotool(&format!("key 6 {} key ctrl+d {}", drag("100 100", "200 150"), drag("220 199", "400 170")));
    desktop.xdotool(&format!("{} key Delete ctrl+z r period", drag("400 420", "450 520")));
    desktop.until_title("unsaved | paused at tick 1", true);
    desktop.will_choose("scene.toml");
    desktop.close_with("key q Return");
    let emitters = "{ position = [200, 150], rate = 60, velocity = [0, 90] },
        { position = [220, 170], rate = 60, velocity = [90, 0] }";
    let wanted = SceneFile::parse("", &flow(emitters, "{ box = [350, 500, 200, 50] }"), &[]).unwrap().scene;
    let sim = desktop.load("scene.toml");
    assert_eq!((sim.emitters(), sim.sinks()), (&wanted.emitters[..], &wanted.sinks[..]));
}

#[test]
fn with_no_scene_the_cascade_runs_at_a_count_that_was_found() {
    let mut desktop = Desktop::running("", "--size 500x200 --out end.snap", "cascade.[|]", "1");
    desktop.until_title("| 0 balls", false);
    let sim = desktop.final_state();
    // Whatever the count is, the streams cover the same area.
    let area = |emitters: &[Emitter]| emitters.iter().map(|it| it.rate * it.balls.radius.mean_square()).sum::<f64>();
    let usual = SceneRequest::named("cascade").load().unwrap();
    assert_near(area(sim.emitters()) / area(&usual.emitters), 1, 0.01);
    assert!(sim.count() > 0 && sim.obstacles() == usual.obstacles);
}

/// A paused window without `--out`, in which a peg has been made.
fn with_unsaved_peg(scene: &str) -> Desktop {
    let mut desktop = Desktop::running(scene, "scene.toml --size 1100x600 --paused", "balls.[|]", "1");
    desktop.xdotool("key 5 mousemove 400 100 click 1");
    desktop.until_title("unsaved", true);
    desktop
}

#[test]
fn quitting_asks_about_unsaved_work_and_saves_it_among_the_comments() {
    let mut desktop = with_unsaved_peg(&format!("# Mine.{SCENE}"));
    desktop.xdotool("key q Escape period");
    desktop.until_title("paused at tick 1", true);
    desktop.will_choose("scene.toml");
    desktop.close_with("key q Return");
    let saved = fs::read_to_string(desktop.folder.path().join("scene.toml")).unwrap();
    assert_eq!(
        saved,
        format!("# Mine.{SCENE}\n[[obstacle]]\nsegment = [400, 100, 400, 100]\nthickness = 6\ncolor = \"#b4c2e8\"\n")
    );
}

#[test]
fn a_scene_is_saved_under_a_new_name_and_another_is_opened() {
    let mut desktop = with_unsaved_peg(SCENE);
    desktop.will_choose("machine");
    desktop.xdotool("key ctrl+shift+s");
    desktop.until_title("machine.toml | 2 balls | paused", true);
    desktop.will_choose("scene.toml");
    desktop.xdotool("key ctrl+o");
    desktop.until_title("scene.toml | 2 balls | paused", true);
    desktop.xdotool("click 1");
    desktop.close_with("key q n");
    assert_eq!(["machine.toml", "scene.toml"].map(|name| desktop.load(name).obstacles().len()), [1, 0]);
}

#[test]
fn unsaved_work_gets_a_numbered_file_without_a_dialog_or_a_window_to_ask_in() {
    let mut desktop = with_unsaved_peg(SCENE);
    // On a busy machine, a dialog that fails slowly counts as cancelled.
    desktop.until(|desktop| {
        let title = desktop.xdotool(&format!("key ctrl+shift+s sleep 0.5 getwindowname {}", desktop.window));
        title.contains("ballstorm-").then_some(())
    });
    assert_eq!(desktop.load("ballstorm-1.toml").obstacles().len(), 1);
    let mut desktop = with_unsaved_peg(SCENE);
    desktop.close_with(&format!("windowclose {}", desktop.window));
    assert_eq!(desktop.load("ballstorm-1.toml").obstacles().len(), 1);
}

#[test]
fn a_signal_never_asks() {
    let mut desktop = with_unsaved_peg(SCENE);
    assert!(Command::new("kill").arg(desktop.process_id().to_string()).status().unwrap().success());
    assert!(desktop.until_exit().code().is_some());
}

#[test]
fn a_click_on_the_panel_never_reaches_the_world() {
    let mut desktop = Desktop::with_panel(SCENE, "--size 800x600 --paused --set ball.1.position=[510,18]", "1");
    desktop.xdotool("key 3 sleep 0.5 mousemove 502 14 click 1 click 4 sleep 0.5");
    // The world is 500 pixels wide beside the panel.
    desktop.xdotool("mousemove 125 300 click 1");
    desktop.until_title("| 1 balls", true);
    desktop.xdotool("key Tab sleep 0.5 mousemove 502 14 click 1");
    desktop.until_title("| 0 balls", true);
}

#[test]
fn in_an_upright_window_the_panel_takes_the_bottom_until_its_button_hides_it() {
    let options = "--size 400x700 --paused --view 100,0,200,301 --set ball.1.position=[102,310]";
    let mut desktop = Desktop::with_panel(SCENE, options, "1");
    // The world is 602 pixels high above the panel, which covers ball 1.
    desktop.xdotool("key 3 sleep 0.5 mousemove 4 620 click 1 sleep 0.5 mousemove 200 560 click 1");
    desktop.until_title("| 1 balls", true);
    desktop.xdotool("mousemove 360 24 click 1");
    desktop.until(|desktop| {
        let title = desktop.xdotool(&format!("mousemove 4 669 click 1 getwindowname {}", desktop.window));
        title.contains("| 0 balls").then_some(())
    });
}

#[test]
fn the_player_walks_into_harm_and_space_jumps_instead_of_pausing() {
    let scene = "world.size = [800, 600]\nplayer = { position = [100, 580] }
        obstacle = [{ box = [300, 0, 50, 600], damage = 3 }, { box = [0, 490, 290, 10], damage = 1, solid = false }]";
    let mut desktop = Desktop::with_panel(scene, "--size 800x600", "1");
    desktop.until_title("health 10", true);
    desktop.xdotool("keydown Right");
    desktop.until_title("health 7", true);
    desktop.xdotool("keydown space");
    desktop.until_title("health 7", false);
    desktop.xdotool("keyup space keyup Right key p");
    desktop.until_title("paused", true);
    let player = desktop.final_state().watch(None).wait().unwrap().player.unwrap();
    assert_near(player.position.x, 280, 0.01);
    assert_eq!(player.facing, Vec2::X);
}

#[test]
fn a_saved_scene_reloads_a_bad_one_does_not_and_saving_overwrites_nothing() {
    let mut desktop = Desktop::with_panel(SCENE, "--size 400x300 --paused", "1");
    let in_folder = |desktop: &Desktop, name: &str| desktop.folder.path().join(name);
    fs::write(in_folder(&desktop, "scene.toml"), "swarm = [{ count = 77 }]").unwrap();
    desktop.until_title("77 balls", true);
    fs::write(in_folder(&desktop, "scene.toml"), "swarm = [{ count = '900B' }]").unwrap();
    fs::write(in_folder(&desktop, "ballstorm-1.png"), "precious").unwrap();
    desktop.xdotool("sleep 1.5 key F12 ctrl+s period ctrl+s");
    desktop.close();
    assert_eq!(fs::read_to_string(in_folder(&desktop, "ballstorm-1.png")).unwrap(), "precious");
    assert!(fs::read(in_folder(&desktop, "ballstorm-2.png")).unwrap().starts_with(b"\x89PNG"));
    let mut saved =
        ["ballstorm-1.snap", "ballstorm-2.snap"].map(|name| desktop.load(name)).map(|sim| (sim.tick(), sim.count()));
    saved.sort();
    assert_eq!(saved, [(0, 77), (1, 77)]);
}

#[test]
fn cmd_q_ctrl_q_and_destroying_the_window_all_write_the_outputs() {
    for input in ["key super+q", "key ctrl+q", "windowclose WINDOW"] {
        let mut desktop = Desktop::open("--size 400x300", "1");
        desktop.close_with(&input.replace("WINDOW", &desktop.window));
        assert_eq!(desktop.load("end.snap").count(), 2, "{input}");
    }
}

/// Drawing this scene takes nearly all of each frame, so the window is most likely destroyed in the middle of one. The
/// pointer is on the panel at that moment.
#[test]
fn a_window_that_is_destroyed_while_it_is_drawn_loses_nothing() {
    let scene = "world.collisions = false\nswarm = [{ count = 3000, radius = 60 }]";
    for delay in [0.0, 0.03, 0.1, 0.17, 0.3, 0.5] {
        let mut desktop = Desktop::with_panel(scene, "--size 600x400", "1");
        desktop.close_with(&format!("sleep {delay} mousemove 60 120 windowclose {}", desktop.window));
        assert_eq!(desktop.load("end.snap").count(), 3000);
    }
}

#[test]
fn a_window_too_wide_to_draw_shrinks_and_goes_on() {
    let mut desktop = Desktop::open("--size 400x100 --limits portable --paused", "1");
    let window = desktop.window.clone();
    desktop.xdotool(&format!("windowsize {window} 8300 100"));
    desktop.until(|desktop| desktop.xdotool(&format!("getwindowgeometry {window}")).contains("8192x100").then_some(()));
    desktop.xdotool("key period");
    desktop.until_title("paused at tick 1", true);
    assert_eq!(desktop.final_state().tick(), 1);
}

#[test]
fn resizing_while_snapshots_are_written_loses_nothing() {
    let scene = "world.collisions = false\nswarm = [{ count = '1M', radius = 0.01 }]";
    let mut desktop = Desktop::with_panel(scene, "--size 200x150 --paused", "1");
    let names = [1, 2, 3].map(|number| format!("ballstorm-{number}.snap"));
    desktop.xdotool("key ctrl+s ctrl+s ctrl+s");
    let mut width = 200;
    desktop.until(|desktop| {
        width = 200 + (width + 1) % 50;
        desktop.xdotool(&format!("windowsize {} {width} 150", desktop.window));
        names.iter().all(|name| desktop.folder.path().join(name).exists()).then_some(())
    });
    desktop.close();
    assert_eq!(names.map(|name| desktop.load(&name).count()), [1_000_000; 3]);
}

#[test]
fn a_minimised_window_stands_still() {
    let mut desktop = Desktop::open("--size 200x150 --paused", "1");
    // Xvfb has no window manager, so the test itself sets the property that marks a window as minimised.
    let mut xprop = Command::new("xprop");
    xprop.args(["-display", &desktop.display, "-id", &desktop.window, "-f", "_NET_WM_STATE", "32a"]);
    let hidden = xprop.args(["-set", "_NET_WM_STATE", "_NET_WM_STATE_HIDDEN"]).status();
    assert!(hidden.expect("xprop is needed; scripts/test installs it").success());
    desktop.until(|desktop| {
        desktop.xdotool("key r space");
        desktop.until_title("paused", false);
        desktop.xdotool("sleep 0.5");
        (desktop.stepped_tick() == 1).then_some(())
    });
    assert_eq!(desktop.final_state().tick(), 1);
}

#[test]
fn an_unmapped_window_stands_still() {
    let mut desktop = Desktop::open("--size 200x150", "1");
    let window = desktop.window.clone();
    desktop.until_title("ticks/s", true);
    desktop.xdotool(&format!("windowunmap --sync {window}"));
    desktop.until_title("ticks/s", false);
    desktop.xdotool(&format!("windowmap --sync {window}"));
    desktop.until_title("ticks/s", true);
}

#[test]
fn closing_the_window_of_a_watched_soak_interrupts_it_and_keeps_its_report() {
    let arguments = "stress --soak 1h --balls 1k --watch --out s.json";
    let mut desktop = Desktop::running("", arguments, "stress:.flight.on", "1");
    desktop.xdotool("key Escape");
    assert_eq!(desktop.until_exit().code(), Some(130));
    assert_eq!(read_json(desktop.folder.path().join("s.json"))["verdict"], "incomplete");
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn a_watched_benchmark_ends_by_itself_with_its_results() {
    let mut desktop = Desktop::running("", "bench --only copy,pick --watch --out r.json", "bench.on", "1");
    desktop.xdotool(&format!("windowsize {} 300 200", desktop.window));
    assert!(desktop.until_exit().success());
    let report = read_json(desktop.folder.path().join("r.json"));
    assert_eq!([0, 1].map(|at| &report["results"][at]["status"]), ["ok", "ok"]);
}
