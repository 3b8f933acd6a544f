//! Parsing, overriding and growing scenes. These need no GPU.

use ballstorm::Result;
use ballstorm::glam::{DVec2, Vec2};
use ballstorm::runner::{SceneRequest, parse_ids};
use ballstorm::scene::{BUILT_IN, Ceiling, Color, Grow, Scene, SceneFile, Setting, Span, parse_count};
use proptest::prelude::*;

use crate::support::*;

fn with_settings(toml: &str, settings: &[&str]) -> Result<Scene> {
    let settings: Vec<Setting> = settings.iter().map(|text| text.parse().unwrap()).collect();
    SceneFile::parse("test.toml", toml, &settings).map(|file| file.scene)
}

#[test]
fn defaults_follow_gravity_and_radius() {
    let default = scene("[[ball]]\nposition = [50, 50]");
    let (world, ball) = (&default.world, default.balls[0]);
    assert_eq!(
        (world.size, world.gravity, world.bounce_stop),
        (DVec2::new(1920.0, 1080.0), Vec2::new(0.0, 1800.0), 18.0)
    );
    assert_eq!((ball.radius, ball.mass, ball.retention, ball.friction), (3.0, 9.0, 0.8, 72.0));
    let moon = with_settings("[[ball]]\nposition = [50, 50]\nradius = 5.0", &["gravity=[300, 400]"]).unwrap();
    assert_eq!((moon.world.bounce_stop, moon.balls[0].friction, moon.balls[0].mass), (5.0, 20.0, 25.0));
}

#[test]
fn classic_is_the_four_balls() {
    let classic = SceneRequest::named("classic").load().unwrap();
    assert_eq!(
        (classic.world.size, classic.world.ceiling, classic.world.collisions),
        (DVec2::new(990.0, 790.0), Ceiling::Open, false)
    );
    let rows: Vec<_> =
        classic.balls.iter().map(|b| (b.position.x, b.radius, b.mass, b.retention, b.friction, b.color)).collect();
    let expected = [
        (45.0, 30.0, 100.0, 0.95, 72.0, Color([0, 0, 255])),
        (495.0, 50.0, 300.0, 0.9, 108.0, Color([0, 128, 0])),
        (195.0, 40.0, 200.0, 0.8, 144.0, Color([128, 0, 128])),
        (695.0, 60.0, 500.0, 0.7, 360.0, Color([255, 0, 0])),
    ];
    assert_eq!(rows, expected);
}

#[test]
fn a_bad_scene_is_refused_with_its_line_and_a_remedy() {
    let cases: &[(&str, &[&str])] = &[
        ("[world]\n\ngravty = [0, 9]", &["test.toml, line 3", "gravty", "did you mean `gravity`"]),
        ("[[balls]]", &["line 1", "did you mean `ball`"]),
        ("gravity = [0, 9]", &["line 1", "under a [world]"]),
        ("[world]\ndrag = nan", &["line 2", "`drag` is NaN", "from 0 to 1000"]),
        ("[world]\nsize = [10]", &["line 2", "[width, height]"]),
        ("[world]\nceiling = 'opne'", &["line 2", "did you mean `open`"]),
        ("[world]\nsubsteps = 0", &["line 2", "from 1"]),
        ("[world]\nseed = 1.5", &["line 2", "whole number"]),
        ("[world]\nseed = = 1", &["line 2", "not valid TOML"]),
        ("\n[[ball]]\nradius = 3", &["line 2", "`position` is missing"]),
        ("[[ball]]\nposition = [1, inf]", &["line 2", "`position` is inf"]),
        ("[[ball]]\nposition = [1, 1]\nradius = -3", &["line 3", "`radius` is -3", "from 0.000001"]),
        ("[[ball]]\nposition = [1, 1]\nradius = 541", &["line 3", "wider than the 1920x1080 world", "at most 540"]),
        ("[[ball]]\nposition = [1, 1]\ncolor = 'tomatoe'", &["line 3", "not a CSS colour"]),
        ("[[swarm]]\ncount = -1", &["line 2", "0 or more"]),
        ("[[swarm]]\ncount = 1\nradius = [4, 2]", &["line 3", "write [2, 4]"]),
        ("[[swarm]]\ncount = 1\nretention = [0, 1.1]", &["line 3", "is 1.1", "0 to 1"]),
        ("[[swarm]]\ncount = 1\ncolor = []", &["line 3", "at least one"]),
        ("[[swarm]]\ncount = 1\nregion = [2000, 0, 10, 10]", &["line 3", "outside"]),
    ];
    for (toml, parts) in cases {
        assert_mentions(with_settings(toml, &[]).unwrap_err(), parts);
    }
}

