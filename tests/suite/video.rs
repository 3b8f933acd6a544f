//! Videos, numbered frames, and the options that say what a picture shows. `ffmpeg` decodes what the program wrote.

use std::fs;
use std::path::Path;
use std::process::Command;

use assert_cmd::assert::OutputAssertExt;
use ballstorm::files::{Image, Picture};
use ballstorm::glam::UVec2;
use ballstorm::render::ramp_color;
use serde_json::Value;
use tempfile::{TempDir, tempdir};

use crate::commands::{command, files_in, json, stderr, stdout};
use crate::support::*;

/// Four still squares in strong colours, and a white one that moves 2 px a tick below them.
const CHART: &str = r##"
    ball = [
        { position = [20, 20], radius = 16, shape = "square", color = "#ff0000" },
        { position = [60, 20], radius = 16, shape = "square", color = "#00ff00" },
        { position = [100, 20], radius = 16, shape = "square", color = "#0000ff" },
        { position = [140, 20], radius = 16, shape = "square", color = "#d07030" },
        { position = [20, 60], radius = 10, shape = "square", color = "white", velocity = [120, 0], friction = 0 },
    ]
    world = { size = [160, 80], gravity = [0, 0], collisions = false, background = "#203040" }
"##;
const CHART_COLORS: [([u32; 2], [u8; 3]); 5] = [
    ([20, 20], [255, 0, 0]),
    ([60, 20], [0, 255, 0]),
    ([100, 20], [0, 0, 255]),
    ([140, 20], [208, 112, 48]),
    ([140, 60], [32, 48, 64]),
];

fn folder_with_chart() -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("chart.toml"), CHART).unwrap();
    folder
}

/// What `ffprobe` says of a video's stream.
fn probe(path: &Path) -> Value {
    let options = "-v error -count_frames -show_streams -of json".split(' ');
    let said = stdout(Command::new("ffprobe").args(options).arg(path).assert().stderr(""));
    serde_json::from_str::<Value>(&said).unwrap()["streams"][0].take()
}

/// The frames of a video or a GIF, converted as its tags say.
pub fn decode(path: &Path) -> Vec<Picture> {
    let stream = probe(path);
    let size = UVec2::from(["width", "height"].map(|side| stream[side].as_u64().unwrap() as u32));
    let options = "-sws_flags accurate_rnd+full_chroma_int -vsync passthrough -f rawvideo -pix_fmt rgb24 -".split(' ');
    let decoded = Command::new("ffmpeg").args(["-v", "error", "-i"]).arg(path).args(options).assert().success();
    let frames = decoded.get_output().stdout.as_chunks().0.chunks(size.element_product() as usize);
    frames.map(|pixels| Picture { size, pixels: pixels.to_vec() }).collect()
}

fn open_png(path: &Path) -> Picture {
    let Image { size, pixels } = Image::open(path).unwrap();
    Picture { size, pixels: pixels.into_iter().map(|[color @ .., _]| color).collect() }
}

#[track_caller]
pub fn assert_color(actual: [u8; 3], expected: [u8; 3], tolerance: u8) {
    assert!(actual.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= tolerance), "{actual:?} is not {expected:?}");
}

/// The ticks that the chart's white square has moved for, in a picture with a pixel for each px.
fn tick_of(picture: &Picture) -> u32 {
    ((0..picture.size.x).find(|&x| picture.pixel(x, 60)[1] > 150).unwrap() - 10) / 2
}

#[test]
fn a_video_has_every_tick_in_order_and_in_the_right_colours() {
    let folder = folder_with_chart();
    let result = json(folder.path(), "run chart.toml --ticks 20 --size 160x80 --json --out a.mp4 --out a.webm");
    assert_eq!(result["checksum"], json(folder.path(), "run chart.toml --ticks 20 --json")["checksum"]);
    assert_eq!(files_in(folder.path()), ["a.mp4", "a.webm", "chart.toml"]);
    for (name, codec) in [("a.mp4", "h264"), ("a.webm", "vp9")] {
        let path = folder.path().join(name);
        let stream = probe(&path);
        let keys = [
            "codec_name",
            "r_frame_rate",
            "pix_fmt",
            "color_range",
            "color_space",
            "color_primaries",
            "color_transfer",
        ];
        assert_eq!(
            keys.map(|key| &stream[key]),
            [codec, "60/1", "yuv420p", "tv", "bt709", "bt709", "iec61966-2-1"].map(Value::from).each_ref()
        );
        let frames = decode(&path);
        assert_eq!(frames.iter().map(tick_of).collect::<Vec<_>>(), Vec::from_iter(0..=20), "{name}");
        // The other matrix, BT.601, would be off by over 20.
        CHART_COLORS.iter().for_each(|&([x, y], color)| assert_color(frames[20].pixel(x, y), color, 5));
    }
}

