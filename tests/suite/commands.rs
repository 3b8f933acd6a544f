//! The program, as scripts call it.

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use assert_cmd::assert::{Assert, OutputAssertExt};
use ballstorm::runner::SceneRequest;
use serde_json::Value;
use tempfile::tempdir;

use crate::support::*;

fn program() -> String {
    std::env::var("BALLSTORM").unwrap_or(env!("CARGO_BIN_EXE_ballstorm").into())
}

/// Prepares a run of the program in `folder`. The arguments are split at spaces.
pub fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(program());
    command.current_dir(folder).args(arguments.split_whitespace()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

pub fn stdout(assert: Assert) -> String {
    String::from_utf8_lossy(&assert.success().get_output().stdout).into()
}

pub fn stderr(assert: Assert) -> String {
    String::from_utf8_lossy(&assert.get_output().stderr).into()
}

pub fn json(folder: &Path, arguments: &str) -> Value {
    serde_json::from_str(&stdout(command(folder, arguments).assert())).unwrap()
}

pub fn files_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn run_prints_json_and_writes_each_output() {
    let folder = tempdir().unwrap();
    let result = json(folder.path(), "run classic --ticks 6 --json --out a.csv --out b.PNG --size 99x79");
    assert_eq!(
        (&result["balls"], &result["ticks"], &result["valid"], &result["substeps"]),
        (&4.into(), &6.into(), &true.into(), &1.0.into())
    );
    assert!(result["seconds"].as_f64().unwrap() > 0.0 && result["adapter"]["name"].is_string());
    assert_eq!(files_in(folder.path()), ["a.csv", "b.PNG"]);

    let csv = fs::read_to_string(folder.path().join("a.csv")).unwrap();
    assert!(csv.starts_with(
        "id,x,y,vx,vy,radius,mass,retention,friction,color,shape\n\
         0,45.0,54.0,0.0,180.0,30.0,100.0,0.95,72.0,#0000ff,circle\n"
    ));
    let png =
        png::Decoder::new(std::io::Cursor::new(fs::read(folder.path().join("b.PNG")).unwrap())).read_info().unwrap();
    assert_eq!(png.info().size(), (99, 79));
}

#[test]
fn a_printed_scene_runs_as_the_built_in_one_does() {
    let folder = tempdir().unwrap();
    assert_mentions(stdout(command(folder.path(), "scenes").assert()), &["swarm", "storm", "classic"]);
    fs::write(folder.path().join("mine.toml"), stdout(command(folder.path(), "scenes swarm").assert())).unwrap();
    let checksum = |arguments: &str| {
        json(folder.path(), &format!("run {arguments} --balls 2k --ticks 5 --json"))["checksum"].clone()
    };
    assert_eq!(checksum("mine.toml --limits portable"), checksum(""));
    assert_ne!(checksum("--seed 2"), checksum(""));
}

#[test]
fn series_have_a_row_at_the_start_at_each_interval_and_at_the_end() {
    let folder = tempdir().unwrap();
    command(folder.path(), "run classic --ticks 25 --every 10 --stats s.csv --trace t.csv --ids 3,0-1")
        .assert()
        .success();
    let [stats, trace] = ["s.csv", "t.csv"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
    assert_eq!(column(&stats, "tick"), [0.0, 10.0, 20.0, 25.0]);
    column(&stats, "energy").into_iter().for_each(|energy| assert_near(energy / (1100.0 * 1800.0 * 745.0), 1, 1e-6));
    assert_near(column(&stats, "momentum_y")[1], 1100 * 300, 0.1);
    assert_eq!(column(&trace, "id"), [0.0, 1.0, 3.0].repeat(4));
    assert_eq!(column(&trace, "y")[3..6], [70.0; 3]);
}

#[test]
fn stats_give_the_overlap_of_colliding_balls() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("pair.csv"), "x,y,radius\n100,100,4\n108,100,5").unwrap();
    command(folder.path(), "run pair.csv --ticks 0 --stats s.csv").assert().success();
    assert_eq!(column(&fs::read_to_string(folder.path().join("s.csv")).unwrap(), "overlap"), [0.25]);
}