#[test]
fn settings_reach_the_world_every_swarm_or_one_ball() {
    let toml = "[[ball]]\nposition = [9, 9]\n[[ball]]\nposition = [9, 9]\n\
                [[swarm]]\ncount = 1\n[[swarm]]\ncount = 2.0\nretention = 1";
    let set = with_settings(
        toml,
        &["ceiling=open", "world.background=#102030", "swarm.retention=0.5", "ball.1.mass=2", "swarm.0.count=5k"],
    )
    .unwrap();
    assert_eq!((set.world.ceiling, set.world.background), (Ceiling::Open, Color([0x10, 0x20, 0x30])));
    assert_eq!(
        set.swarms.iter().map(|swarm| (swarm.count, swarm.retention)).collect::<Vec<_>>(),
        [(5000, Span::from(0.5)), (2, Span::from(0.5))]
    );
    assert_eq!((set.balls[0].mass, set.balls[1].mass), (9.0, 2.0));

    for (setting, remedy) in [
        ("drg=1", "`drag`"),
        ("ball.2.mass=1", "0 to 1"),
        ("swarn.count=1", "`swarm`"),
        ("drag=-1", "from 0"),
        ("import.file=a", "no [[import]]"),
    ] {
        assert_mentions(with_settings(toml, &[setting]).unwrap_err(), &[setting, remedy]);
    }
}

#[test]
fn settings_reach_any_depth() {
    let toml = |gravity, speed, by, second| {
        format!(
            "world.gravity = [5, {gravity}]\nswarm = {{ count = 1 }}\n\
             [[obstacle]]\ncircle = [9, 9, 9]\npatrol = {{ by = [{by}, 0], speed = {speed} }}\n\
             [[obstacle]]\nbox = [0, 0, 5, 5]\n{second}"
        )
    };
    let plain = toml(6, 50, 10, "");
    for (setting, expected) in [
        ("obstacle.0.patrol.speed=200", toml(6, 200, 10, "")),
        ("obstacle.patrol.speed=200", toml(6, 200, 10, "")),
        ("obstacle.0.patrol.by.0=70", toml(6, 50, 70, "")),
        ("obstacle.1.patrol.by=[1,2]", toml(6, 50, 10, "patrol.by = [1, 2]")),
        ("gravity.1=900", toml(900, 50, 10, "")),
        ("swarm.0.count=2", plain.replace("count = 1", "count = 2")),
        ("player={position=[50,50]}", toml(6, 50, 10, "[player]\nposition = [50, 50]")),
    ] {
        assert_eq!(with_settings(&plain, &[setting]).unwrap(), scene(&expected), "{setting}");
    }
    for (setting, remedy) in [
        ("obstacle.0.patrol.sped=1", "`speed`"),
        ("obstacle.0.patrol.speed=-1", "from 0"),
        ("obstacle.1.patrol.speed=1", "`by` is missing"),
        ("obstacle.0.patrol.speed.x=1", "single value"),
        ("gravity.2=1", "0 to 1"),
        ("gravity.y=1", "gravity.0"),
        ("size.0=1", "set all of it"),
        ("obstacle..speed=1", "dots between"),
        (&format!("world{}=1", ".a".repeat(50_000)), "dots between"),
    ] {
        assert_mentions(with_settings(&plain, &[setting]).unwrap_err(), &[setting, remedy]);
    }
}