#[test]
fn a_video_takes_any_size_and_any_name() {
    for (size, even) in [([161, 79], [162, 80]), ([1, 1], [2, 2])] {
        let folder = folder_with_chart();
        // A colon cannot be in a name on Windows.
        let inner = if cfg!(windows) { "-i" } else { "pipe:1" };
        fs::create_dir(folder.path().join(inner)).unwrap();
        let [width, height] = size;
        let run = format!("run chart.toml --ticks 0 --size {width}x{height} --out=-y%d.mp4 --out={inner}/-f.webm");
        assert_mentions(stderr(command(folder.path(), &run).assert().success()), &["even sides"]);
        for (name, size) in [("-y%d.mp4".into(), even), (format!("{inner}/-f.webm"), size)] {
            let stream = probe(&folder.path().join(name));
            assert_eq!([&stream["width"], &stream["height"]], size);
            assert_eq!(stream["nb_read_frames"], "1");
        }
    }
}

#[test]
fn numbered_frames_and_a_gif_each_keep_their_own_pace() {
    let folder = folder_with_chart();
    fs::write(folder.path().join("f-003.png"), "older").unwrap();
    let run = "run chart.toml --ticks 8 --size 160x80 --every 3 --out f-%03d.png --out a.gif";
    assert_mentions(stderr(command(folder.path(), run).assert().success()), &["f-003.png", "not from this run"]);
    let names = files_in(folder.path());
    assert_eq!(names, ["a.gif", "chart.toml", "f-000.png", "f-001.png", "f-002.png", "f-003.png"]);
    let ticks: Vec<_> = names[2..5].iter().map(|name| tick_of(&open_png(&folder.path().join(name)))).collect();
    assert_eq!(ticks, [0, 3, 6]);
    assert_eq!(decode(&folder.path().join("a.gif")).iter().map(tick_of).collect::<Vec<_>>(), [0, 2, 4, 6, 8]);
}

#[test]
fn a_view_shows_that_part_of_the_world_in_its_proportions() {
    let folder = folder_with_chart();
    command(folder.path(), "run chart.toml --ticks 0 --view 40,-10,80,40 --out a.png --out a.mp4").assert().success();
    for picture in [open_png(&folder.path().join("a.png")), decode(&folder.path().join("a.mp4")).remove(0)] {
        assert_eq!(picture.size, UVec2::new(320, 160));
        // The green square's corner is at 44,4 in the world, and the blue one ends at 116.
        assert_color(picture.pixel(28, 68), [0, 255, 0], 12);
        assert_color(picture.pixel(240, 120), [0, 0, 255], 12);
        [(12, 60), (20, 52), (308, 150)].iter().for_each(|&(x, y)| assert_color(picture.pixel(x, y), [32, 48, 64], 12));
    }
}

#[test]
fn colours_show_speed_or_pressure_when_asked() {
    let folder = folder_with_chart();
    let run = "run chart.toml --ticks 2 --size 160x80 --color-by speed --out a.png --out a.mp4";
    command(folder.path(), run).assert().success();
    for picture in [open_png(&folder.path().join("a.png")), decode(&folder.path().join("a.mp4")).remove(2)] {
        assert_color(picture.pixel(20, 20), ramp_color(0.0).0, 6);
        assert_color(picture.pixel(24, 60), ramp_color(1.0).0, 6);
    }

    let rows: String = (0..8).map(|row| format!("10,{},10\n", 150 - 20 * row)).collect();
    fs::write(folder.path().join("stack.csv"), format!("x,y,radius\n{rows}")).unwrap();
    let run = "run stack.csv --set size=[20,160] --ticks 60 --size 20x160 --color-by pressure --out b.png";
    command(folder.path(), run).assert().success();
    let picture = open_png(&folder.path().join("b.png"));
    let steps_up_the_ramp = |y| {
        let distance = |step: &u32| {
            let ramp = ramp_color(f64::from(*step) / 127.0).0;
            ramp.iter().zip(picture.pixel(10, y)).map(|(a, b)| u32::from(a.abs_diff(b))).sum::<u32>()
        };
        (0..128).min_by_key(distance).unwrap()
    };
    let steps = [12, 72, 132].map(steps_up_the_ramp);
    assert!(steps[0] < steps[1] && steps[1] < steps[2], "{steps:?}");
}

