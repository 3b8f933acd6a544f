//! Small random scenes of every scale, checked against what physics requires of any scene.
//! `RANDOM_SCENES=FIRST..END` runs other seeds.
//!
//! Each scene is laid out in units of its smallest radius, which is from 0.0002 to 100 px, so no length is special.

use std::f64::consts::PI;
use std::fmt::Write;

use ballstorm::scene::Ball;
use ballstorm::sim::Simulation;
use fastrand::Rng;

use crate::support::*;

const COUNT: u32 = 200;

fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * rng.f64()
}

/// Draws a number between `low` and `high` whose logarithm is uniform.
fn log_between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    between(rng, low.ln(), high.ln()).exp()
}

/// Returns the TOML for two pegs and a sloping shelf just below the height `top`. Half of the time, and always in a
/// narrow world, it returns no obstacles.
fn obstacles(rng: &mut Rng, radius: f64, width: f64, top: f64) -> String {
    if width < 24.0 * radius || rng.bool() {
        return String::new();
    }
    let [left, right, low, peg] = [0.1 * width, 0.4 * width, top + 4.0 * radius, 1.5 * radius];
    format!(
        "[[obstacle]]; segment = [{left}, {top}, {right}, {low}]; thickness = {radius}
         [[obstacle]]; circle = [{}, {low}, {peg}]; [[obstacle]]; box = [{}, {top}, {peg}, {peg}];",
        0.6 * width,
        0.85 * width
    )
}

/// The outcome of a run. `energies` has the energy after each tick, divided by the energy at the start.
struct Run {
    sim: Simulation,
    energies: Vec<f64>,
    start: Vec<Ball>,
    end: Vec<Ball>,
}

/// Runs a scene and checks, after every tick, what must hold in any scene. Failures are appended to `faults`.
fn run(world: &str, rest: &str, ticks: u32, faults: &mut String) -> Run {
    let mut sim = start(&colliding_scene(world, rest));
    let (first, start) = (sim.measure().unwrap().energy(), balls(&sim));
    let (mut energies, mut deepest, mut inside) = (Vec::new(), 0.0_f64, 0.0_f64);
    for _ in 0..ticks {
        let now = after(&mut sim, 1);
        let totals = sim.measure().unwrap();
        require(faults, totals.invalid == 0, format_args!("invalid balls at tick {}", sim.tick()));
        energies.push(totals.energy() / first);
        deepest = deepest.max(largest(&overlaps(&now)));
        for (ball, obstacle) in now.iter().flat_map(|ball| sim.obstacles().iter().map(move |it| (ball, it))) {
            inside = inside.max(1.0 - obstacle.outline.distance_to(ball.position) / f64::from(ball.radius));
        }
    }
    require(faults, largest(&energies) <= 1.01, format_args!("energy rose to {:.3}", largest(&energies)));
    require(faults, deepest <= MAX_OVERLAP, format_args!("an overlap of {deepest:.2}"));
    require(faults, inside <= 0.02, format_args!("a ball {inside:.2} radii into an obstacle"));
    Run { end: balls(&sim), sim, energies, start }
}

/// Appends the message `otherwise` to `faults` unless the condition holds.
fn require(faults: &mut String, holds: bool, otherwise: std::fmt::Arguments) {
    if !holds {
        write!(faults, "{otherwise}; ").unwrap();
    }
}

/// Elastic balls keep their energy, at any cover, speed, mix of masses and sizes, and under gravity.
fn gas(rng: &mut Rng, radius: f64, faults: &mut String) -> String {
    let heavy = rng.choice([1.0, 1.0, 10.0, 1000.0]).unwrap();
    // Light balls end up faster by the square root of the ratio of masses.
    let speed = log_between(rng, 1.0, 300.0 / f64::powf(heavy, 0.25)) * radius;
    let gravity = if rng.f64() < 0.4 { log_between(rng, 10.0, 600.0) * radius } else { 0.0 };
    // A slow gas collides only if gravity heats it.
    let speed = if gravity > 0.0 { speed } else { speed.max(5.0 * radius) };
    let (cover, has_giants) = (between(rng, 0.05, 0.65), rng.bool());
    let cells = (f64::from(COUNT) * PI / cover).sqrt() / 2.01;
    let (width, top) = (2.01 * radius * cells.ceil(), 18.0 * radius);
    let ball = format!("speed = {speed}; retention = 1; friction = 0");
    let swarm = |mass| {
        format!(
            "[[swarm]]; count = {}; radius = {radius}; mass = {mass}; {ball}; region = [0, {top}, {width}, {width}];",
            COUNT / 2
        )
    };
    let mut rest = swarm(1.0) + &swarm(heavy);
    if has_giants {
        rest += &format!(
            "[[ball]]; position = [{0}, {0}]; radius = {0}; mass = 50; retention = 1; friction = 0;",
            8.0 * radius
        );
        rest += &format!(
            "[[ball]]; position = [{}, {1}]; radius = {1}; mass = 2; retention = 1; friction = 0;",
            20.0 * radius,
            3.0 * radius
        );
    } else {
        rest += &obstacles(rng, radius, width, 6.0 * radius);
    }
    let world = format!("size = [{width}, {}]; gravity = [0, {gravity}]", width + top);
    let Run { energies, start, end, .. } = run(&world, &rest, 120, faults);

    // docs/contacts.md allows 1% after 600 ticks, so these 120 ticks are allowed a fifth of that.
    require(
        faults,
        energies.iter().all(|energy| (energy - 1.0).abs() <= 0.002),
        format_args!("energy {:?}", energies.last()),
    );
    let turned = start.iter().zip(&end).filter(|(a, b)| (a.velocity.length() / b.velocity.length() - 1.0).abs() > 0.01);
    require(faults, turned.count() > COUNT as usize / 4, format_args!("the balls did not collide"));
    format!("[world]; {world}; {rest}")
}

