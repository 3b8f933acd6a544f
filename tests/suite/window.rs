//! The real window under Xvfb, driven by xdotool. The title says what the program has done so far.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use ballstorm::glam::DVec2;
use tempfile::{TempDir, tempdir};

use crate::commands::command;
use crate::support::*;

const SCENE: &str = "
    world = { size = [800, 600], gravity = [0, 0], collisions = false }
    ball = [{ position = [200, 300], radius = 40, retention = 1 }, { position = [600, 100], radius = 0.2 }]
";

struct Killed(Child);

impl Drop for Killed {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

struct Desktop {
    app: Killed,
    _server: Killed,
    display: String,
    window: String,
    folder: TempDir,
}

impl Desktop {
    /// The window is at the screen's origin, so the screen's pixels are its own.
    fn open(options: &str, display_scale: &str) -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp", "-noreset"]);
        let mut server = Killed(
            xvfb.stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect("Xvfb is needed; scripts/test installs it"),
        );
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let folder = tempdir().unwrap();
        fs::write(folder.path().join("scene.toml"), SCENE).unwrap();
        let mut app = command(folder.path(), &format!("scene.toml --out end.csv {options}"));
        let app = Killed(app.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", display_scale).spawn().unwrap());
        let mut desktop = Self { app, _server: server, display, window: String::new(), folder };
        desktop.window = desktop
            .until(|desktop| Some(desktop.xdotool("search --name balls$|balls.[|]")).filter(|id| !id.is_empty()));
        desktop.xdotool(&format!("windowfocus --sync {}", desktop.window));
        desktop
    }

    fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool").env("DISPLAY", &self.display).args(arguments.split_whitespace()).output();
        String::from_utf8_lossy(&output.expect("xdotool is needed; scripts/test installs it").stdout).trim().into()
    }

    #[track_caller]
    fn until<T>(&mut self, mut done: impl FnMut(&mut Self) -> Option<T>) -> T {
        let deadline = Instant::now() + Duration::from_secs(120);
        loop {
            if let Some(result) = done(self) {
                return result;
            }
            assert!(
                Instant::now() < deadline && self.app.0.try_wait().unwrap().is_none(),
                "the window never got there"
            );
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    fn until_title(&mut self, part: &str, is_there: bool) {
        self.until(|desktop| {
            (desktop.xdotool(&format!("getwindowname {}", desktop.window)).contains(part) == is_there).then_some(())
        });
    }

    #[track_caller]
    fn grab(&mut self, x: u32, y: u32, id: u32) {
        self.xdotool(&format!("mousemove {x} {y} mousedown 1"));
        self.until_title(&format!("holding ball {id}"), true);
    }

    /// Returns the final position and velocity of a ball.
    fn quit(mut self, id: usize) -> (DVec2, DVec2) {
        self.xdotool(&format!("windowfocus --sync {} key q", self.window));
        assert!(self.app.0.wait().unwrap().success());
        let csv = fs::read_to_string(self.folder.path().join("end.csv")).unwrap();
        let vector = |names: [&str; 2]| DVec2::from(names.map(|name| column(&csv, name)[id]));
        (vector(["x", "y"]), vector(["vx", "vy"]))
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