#[test]
fn bad_input_exits_2_names_the_cause_and_loses_nothing() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("old.csv"), "precious").unwrap();
    let cases: &[(&str, &[&str])] = &[
        ("run strom", &["did you mean `storm`"]),
        ("run missing.toml", &["missing.toml", "cannot read"]),
        ("run old.csv --out old.csv", &["old.csv", "x and y"]),
        ("run --out nowhere/a.csv", &["nowhere", "create it"]),
        ("run --out a.jpg", &["a.jpg", ".csv, .snap, ", ".mp4 or .webm"]),
        ("run --out old.csv --stats ./old.csv", &["two outputs"]),
        ("run --stats .", &["not an ordinary file"]),
        ("run --trace t.dump --ids 0", &["t.dump", "use .csv or .xyz"]),
        ("run --trace t.xyz --ids every", &["every", "0,5-9, or all"]),
        ("run --stats s.xyz", &["s.xyz", "use .csv"]),
        ("run --stats s.json", &["s.json", "use .csv"]),
        ("run --balls 2,5M", &["ambiguous"]),
        ("run --ticks -1", &["0 or more"]),
        ("run --ticks 2e12", &["at most 1e12"]),
        ("run --size 10x10", &["--out FILE.png"]),
        ("run --out a.png --size 0x10", &["WIDTHxHEIGHT"]),
        ("run cascade --balls auto", &["only for the window"]),
        ("stress --soak 1s --balls auto", &["only for the window"]),
        ("run --grow wide", &["--balls"]),
        ("run --every 2", &["--stats"]),
        ("run classic --trace old.csv --ids 4", &["no ball 4"]),
        ("run classic --set swarm.radius=2", &["no [[swarm]]"]),
        ("--out nowhere/a.csv", &["nowhere"]),
        ("scenes clasic", &["`classic`"]),
    ];
    for (arguments, parts) in cases {
        assert_mentions(stderr(command(folder.path(), arguments).assert().code(2).stdout("")), parts);
    }
    assert_eq!(files_in(folder.path()), ["old.csv"]);
    assert_eq!(fs::read_to_string(folder.path().join("old.csv")).unwrap(), "precious");
}

#[test]
fn what_the_machine_lacks_exits_3() {
    let folder = tempdir().unwrap();
    let absent = if cfg!(target_os = "macos") { "dx12" } else { "metal" };
    let refusal = |arguments: &str| stderr(command(folder.path(), arguments).assert().code(3));
    assert_mentions(refusal("run storm --balls 900B"), &["the largest count that would is"]);
    assert_mentions(refusal("run classic --balls 900B"), &["the largest count that would is"]);
    assert_mentions(refusal("run --adapter no-such-card"), &["no adapter matches", "0: "]);
    assert_mentions(refusal(&format!("run --backend {absent}")), &["install", "mesa-vulkan-drivers"]);
    if cfg!(target_os = "linux") {
        assert_mentions(refusal("classic"), &["cannot open a window", "ballstorm run"]);
    }
}

#[test]
fn each_listed_adapter_runs_when_chosen_and_a_software_one_says_so() {
    let folder = tempdir().unwrap();
    for adapter in json(folder.path(), "adapters --json").as_array().unwrap() {
        assert!(adapter["max_balls"].as_u64().unwrap() > 1000);
        let ran = command(
            folder.path(),
            &format!("run --balls 500 --ticks 2 --json --out a.png --adapter {}", adapter["index"]),
        )
        .output()
        .unwrap();
        assert_eq!(stderr(ran.clone().assert()).contains("software adapter"), adapter["kind"] == "software");
        assert_eq!(
            serde_json::from_str::<Value>(&stdout(ran.assert())).unwrap()["adapter"]["backend"],
            adapter["backend"]
        );
    }
}

const ENDLESS: &str = "run classic --ticks 1e12 --every 1e9 --json --stats s.csv --out a.csv";

/// Starts a run with `--stats` in `folder`, and returns it with the name of its draft once it is under way.
fn start_and_find_draft(mut run: Command, folder: &Path) -> (Child, String) {
    let before = files_in(folder);
    let mut child = run.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // The program checks its output paths with drafts that it removes at once. A draft that is seen twice is therefore
    // the one for the stats, which the program creates after it has installed its signal handler.
    let mut seen = None;
    loop {
        assert_eq!(child.try_wait().unwrap(), None);
        match files_in(folder).into_iter().find(|name| !before.contains(name)) {
            Some(draft) if seen.as_ref() == Some(&draft) => return (child, draft),
            new => seen = new,
        }
        std::thread::sleep(std::time::Duration::from_millis(300));
    }
}

#[cfg(unix)]
fn send(signal: &str, child: &Child) {
    Command::new("sh").arg("-c").arg(format!("kill -{signal} {}", child.id())).assert().success();
}

#[cfg(unix)]
#[test]
fn each_signal_to_stop_ends_at_a_tick_and_still_writes() {
    for signal in ["INT", "TERM", "HUP"] {
        let folder = tempdir().unwrap();
        let mut run = command(folder.path(), ENDLESS);
        // If the tests run under nohup, the child would inherit an ignored SIGHUP, so restore the default.
        // SAFETY: `signal` may be called between fork and exec.
        #[allow(unsafe_code)]
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(&mut run, || {
                libc::signal(libc::SIGHUP, libc::SIG_DFL);
                Ok(())
            });
        }
        let (child, _) = start_and_find_draft(run, folder.path());
        send(signal, &child);
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), files_in(folder.path())), (Some(130), vec!["a.csv".into(), "s.csv".into()]));
        let ticks = serde_json::from_slice::<Value>(&output.stdout).unwrap()["ticks"].as_f64();
        assert_eq!(column(&fs::read_to_string(folder.path().join("s.csv")).unwrap(), "tick").pop(), ticks);
    }
}