#[test]
fn counts_read_as_people_type_them() {
    let forms = [
        ("5000", 5000),
        ("5,000", 5000),
        ("5_000", 5000),
        ("250k", 250_000),
        ("4.1M", 4_100_000),
        ("1E6", 1_000_000),
        ("1b", 1_000_000_000),
        ("0", 0),
    ];
    for (text, count) in forms {
        assert_eq!(parse_count(text).unwrap(), count);
    }
    for text in ["", "-1", "1.5", "2,5M", "2,500M", "5.000", "1,00", "nan", "inf", "k", "1e3k"] {
        assert!(parse_count(text).is_err(), "{text}");
    }
}

#[test]
fn ids_are_sorted_and_joined() {
    assert_eq!(parse_ids("7, 0,5-9,10").unwrap(), [0..1, 5..11]);
    assert!(["", "9-5", "a", "4294967295"].iter().all(|text| parse_ids(text).is_err()));
}

#[test]
fn the_world_follows_the_count() {
    let grown = |count, grow| {
        let mut grown = scene("[[ball]]\nposition = [10, 20]\n[[swarm]]\ncount = 1000\nregion = [100, 0, 900, 540]");
        grown.set_count(count, grow);
        assert_eq!((grown.count(), grown.swarms[0].radius), (count + 1, Span::from(3.0)));
        [grown.world.size, grown.swarms[0].region.corner, grown.swarms[0].region.size, grown.balls[0].position]
            .map(<[f64; 2]>::from)
    };
    assert_eq!(grown(4000, Grow::Both), [[3840.0, 2160.0], [200.0, 0.0], [1800.0, 1080.0], [20.0, 40.0]]);
    assert_eq!(grown(250, Grow::Both), [[960.0, 540.0], [50.0, 0.0], [450.0, 270.0], [5.0, 10.0]]);
    assert_eq!(grown(4000, Grow::Wide), [[7680.0, 1080.0], [400.0, 0.0], [3600.0, 540.0], [40.0, 20.0]]);
    assert_eq!(grown(4000, Grow::None), [[1920.0, 1080.0], [100.0, 0.0], [900.0, 540.0], [10.0, 20.0]]);
}

#[test]
fn a_count_gives_emitters_more_and_smaller_balls_unless_a_swarm_takes_it() {
    let parse = |swarm, first, second| {
        let text = format!(
            "swarm = [{{ count = {swarm} }}]\nball = [{{ position = [5, 5] }}]
            emitter = [{{ position = [9, 9], {first} }}, {{ position = [99, 9], width = 50, {second} }}]"
        );
        SceneFile::parse("", &text, &[]).unwrap().scene
    };
    let (first, second) = ("rate = 100, radius = [4, 6]", "rate = 10, total = 400, radius = 3, mass = 8");
    let mut scene = parse(0, first, second);
    assert_eq!((scene.fed_count(), parse(1, first, second).fed_count()), (Some(1000), None));
    assert_eq!(scene.set_fed_count(4000), 4.0);
    assert_eq!(scene, parse(0, "rate = 400, radius = [2, 3]", "rate = 40, total = 1600, radius = 1.5, mass = 2"));
    scene.set_fed_count(1000);
    assert_eq!(scene, parse(0, first, second));
    let grown = SceneRequest { balls: Some(9000), grow: Grow::Wide, ..SceneRequest::named("cascade") };
    assert_mentions(grown.load().unwrap_err(), &["cascade", "--grow"]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_built_in_scene_is_valid_at_any_count(
        count in prop_oneof![0..20_u64, 0..1_000_000_000_u64],
        index in 0..BUILT_IN.len(),
    ) {
        let built_in = SceneRequest::named(BUILT_IN[index].name);
        let original = built_in.load().unwrap();
        let listed = if original.swarms.is_empty() { 0 } else { original.balls.len() as u64 };
        let scene = SceneRequest { balls: Some(count), ..built_in }.load().unwrap();
        match scene.fed_count() {
            // The radii and the rates of `cascade` have their limits at these counts.
            Some(fed) => assert_near(fed as f64 / count.clamp(387, 4_320_000) as f64, 1, 0.003),
            None => prop_assert_eq!(scene.count(), count + listed),
        }
        scene.validate()?;
    }
}
