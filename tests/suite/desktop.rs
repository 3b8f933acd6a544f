//! The real window under Xvfb, driven by xdotool. The title says what the program has done so far.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use ballstorm::glam::DVec2;
use ballstorm::runner::SceneRequest;
use ballstorm::sim::Simulation;
use tempfile::{TempDir, tempdir};

use crate::commands::command;
use crate::support::*;

pub const SCENE: &str = "
    world = { size = [800, 600], gravity = [0, 0], collisions = false }
    ball = [{ position = [200, 300], radius = 40, retention = 1 }, { position = [600, 100], radius = 0.2 }]
";

/// A child process that is killed when this is dropped.
struct Killed(Child);

impl Drop for Killed {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Desktop {
    app: Killed,
    _server: Killed,
    pub display: String,
    pub window: String,
    pub folder: TempDir,
}

impl Desktop {
    /// The window is at the screen's origin, so screen coordinates are also window coordinates.
    pub fn open(options: &str, display_scale: &str) -> Self {
        let desktop = Self::with_panel(SCENE, options, display_scale);
        desktop.xdotool("key Tab sleep 0.3");
        desktop
    }

    pub fn with_panel(scene: &str, options: &str, display_scale: &str) -> Self {
        let arguments = format!("scene.toml --out end.csv --out end.snap {options}");
        Self::running(scene, &arguments, "balls$|balls.[|]", display_scale)
    }

    /// Starts the program, and waits for a window whose title matches `title`.
    pub fn running(scene: &str, arguments: &str, title: &str, display_scale: &str) -> Self {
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
        fs::write(folder.path().join("scene.toml"), scene).unwrap();
        let mut app = command(folder.path(), arguments);
        // File dialogs never reach the real desktop. There is no portal, and `zenity` is what a test puts in the folder.
        let path = std::env::var("PATH").unwrap();
        let zenity = folder.path().join("zenity");
        fs::write(&zenity, "#!/bin/sh\ncat \"$(dirname \"$0\")/choice\" 2>/dev/null").unwrap();
        fs::set_permissions(&zenity, fs::Permissions::from_mode(0o755)).unwrap();
        app.env("PATH", format!("{}:{path}", folder.path().display()));
        app.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}/no-bus", folder.path().display()));
        let app = Killed(app.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", display_scale).spawn().unwrap());
        let mut desktop = Self { app, _server: server, display, window: String::new(), folder };
        desktop.window = desktop
            .until(|desktop| Some(desktop.xdotool(&format!("search --name {title}"))).filter(|id| !id.is_empty()));
        desktop.xdotool(&format!("windowfocus --sync {}", desktop.window));
        desktop
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool").env("DISPLAY", &self.display).args(arguments.split_whitespace()).output();
        String::from_utf8_lossy(&output.expect("xdotool is needed; scripts/test installs it").stdout).trim().into()
    }

    #[track_caller]
    pub fn until<T>(&mut self, mut done: impl FnMut(&mut Self) -> Option<T>) -> T {
        let deadline = Instant::now() + Duration::from_secs(120);
        loop {
            let was_running = self.app.0.try_wait().unwrap().is_none();
            if let Some(result) = done(self) {
                return result;
            }
            assert!(Instant::now() < deadline && was_running, "the window never got there");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    pub fn until_title(&mut self, part: &str, is_there: bool) {
        self.until(|desktop| {
            (desktop.xdotool(&format!("getwindowname {}", desktop.window)).contains(part) == is_there).then_some(())
        });
    }

    #[track_caller]
    pub fn grab(&mut self, x: u32, y: u32, id: u32) {
        self.xdotool(&format!("mousemove {x} {y} mousedown 1"));
        self.until_title(&format!("holding ball {id}"), true);
    }

    pub fn close(&mut self) {
        self.close_with(&format!("windowfocus --sync {} key q", self.window));
    }

    pub fn close_with(&mut self, input: &str) {
        self.xdotool(input);
        assert!(self.until_exit().success());
    }

    #[track_caller]
    pub fn until_exit(&mut self) -> ExitStatus {
        self.until(|desktop| desktop.app.0.try_wait().unwrap())
    }

    pub fn process_id(&self) -> u32 {
        self.app.0.id()
    }

    /// Steps once, which pauses the world, and returns the tick then.
    pub fn stepped_tick(&mut self) -> u64 {
        self.xdotool(&format!("windowfocus --sync {} key period", self.window));
        self.until(|desktop| {
            let title = desktop.xdotool(&format!("getwindowname {}", desktop.window));
            title.split_once("paused at tick ")?.1.parse().ok()
        })
    }

    /// Sets the file that the next dialog gives.
    pub fn will_choose(&self, name: &str) {
        fs::write(self.folder.path().join("choice"), self.folder.path().join(name).to_str().unwrap()).unwrap();
    }

    pub fn load(&self, name: &str) -> Simulation {
        SceneRequest::named(self.folder.path().join(name)).start().unwrap().build(&GPU).unwrap()
    }

    pub fn final_state(mut self) -> Simulation {
        self.close();
        self.load("end.snap")
    }

    /// Closes the window and returns the final position and velocity of a ball.
    pub fn quit(mut self, id: usize) -> (DVec2, DVec2) {
        self.close();
        let csv = fs::read_to_string(self.folder.path().join("end.csv")).unwrap();
        let vector = |names: [&str; 2]| DVec2::from(names.map(|name| column(&csv, name)[id]));
        (vector(["x", "y"]), vector(["vx", "vy"]))
    }
}
