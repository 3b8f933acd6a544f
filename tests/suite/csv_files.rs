//! CSV in and out.

use std::fs;

use ballstorm::Result;
use ballstorm::files::{CSV_HEADER, import_csv, parse_csv, write_csv_rows};
use ballstorm::glam::{DVec2, Vec2};
use ballstorm::runner::SceneRequest;
use ballstorm::scene::{Ball, Color, Scene, Shape, World};
use proptest::prelude::*;

use crate::support::*;

fn parse(text: &str, world: &World) -> Result<Vec<Ball>> {
    let mut balls = Vec::new();
    parse_csv("balls.csv", text, world, &mut balls).map(|()| balls)
}

fn export(balls: &[Ball]) -> String {
    let mut bytes = format!("{CSV_HEADER}\n").into_bytes();
    write_csv_rows(&mut bytes, 0, balls).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn a_file_as_a_spreadsheet_saves_it_reads_as_a_clean_one() {
    let world = World::default();
    let expected = [
        Ball {
            velocity: Vec2::new(-1.5, 0.0),
            color: Color([255, 0, 0]),
            shape: Shape::Square,
            ..Ball::new(&world, 0, DVec2::new(10.25, 20.0), 2.5)
        },
        Ball::new(&world, 1, DVec2::new(30.0, 1000.125), 3.0),
    ];
    let clean = "x,y,vx,radius,color,shape\n10.25,20,-1.5,2.5,red,square\n30,1000.125,,,,\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{}", clean.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        clean.into(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.replace("1000.125", "\"1,000.125\"").replace('-', "−"),
        clean.replace(',', ";").replace('.', ",").replace("1000", "1.000"),
        clean.replace(',', ";").replace('.', ",").replace("1000", "1\u{a0}000"),
        clean.replace(',', ";").replace('.', ","),
        clean.replace(',', "\t").replace('.', ","),
        clean.replace(',', " , ").to_uppercase(),
        format!("My balls, January;\n\n,,\n{}", clean.replace('\n', "\n\n,,,\n")),
        "note,Shape,Y,X,color,radius,vx\n\
         \"a, b\",square,20,\"10,25\",\"rgb(255, 0, 0)\",\"2,5\",\"-1,5\"\n,,\"1000,125\",30"
            .into(),
    ];
    let file = tempfile::NamedTempFile::new().unwrap();
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        fs::write(&file, &bytes).unwrap();
        let mut balls = Vec::new();
        import_csv(file.path(), &world, &mut balls).unwrap();
        assert_eq!(balls, expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_file_as_a_scientific_tool_saves_it_reads_as_a_clean_one() {
    let world = World::default();
    let expected = parse("x,y,radius\n100,50,20\n200,50,35", &world).unwrap();
    let texts = [
        "# x,y,radius\n1.0e+02,5.0e+01,2.0e+01\n2.0e+02,5.0e+01,3.5e+01\n",
        "#radius,x,y\n20,100,50\n35,200,50\n# radius,x,y",
        "# x y radius\n1.0e+02 5.0e+01 2.0e+01\n2.0e+02 5.0e+01 3.5e+01\n",
        "# x (m)  y (m)  r (m)\n  100  50  20\n  200  50  35 \n",
        "# Grains at x and y\n# y,x\n\nx;y;r\n100;50;20\n200;50;35",
        "# y,x\nx,y,z,r\n100,50,0,20\n  # a 3,\"5 inch gap\n#150,50,0,9\n200,50,0,35\n# two grains",
        "\"# made, once\",,\nx,y,diameter\n100,50,40\n\"# a, b\",,\n200,50,70",
        "id,x,y,r\n#first, the small one, then\n0,100,50,20\n# 5,150,50,9\n#1,200,50,35",
        "X (m),Y [m],Radius(metres),vx (m s^-1),mass (kg)\n100,50,20,0,400\n200,50,35,0,1225",
        "\"radius\",\"Velocity:0\",\"Points:0\",\"Points:1\",\"Points:2\"\n20,0,100,50,0\n35,0,200,50,0",
        "r,x (mm),x,y,diameter,radius\n1,1,100,50,1,20\n1,1,200,50,1,35",
        "#,x,y,radius\n1,100,50,20\n2,200,50,35",
        &format!("{}x,y,r\n100,50,20\n200,50,35", "# log\n".repeat(500)),
    ];
    for text in texts {
        for text in [text.into(), format!("\u{feff}{}", text.replace('\n', "\r\n")), text.replace('\n', "\r")] {
            assert_eq!(parse(&text, &world).unwrap(), expected, "{text}");
        }
    }
}

#[test]
fn a_colour_is_no_comment_and_red_is_no_radius() {
    let first = |text| parse(text, &World::default()).unwrap()[0];
    assert_eq!(first("color,x,y\n# #00ff00,9,9\n#ff0000,5,5").color, Color([255, 0, 0]));
    assert_eq!(first("x,y,r,g,b\n5,5,255,0,0").radius, Ball::DEFAULT_RADIUS);
    assert_eq!(first("x,y,r,theta\n30,40,50,53").radius, Ball::DEFAULT_RADIUS);
}

#[test]
fn a_bad_cell_is_refused_with_its_row_and_column() {
    let cases: &[(&str, &[&str])] = &[
        ("a,b\n1,2", &["balls.csv", "columns x and y"]),
        ("title\r\n\r\nx,y\r\n1,2\r\n\r\n3,abc\r\n", &["row 6, column y", "\"abc\" is not a number"]),
        ("x,y,vy\n1,2,NaN", &["row 2, column vy", "NaN"]),
        ("x,y,radius\n1,2,-1", &["row 2, column radius", "-1"]),
        ("x,y\n,2", &["row 2, column x", "empty"]),
        ("x,y,shape\n1,2,sqare", &["row 2, column shape", "`square`"]),
        ("x,y,X\n1,2,3", &["row 1, column x", "twice"]),
        ("x,y\n1,5,2,5", &["row 2", "more cells"]),
        ("x,y\n\"1,234\",2", &["row 2, column x", "ambiguous"]),
        ("x;y\n1.234;2\n5;2,5", &["row 3, column y", "one decimal mark"]),
        ("\n", &["it is empty"]),
        ("x,y\n1,2\n#N/A,#N/A", &["row 3, column x", "\"#N/A\" is not a number"]),
        ("# x,y,diameter\n# none\n1,2,-4", &["row 3, column diameter", "half of it is -2"]),
        ("x (m),y (m),r (mm)\n1,2,3", &["row 1", "\"x (m)\" and \"r (mm)\" have different units"]),
        ("x,y,vx (px/frame)\n1,2,3", &["row 1", "not per second"]),
        ("# x,y\n100 200", &["row 2", "not separated by ','"]),
        ("# the x and y of each\n1 2 3 4", &["row 2", "4 cells under 6 headings"]),
        ("#\tx\ty\tr\n1\t2\t3", &["row 2", "3 cells under 4 headings"]),
    ];
    for (text, parts) in cases {
        assert_mentions(parse(text, &World::default()).unwrap_err(), parts);
    }
}

#[test]
fn ids_run_through_listed_balls_then_imports_then_swarms() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("two.csv"), "id,x,y,radius\n9,100,100,2\n4,200,100,3").unwrap();
    let toml =
        "[[swarm]]\ncount = 1\nradius = 4\n[[import]]\nfile = 'two.csv'\n[[ball]]\nposition = [9, 9]\nradius = 1";
    fs::write(folder.path().join("scene.toml"), toml).unwrap();
    let sim = start(&SceneRequest::named(folder.path().join("scene.toml")).load().unwrap());
    assert_eq!(balls(&sim).iter().map(|ball| ball.radius).collect::<Vec<_>>(), [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn a_bare_csv_gets_the_default_world_enlarged_as_needed() {
    let file = tempfile::Builder::new().suffix(".CSV").tempfile().unwrap();
    for (row, size) in
        [("1917.7,1077.7,2.3", [1920.0, 1080.0]), ("5000,10,10", [5010.0, 1080.0]), ("900,900,900", [1920.0, 1800.0])]
    {
        fs::write(&file, format!("x,y,radius\n{row}")).unwrap();
        assert_eq!(SceneRequest::named(file.path()).load().unwrap().world.size.to_array(), size);
    }
}

#[test]
fn a_bare_csv_about_the_origin_is_shifted_into_the_world_together() {
    let file = tempfile::Builder::new().suffix(".csv").tempfile().unwrap();
    let cases: &[(_, &[&str], _, _)] = &[
        ("-0.25,-0.5\n0.25,0.5", &[], [[3.0, 3.0], [3.5, 4.0]], 1920.0),
        ("0.25,0.5\n0.75,1", &[], [[3.0, 3.0], [3.5, 3.5]], 1920.0),
        ("-2000,50\n2000,60", &[], [[3.0, 50.0], [4003.0, 60.0]], 4006.0),
        ("-40,50\n40,60", &["size=[100,100]"], [[3.0, 50.0], [83.0, 60.0]], 100.0),
        ("10,-500\n20,60", &["ceiling=open"], [[10.0, -500.0], [20.0, 60.0]], 1920.0),
        ("0,50\n20,60", &[], [[0.0, 50.0], [20.0, 60.0]], 1920.0),
    ];
    for (rows, settings, positions, width) in cases {
        fs::write(&file, format!("x,y\n{rows}")).unwrap();
        let settings = settings.iter().map(|text| text.parse().unwrap()).collect();
        let scene = SceneRequest { settings, ..SceneRequest::named(file.path()) }.load().unwrap();
        assert_eq!(scene.balls.iter().map(|ball| ball.position.to_array()).collect::<Vec<_>>(), positions);
        assert_eq!(scene.world.size.x, *width);
    }
}

#[test]
fn an_import_that_lies_mostly_outside_is_refused_with_the_remedy() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("scene.toml"), "import = [{ file = 'a.csv' }]").unwrap();
    let load = |rows: &str| {
        fs::write(folder.path().join("a.csv"), format!("x,y\n{rows}")).unwrap();
        SceneRequest::named(folder.path().join("scene.toml")).load()
    };
    let about_the_origin = load("-0.3,-0.1\n0,-0.1\n0.3,0.2").unwrap_err();
    assert_mentions(about_the_origin, &["a.csv", "2 of its 3 balls", "x from -0.3 to 0.3", "add an offset"]);
    assert_mentions(load("5000,10").unwrap_err(), &["1920x1080", "larger `size`"]);
    assert_eq!(load("-50,10\n10,10\n20,10").unwrap().balls[1].position, DVec2::splat(10.0));
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn export_import_and_export_again_gives_the_same_rows(seed: u32, width in 200.0..1e7, ticks in 0..90_u32) {
        let world = format!("seed = {seed}; size = [{width}, 300]; ceiling = 'open'; floor = 'respawn'");
        let swarm = "[[swarm]]\ncount = 500\nspeed = [0, 2000]\nradius = [0.1, 40]\n\
                     retention = [0, 1]\nshape = ['circle', 'triangle']";
        let scene = free_scene(&world, swarm);
        let first = export(&after(&mut start(&scene), ticks));
        let imported = Scene { balls: parse(&first, &scene.world)?, swarms: Vec::new(), ..scene };
        prop_assert!(export(&balls(&start(&imported))) == first);
    }
}