/// Writes `flag.png`: three stripes, of which the last is transparent.
fn write_flag(folder: &Path) {
    let stripes = [[255, 0, 0, 255], [0, 255, 0, 255], [9, 9, 9, 0]];
    let mut encoder = png::Encoder::new(fs::File::create(folder.join("flag.png")).unwrap(), 3, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(stripes.as_flattened()).unwrap();
}

/// The colour that the flag gives a ball of the colour `#123456` that ends at `x`, in a world 200 px wide.
fn flag_color(x: f64) -> [u8; 3] {
    [[255, 0, 0], [0, 255, 0], [0x12, 0x34, 0x56]][(x / 200.0 * 3.0) as usize]
}

#[test]
fn painted_balls_have_from_the_start_the_colour_of_the_place_where_they_end() {
    let folder = tempdir().unwrap();
    let scene = "world = { size = [200, 100] }\n\
                 swarm = [{ count = 400, radius = [2.5, 3], speed = [0, 300], retention = 0.5, color = \"#123456\" }]";
    fs::write(folder.path().join("heap.toml"), scene).unwrap();
    write_flag(folder.path());

    let run = "run heap.toml --ticks 60 --size 800x400 --every 60 --paint flag.png --out end.csv --out f%d.png";
    command(folder.path(), run).assert().success();
    command(folder.path(), "run heap.toml --ticks 60 --out plain.csv").assert().success();
    command(folder.path(), "run heap.toml --ticks 0 --out start.csv").assert().success();
    let [end, plain, start] =
        ["end.csv", "plain.csv", "start.csv"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
    assert_eq!(column(&end, "x"), column(&plain, "x"));

    let first_frame = open_png(&folder.path().join("f0.png"));
    let starts = column(&start, "x").into_iter().zip(column(&start, "y"));
    for ((row, end_x), (x, y)) in end.lines().skip(1).zip(column(&end, "x")).zip(starts) {
        let color = flag_color(end_x);
        assert_mentions(row, &[&ballstorm::scene::Color(color).to_string()]);
        assert_color(first_frame.pixel((4.0 * x) as u32, (4.0 * y) as u32), color, 1);
    }
}

#[test]
fn balls_from_emitters_are_painted_while_a_sink_takes_others_and_too_few_get_a_note() {
    let folder = tempdir().unwrap();
    // The second emitter pours into the sink, so that the store is compacted several times among the first one's balls.
    let scene = "world = { size = [200, 100] }\nsink = [{ box = [0, 0, 200, 20] }]
        emitter = [
            { position = [100, 40], rate = 300, width = 150, velocity = [0, 100], radius = 3, color = '#123456' },
            { position = [100, 24], rate = 3000, width = 190, velocity = [0, -300], radius = 1.5 },
        ]";
    fs::write(folder.path().join("fed.toml"), scene).unwrap();
    write_flag(folder.path());
    let run = |ticks| {
        let arguments = format!("run fed.toml --ticks {ticks} --paint flag.png --out end.csv");
        stderr(command(folder.path(), &arguments).assert().success())
    };
    assert_mentions(run(1), &["--paint", "0.1% of the picture"]);
    assert!(!run(70).contains("--paint"));
    let end = fs::read_to_string(folder.path().join("end.csv")).unwrap();
    let all = end.lines().skip(1).zip(column(&end, "x")).zip(column(&end, "radius"));
    let poured = Vec::from_iter(all.filter(|(_, radius)| *radius == 3.0));
    assert!(poured.len() > 200 && column(&end, "id").last() > Some(&3000.0), "{}", poured.len());
    for ((row, x), _) in poured {
        assert_mentions(row, &[&ballstorm::scene::Color(flag_color(x)).to_string()]);
    }
}

#[test]
fn options_that_cannot_apply_are_refused_and_nothing_is_written() {
    let folder = folder_with_chart();
    let cases: &[(&str, &[&str])] = &[
        ("--view 0,0,10,10", &["--view", "--out FILE.png"]),
        ("--color-by speed --out a.csv", &["--color-by", "--out FILE.png"]),
        ("--view 0,0,10 --out a.png", &["X,Y,WIDTH,HEIGHT"]),
        ("--view 0,0,10,0 --out a.png", &["the width and the height"]),
        ("--view nan,0,10,10 --out a.png", &["X and Y"]),
        ("--view -20,0,10,10 --out a.png", &["outside the 160x80 world"]),
        ("--color-by mass --out a.png", &["own, speed, pressure"]),
        ("--color-by pressure --out a.png", &["--collisions on"]),
        ("--every 2 --out a.mp4", &["--every", "frame-%04d.png"]),
        ("--out nowhere/%d.png", &["nowhere", "create it"]),
        ("--out %d.png --out 0.png", &["two outputs"]),
        ("--paint a.png", &["--paint", "--out"]),
        ("--paint a.png --out b.png", &["a.png", "cannot read"]),
        ("--paint chart.toml --out b.png", &["chart.toml", "not a PNG or a JPEG"]),
        ("--paint old.png --out ./old.png", &["old.png", "would replace"]),
        ("--paint old.png --out b.png --color-by speed", &["--color-by", "--paint"]),
    ];
    fs::write(folder.path().join("old.png"), "precious").unwrap();
    for (arguments, parts) in cases {
        let refusal = command(folder.path(), &format!("run chart.toml {arguments}")).assert().code(2).stdout("");
        assert_mentions(stderr(refusal), parts);
    }
    assert_eq!(files_in(folder.path()), ["chart.toml", "old.png"]);
}

#[cfg(unix)]
mod processes {
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    use super::*;

    /// A folder for the PATH, whose `ffmpeg` lists these `encoders` and otherwise runs `script`.
    fn fake_ffmpeg(encoders: &str, script: &str) -> TempDir {
        let folder = tempdir().unwrap();
        let text = format!("#!/bin/sh\ncase \"$*\" in *-encoders) echo {encoders}; exit;; esac\n{script}\n");
        let program = folder.path().join("ffmpeg");
        fs::write(&program, text).unwrap();
        fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
        folder
    }

    #[test]
    fn a_missing_encoder_is_said_before_the_run() {
        let folder = tempdir().unwrap();
        for (path, lack) in [(tempdir().unwrap(), "needs ffmpeg"), (fake_ffmpeg("libx264rgb", ""), "no libx264 ")] {
            let mut run = command(folder.path(), "run classic --ticks 1e12 --out a.mp4");
            assert_mentions(stderr(run.env("PATH", path.path()).assert().code(3)), &["a.mp4", lack]);
        }
        assert!(files_in(folder.path()).is_empty());
    }

    #[test]
    fn an_encoder_that_fails_is_quoted_and_costs_no_other_file() {
        // One fails at once, which must stop an endless run. The other fails after the last frame.
        for (ticks, first) in [("1e12", ":"), ("2", "while read -r _; do :; done")] {
            let folder = folder_with_chart();
            fs::write(folder.path().join("a.mp4"), "precious").unwrap();
            let path = fake_ffmpeg("libx264", &format!("{first}; echo the disk is full >&2; exit 1"));
            let arguments = format!("run chart.toml --ticks {ticks} --size 32x16 --out a.mp4 --out a.csv --out a.gif");
            let failure = command(folder.path(), &arguments).env("PATH", path.path()).assert().code(2);
            assert_mentions(stderr(failure), &["a.mp4: cannot write it: ffmpeg failed", "the disk is full"]);
            assert_eq!(files_in(folder.path()), ["a.csv", "a.gif", "a.mp4", "chart.toml"]);
            assert_eq!(fs::read_to_string(folder.path().join("a.mp4")).unwrap(), "precious");
        }
    }

    #[test]
    fn ctrl_c_leaves_videos_that_play_to_the_last_tick() {
        let folder = folder_with_chart();
        let arguments =
            "run chart.toml --ticks 1e12 --json --size 160x80 --out a.mp4 --out a.webm --out %d.png --every 30";
        let mut run = command(folder.path(), arguments);
        let mut child = run.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        while !folder.path().join("1.png").exists() {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        // A terminal signals the whole process group.
        Command::new("sh").arg("-c").arg(format!("kill -INT -{}", child.id())).assert().success();
        let ended = child.wait_with_output().unwrap().assert().code(130);
        let ticks = serde_json::from_slice::<Value>(&ended.get_output().stdout).unwrap()["ticks"].as_u64().unwrap();
        for name in ["a.mp4", "a.webm"] {
            assert_eq!(probe(&folder.path().join(name))["nb_read_frames"], (ticks + 1).to_string());
        }
        assert!(files_in(folder.path()).iter().all(|name| !name.ends_with(".draft")));
    }
}