#[cfg(unix)]
#[test]
fn a_run_under_nohup_outlives_a_hangup() {
    let folder = tempdir().unwrap();
    let mut run = Command::new("nohup");
    run.current_dir(folder.path()).arg(program()).args(ENDLESS.split(' '));
    let (mut child, _) = start_and_find_draft(run, folder.path());
    send("HUP", &child);
    std::thread::sleep(std::time::Duration::from_secs(2));
    assert_eq!(child.try_wait().unwrap(), None);
    send("TERM", &child);
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn the_next_run_clears_the_draft_of_a_killed_run_and_nothing_else() {
    let folder = tempdir().unwrap();
    let own = [".ballstorm-config", ".ballstorm-notes.draft", "b.csv"];
    own.iter().for_each(|name| fs::write(folder.path().join(name), "mine").unwrap());
    let next_run = || command(folder.path(), "run classic --ticks 0 --out b.csv").output().unwrap();
    let (mut child, draft) = start_and_find_draft(command(folder.path(), ENDLESS), folder.path());
    let beside_a_live_run = next_run();
    child.kill().and_then(|()| child.wait()).unwrap();
    beside_a_live_run.assert().success();
    assert!(files_in(folder.path()).contains(&draft));
    next_run().assert().success();
    assert_eq!(files_in(folder.path()), own);
}

#[cfg(unix)]
#[test]
fn results_whose_places_fail_during_the_run_are_kept_under_other_names() {
    let folder = tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::create_dir(at("gone")).unwrap();
    fs::write(at("a-1.csv"), "mine").unwrap();
    let run = command(folder.path(), &format!("{ENDLESS} --trace gone/t.csv --ids 0 --out gone/b.csv"));
    let (child, _) = start_and_find_draft(run, folder.path());
    // A file cannot replace a folder, so a folder in an output's place makes the write fail.
    ["a.csv", "s.csv"].iter().for_each(|name| fs::create_dir(at(name)).unwrap());
    fs::remove_dir_all(at("gone")).unwrap();
    send("TERM", &child);
    let errors = stderr(child.wait_with_output().unwrap().assert().code(2));
    for (name, first_row) in
        [("a-2.csv", "\n0,"), ("b-1.csv", "\n0,"), ("s-1.csv", "\n0,0,4,"), ("t-1.csv", "\n0,0,0,45,45,")]
    {
        assert_mentions(&errors, &[&format!("kept as {name}")]);
        assert_mentions(fs::read_to_string(at(name)).unwrap(), &[first_row]);
    }
    assert_eq!((files_in(folder.path()).len(), fs::read_to_string(at("a-1.csv")).unwrap()), (7, "mine".into()));
}

#[cfg(windows)]
#[test]
fn a_file_that_another_program_has_open_is_refused_before_the_run() {
    let folder = tempdir().unwrap();
    let _open = fs::File::create(folder.path().join("a.csv")).unwrap();
    assert_mentions(stderr(command(folder.path(), ENDLESS).assert().code(2)), &["a.csv", "has it open"]);
}

#[test]
fn input_that_may_not_be_what_was_meant_gets_a_note() {
    let folder = tempdir().unwrap();
    let cases: &[(&str, &str, &[&str])] = &[
        ("a.toml", "", &["note: a.toml: the scene is empty"]),
        ("a.csv", "x,y\n# none\n", &["note: a.csv: it has no rows"]),
        ("b.toml", "import = [{ file = 'a.csv' }]", &["a.csv: it has no rows"]),
        ("b.csv", "x,y\n-0.3,-0.1\n0.3,0.2", &["shifted by 3.3 in x and 3.1 in y", "within one radius"]),
        ("c.csv", "id,x,y\n0,50,50\n#1,90,50", &["c.csv, row 3", "read as a ball"]),
        ("d.csv", "x,y,r,g,b\n50,50,255,0,0", &["ignoring these columns: \"r\""]),
    ];
    for (name, text, parts) in cases {
        fs::write(folder.path().join(name), text).unwrap();
        assert_mentions(stderr(command(folder.path(), &format!("run {name} --ticks 0")).assert().success()), parts);
    }
}

#[test]
fn a_setting_changes_one_component_of_a_snapshots_gravity() {
    let folder = tempdir().unwrap();
    command(folder.path(), "run classic --ticks 0 --set gravity=[7,8] --out a.snap").assert().success();
    let settings = vec!["gravity.1=900".parse().unwrap()];
    let start = SceneRequest { settings, ..SceneRequest::named(folder.path().join("a.snap")) }.start().unwrap();
    assert_eq!(start.world().gravity.to_array(), [7.0, 900.0]);
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_permissions_and_its_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempdir().unwrap();
    let real = folder.path().join("real.csv");
    fs::write(&real, "old").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&real, folder.path().join("link.csv")).unwrap();
    command(folder.path(), "run classic --ticks 0 --out link.csv").assert().success();
    assert_eq!(column(&fs::read_to_string(&real).unwrap(), "y"), [45.0; 4]);
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(target_os = "linux")]
#[test]
fn finding_what_fits_does_not_fill_the_memory() {
    let mut child = command(Path::new("."), "adapters").stdout(Stdio::null()).spawn().unwrap();
    let mut peak_in_kb = 0;
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let peak =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok());
        peak_in_kb = peak_in_kb.max(peak.unwrap_or(0));
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    assert!((1..1 << 20).contains(&peak_in_kb), "{peak_in_kb} kB");
}
