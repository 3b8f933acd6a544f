use glam::Vec2;

use super::*;
use crate::scene::World;

const RADIUS: f32 = 2.0;

fn inputs(world: &World) -> PlanInputs<'_> {
    PlanInputs {
        world,
        count: 10_000,
        small_radius: RADIUS,
        smallest_radius: RADIUS,
        obstacle_speed: 0.0,
        least_steps: 1,
        is_holding: false,
    }
}

fn gas(usual_speed: f32, top_speed: f32) -> Statistics {
    let motions =
        Motions { usual_speed, top_speed, lightest: 1.0, heaviest: 1.0, least_retention: 1.0, ..Motions::default() };
    Statistics { motions, rounds: Rounds { steps: 1, ..Rounds::default() }, ..Statistics::default() }
}

/// The statistics that a tick with this `plan` would measure of a pile at rest. The pile has the scene's overlap when
/// its stiffness in substeps is `needed`.
fn pile(world: &World, plan: &Plan, needed: f32) -> Statistics {
    let loads = Loads {
        stiffness_in_substeps: plan.stiffness_in_substeps,
        mean_overlap: world.overlap * (needed / plan.stiffness_in_substeps.max(1.0)).powi(2),
        mass: 1e4,
        weight_over_support: 1.0,
        weight_over_stress: 0.5,
        ..Loads::default()
    };
    let motions = Motions { least_retention: 0.3, pressed_share: 1.0, ..gas(0.0, 0.0).motions };
    Statistics { motions, loads, ..Statistics::default() }
}

/// The plan after `ticks`, each of which is planned from what `measure` makes of the last but one.
fn after(
    planner: &mut Planner,
    inputs: &PlanInputs,
    ticks: u32,
    measure: impl Fn(&Plan) -> Statistics,
) -> Result<Plan> {
    let mut plans = [Plan::idle(RADIUS), Plan::idle(RADIUS)];
    for _ in 0..ticks {
        plans = [plans[1].clone(), planner.plan(inputs, &measure(&plans[0]))?];
    }
    Ok(plans[1].clone())
}

fn first_plan(world: &World, statistics: &Statistics) -> Plan {
    Planner::default().plan(&inputs(world), statistics).unwrap()
}

#[test]
fn a_gas_takes_steps_for_its_usual_speed_and_none_for_one_fast_ball() {
    let world = World::with_gravity(Vec2::ZERO);
    let plans = [gas(200.0, 400.0), gas(200.0, 10_000.0), gas(2000.0, 4000.0)].map(|gas| first_plan(&world, &gas));
    assert_eq!(plans.each_ref().map(|plan| (plan.steps, plan.substeps)), [(1, 0), (1, 0), (8, 0)]);
    assert!(plans.iter().all(|plan| plan.skin <= MAX_SKIN * RADIUS));
}

#[test]
fn a_plan_is_the_same_at_any_scale() {
    let plan_at = |scale: f32| {
        let world = World::with_gravity(Vec2::new(0.0, 1800.0 * scale));
        let inputs = PlanInputs { small_radius: RADIUS * scale, smallest_radius: RADIUS * scale, ..inputs(&world) };
        let crash = Statistics {
            motions: Motions { least_retention: 0.3, ..gas(700.0 * scale, 900.0 * scale).motions },
            ..gas(0.0, 0.0)
        };
        let plan = Planner::default().plan(&inputs, &crash).unwrap();
        (plan.steps, plan.substeps, (100.0 * plan.skin / scale).round())
    };
    assert_eq!([plan_at(1e-4), plan_at(1e3)], [plan_at(1.0); 2]);
}

#[test]
fn a_pile_gets_the_stiffness_that_holds_its_overlap_and_gives_it_back() {
    let (world, planner) = (World::default(), &mut Planner::default());
    for needed in [18.0, 150.0, 9.0] {
        let plan = after(planner, &inputs(&world), 600, |plan| pile(&world, plan, needed)).unwrap();
        let overlap = pile(&world, &plan, needed).loads.mean_overlap / world.overlap;
        assert!((0.9..=1.0).contains(&overlap) && plan.passes() as f32 <= 1.1 * needed + 1.0, "{needed}: {plan:?}");
    }
}

#[test]
fn a_jam_that_weight_does_not_explain_raises_nothing() {
    let world = World::default();
    let jam = |plan: &Plan| {
        let mut jam = pile(&world, plan, 2.0 * plan.stiffness_in_substeps);
        jam.loads.weight_over_stress = 10.0 / plan.stiffness_in_substeps.max(1.0).powi(4);
        jam
    };
    assert!(after(&mut Planner::default(), &inputs(&world), 300, jam).unwrap().passes() <= 8);
}

#[test]
fn steps_rise_after_a_shortage_of_rounds_but_not_without_bound_and_fall_again() {
    let (world, planner) = (World::with_gravity(Vec2::ZERO), &mut Planner::default());
    let short = |plan: &Plan| Statistics {
        rounds: Rounds {
            steps: plan.steps,
            events: 0,
            most: 3,
            left_over: 5000,
            sizes: vec![9000; 3],
            ..Rounds::default()
        },
        ..gas(100.0, 200.0)
    };
    let plan = after(planner, &inputs(&world), 50, short).unwrap();
    assert!(plan.steps == MAX_FOR_EVENTS as u32 && plan.round_sizes.len() > 3, "{plan:?}");
    let plan = after(planner, &inputs(&world), 20, |_| gas(100.0, 200.0)).unwrap();
    assert_eq!((plan.steps, plan.round_sizes.len()), (1, 0));
}

#[test]
fn fixed_substeps_are_kept_exactly() {
    for fixed in [12, 17, 64] {
        let world = World { substeps: Some(fixed), ..World::default() };
        let moving = |plan: &Plan| {
            let pile = pile(&world, plan, 12.0);
            Statistics { motions: Motions { usual_speed: 600.0, ..pile.motions }, ..pile }
        };
        assert_eq!(after(&mut Planner::default(), &inputs(&world), 50, moving).unwrap().passes(), fixed);
    }
}

#[test]
fn a_scene_past_the_limit_is_refused_and_leaves_the_planner_as_it_was() {
    let (world, planner) = (World::default(), &mut Planner::default());
    let error = after(planner, &inputs(&world), 100, |plan| pile(&world, plan, 1e5)).unwrap_err();
    assert!(matches!(&error, Error::PastLimit(cause) if cause.contains("weight")), "{error}");
    let before = planner.clone();
    assert!(planner.plan(&inputs(&world), &gas(1e8, 1e8)).is_err() && *planner == before);
}

#[test]
fn a_fast_heavy_ball_shortens_the_steps_only_while_it_ploughs() {
    let (world, planner) = (World::with_gravity(Vec2::ZERO), &mut Planner::default());
    let mut statistics = gas(10.0, 2000.0);
    (statistics.motions.top_heavy_speed, statistics.motions.heaviest) = (2000.0, 900.0);
    let flying = planner.plan(&inputs(&world), &statistics).unwrap();
    assert_eq!((flying.steps, flying.finishes), (1, MAX_FINISHES));
    statistics.rounds.ploughing_speed = 2000.0;
    let ploughing = planner.plan(&inputs(&world), &statistics).unwrap();
    assert!(2000.0 * TICK / ploughing.steps as f32 <= 1.01 * USUAL_TRAVEL * ploughing.skin, "{ploughing:?}");
}