/// Dropped balls come to rest, hold the scene's overlap, and cost what their weight needs.
fn pile(rng: &mut Rng, radius: f64, faults: &mut String) -> String {
    let (depth, gravity) = (log_between(rng, 4.0, 40.0), log_between(rng, 200.0, 4000.0) * radius);
    let (ratio, retention, widest) =
        (rng.choice([1.0, 1.0, 4.0, 15.0]).unwrap(), between(rng, 0.0, 0.85), radius * between(rng, 1.0, 2.0));
    let width = (f64::from(COUNT) / depth * (radius + widest)).max(4.1 * ratio * radius);
    let height = 1.5 * f64::from(COUNT) * (2.0 * widest).powi(2) / width + 8.0 * widest;
    let top = if ratio > 1.0 { 6.2 * ratio * radius } else { 0.0 };
    let mut rest = format!(
        "[[swarm]]; count = {COUNT}; radius = [{radius}, {widest}]; region = [0, {top}, {width}, {height}]
         retention = {retention};"
    );
    if ratio > 1.0 {
        for (count, size) in [(2, ratio), (3, ratio / 3.0)] {
            rest += &format!(
                "[[swarm]]; count = {count}; radius = {}; region = [0, 0, {width}, {top}]; retention = {retention};",
                size * radius
            );
        }
    }
    let shelves = obstacles(rng, radius, width, top + height + 2.0 * radius);
    let floor = top + height + if shelves.is_empty() { 0.0 } else { 16.0 * radius };
    let (world, rest) = (format!("size = [{width}, {floor}]; gravity = [0, {gravity}]"), rest + &shelves);
    let Run { mut sim, end, .. } = run(&world, &rest, 480, faults);

    let overlap = mean(&overlaps(&end));
    require(faults, overlap <= MAX_MEAN_OVERLAP, format_args!("mean overlap {overlap:.3}"));
    // The documented speed is for piles whose smallest radius is 2 px.
    let speed = rms_speed(&end) / radius;
    require(faults, speed <= SETTLED_SPEED / 2.0, format_args!("still moving at {speed:.2} radii/s"));
    let before = sim.substeps();
    sim.advance(1).unwrap();
    let (substeps, enough) =
        (sim.substeps() - before, (0.22 * ((depth + 2.0 * ratio) * gravity / radius).sqrt()).max(16.0));
    require(
        faults,
        substeps as f64 <= enough.max(2.0 * ratio),
        format_args!("{substeps} substeps, where {enough:.0} are plenty"),
    );
    format!("[world]; {world}; {rest}")
}

/// A ball of any size, mass and speed that crashes into a bed swallows none of it.
fn crash(rng: &mut Rng, radius: f64, faults: &mut String) -> String {
    let (ratio, retention, gravity) =
        (log_between(rng, 1.0, 25.0), between(rng, 0.0, 1.0), log_between(rng, 300.0, 2000.0));
    let (density, speed) = (log_between(rng, 0.1, 100.0), log_between(rng, 100.0, 5000.0));
    let width = (log_between(rng, 2.5, 8.0) * ratio).clamp(30.0, 120.0).max(2.5 * ratio);
    let bed = 4.0 * f64::from(COUNT) * 13.0 / width;
    // The ball starts half a second above the bed, so that the bed has fallen before it arrives.
    let drop = speed * 0.5 + 0.125 * gravity;
    let [width, bed, drop, big] = [width, bed, drop, ratio].map(|length| length * radius);
    let (top, mass) = (drop + 2.0 * big, density * ratio * ratio);
    let world = format!("size = [{width}, {}]; gravity = [0, {}]", top + bed, gravity * radius);
    let rest = format!(
        "[[swarm]]; count = {}; radius = [{radius}, {}]; mass = 1; retention = {retention};
         region = [0, {top}, {width}, {bed}];
         [[ball]]; position = [{}, {big}]; velocity = [0, {}]; radius = {big}; mass = {mass}; retention = {retention};",
        4 * COUNT,
        1.5 * radius,
        0.45 * width,
        speed * radius
    );
    run(&world, &rest, 70, faults);
    format!("[world]; {world}; {rest}")
}

/// Runs one kind of scene for each seed. `kind` takes the smallest radius, records any faults, and returns its TOML.
fn check(kind: fn(&mut Rng, f64, &mut String) -> String) {
    let seeds = std::env::var("RANDOM_SCENES").unwrap_or("0..8".into());
    let (first, end) =
        seeds.split_once("..").map(|(first, end)| (first.parse().unwrap(), end.parse().unwrap())).unwrap();
    let wrong = (first..end).filter_map(|seed: u64| {
        let (mut rng, mut faults) = (Rng::with_seed(seed), String::new());
        let radius = log_between(&mut rng, 2e-4, 100.0);
        let scene = kind(&mut rng, radius, &mut faults);
        (!faults.is_empty()).then(|| format!("seed {seed}: {faults}\n{scene}"))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn any_elastic_gas_keeps_its_energy() {
    check(gas);
}

#[test]
fn any_pile_comes_to_rest_at_its_overlap() {
    check(pile);
}

#[test]
#[ignore = "slow; scripts/test-slow runs it"]
fn any_ball_crashes_into_a_bed_without_swallowing_it() {
    check(crash);
}
