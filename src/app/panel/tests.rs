//! The panel, driven as a user would.

use egui::accesskit::Role;
use egui::vec2;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use glam::{DVec2, UVec2};

use super::*;
use crate::app::action::Answer;
use crate::app::history::History;
use crate::app::layout::{Layout, Parts};
use crate::app::messages::Message;
use crate::app::meters::Meters;
use crate::app::part::{Group, Part};
use crate::app::presets::{Preset, Site};
use crate::app::tools::{Tool, ToolSettings};
use crate::app::view::{BallSample, View};
use crate::render::ColorMode;
use crate::scene::{Ball, Emitter, Named, Obstacle, Player, Sink, Span, Swarm, World};
use crate::sim::{Change, PlayerState};

struct Fixture {
    panel: Panel,
    view: View,
    tool: Tool,
    part: Option<Part>,
    history: History<Layout>,
    message: Option<Message>,
    question: Option<&'static str>,
    actions: Vec<Action>,
}

const PHONES: [[u32; 2]; 3] = [[390, 844], [844, 390], [320, 568]];

fn harness() -> Harness<'static, Fixture> {
    harness_of([1200, 1000], 1)
}

/// A window of this size in logical pixels, each of which is `scale` physical ones.
fn harness_of(size: [u32; 2], scale: u8) -> Harness<'static, Fixture> {
    let (world, meters, player) = (World::default(), Meters::default(), Player::new(DVec2::ZERO));
    let view = View::new(&world, UVec2::from(size) * u32::from(scale), scale.into());
    let show = move |ui: &mut Ui, fixture: &mut Fixture| {
        let status = Status {
            scene: "swarm",
            world: &world,
            parts: Parts::default(),
            place: None,
            part: fixture.part.as_ref(),
            count: 20_000,
            next_id: 20_000,
            requested_count: Some(20_000),
            typical_ball: Ball::new(&world, 0, DVec2::ZERO, 3.0),
            player: Some(&player),
            can_be_hurt: true,
            tick: 7,
            paused: false,
            time_scale: 1.0,
            tool: fixture.tool,
            settings: ToolSettings::default(),
            typical_radius: 3.0,
            history: &fixture.history,
            is_holding: false,
            view: &fixture.view,
            meters: &meters,
            adapter: "a card",
            memory_bytes: 1 << 20,
            message: fixture.message.as_ref(),
            question: fixture.question,
        };
        fixture.actions.extend(fixture.panel.show(ui, &status));
    };
    let fixture = Fixture {
        panel: Panel::default(),
        view,
        tool: Tool::Grab,
        part: None,
        history: History::new(Layout::default()),
        message: None,
        question: None,
        actions: Vec::new(),
    };
    Harness::builder()
        .with_size(size.map(|side| side as f32))
        .with_pixels_per_point(scale.into())
        .build_ui_state(show, fixture)
}

fn take_actions(harness: &mut Harness<Fixture>) -> Vec<Action> {
    harness.run();
    std::mem::take(&mut harness.state_mut().actions)
}

fn click(harness: &mut Harness<Fixture>, label: &str) -> Vec<Action> {
    harness.get_by_label(label).click();
    take_actions(harness)
}

fn type_into(harness: &mut Harness<Fixture>, label: &str, text: &str) -> Vec<Action> {
    harness.get_by_role_and_label(Role::SpinButton, label).click();
    harness.run();
    harness.event(egui::Event::Text(text.into()));
    assert_eq!(take_actions(harness), [], "half a number is not acted on");
    harness.key_press(egui::Key::Enter);
    take_actions(harness)
}

#[test]
fn left_alone_it_asks_for_nothing_and_each_button_asks_for_one_thing() {
    let mut harness = harness();
    for section in ["Physics", "Plots"] {
        assert_eq!(click(&mut harness, section), []);
    }
    assert!(harness.state().panel.wants_plots);
    let buttons = [
        ("Pause", Action::TogglePause),
        ("Step", Action::Step),
        ("auto", Action::AutoCount),
        ("Restart", Action::Restart),
        ("1/4", Action::TimeScale(0.25)),
        ("Pour", Action::Tool(Tool::Pour)),
        ("pressure", Action::ColorMode(ColorMode::Pressure)),
        ("collisions", Action::World(World { collisions: false, ..World::default() })),
    ];
    for (label, action) in buttons {
        assert_eq!(click(&mut harness, label), [action]);
    }
    click(&mut harness, "scene");
    assert_eq!(click(&mut harness, "galton"), [Action::Open("galton".into())]);
}

#[test]
fn the_file_menu_and_the_question_have_a_button_for_each_choice() {
    let mut harness = harness();
    let press = |harness: &mut Harness<Fixture>, label| {
        harness.run();
        harness.get_by_label_contains(label).click();
        take_actions(harness)
    };
    for (label, action) in [("Open…", Action::Browse), ("as a scene", Action::SaveScene(None))] {
        click(&mut harness, "File");
        assert_eq!(press(&mut harness, label), [action]);
    }
    harness.state_mut().question = Some("quitting");
    for (label, answer) in [("Save…", Answer::Save), ("Don't save", Answer::Discard), ("Cancel", Answer::Cancel)] {
        assert_eq!(press(&mut harness, label), [Action::Answer(answer)]);
    }
    assert_eq!(press(&mut harness, "Restart"), [], "the question covers the panel");
}

#[test]
fn typed_values_are_taken_whole() {
    let mut harness = harness();
    click(&mut harness, "Physics");
    assert_eq!(type_into(&mut harness, "balls", "2.5M"), [Action::Count(2_500_000)]);
    assert_eq!(type_into(&mut harness, "drag", "12"), [Action::World(World { drag: 12.0, ..World::default() })]);
    let world = World { contact_friction: 0.75, ..World::default() };
    assert_eq!(type_into(&mut harness, "contact_friction", "0.75"), [Action::World(world)]);
    let change = Change { retention: Some(0.5), ..Change::default() };
    assert_eq!(type_into(&mut harness, "retention", "0.5"), [Action::ChangeAll(change)]);
    assert_eq!(type_into(&mut harness, "id", "123"), [Action::Select(Some(123))]);
}

#[test]
fn the_keys_fit_in_the_panel_beside_their_units() {
    let mut harness = harness();
    click(&mut harness, "Physics");
    for key in ["gravity y", "bounce_stop", "contact_friction", "friction"] {
        let label = harness.get_by_role_and_label(Role::Label, key).rect();
        assert!(label.left() > 1200.0 - WIDTH && label.right() < 1200.0 && label.height() < 20.0, "{key}: {label}");
    }
    assert!(harness.get_by_label("1/10").rect().right() <= 1200.0 - MARGIN);
}

#[test]
fn each_tool_shows_its_own_settings() {
    let (mut harness, usual) = (harness(), ToolSettings::default());
    let mut edit = |tool, act: fn(&mut Harness<Fixture>) -> Vec<Action>, wanted| {
        harness.state_mut().tool = tool;
        assert_eq!(take_actions(&mut harness), []);
        assert_eq!(act(&mut harness), [Action::ToolSettings(wanted)]);
    };
    edit(Tool::Pour, |it| type_into(it, "radius", "9"), ToolSettings { pour_radius: Some(9.0), ..usual });
    edit(Tool::Wall, |it| type_into(it, "thickness", "20"), ToolSettings { wall_thickness: Some(20.0), ..usual });
    edit(Tool::Erase, |it| click(it, "spare the balls"), ToolSettings { spares_balls: true, ..usual });
}

fn make(preset: Preset) -> Part {
    let world = World::default();
    let balls = Swarm { radius: Span::new(2.1, 3.3), ..Swarm::new(&world, 0) };
    preset.make(Site { world: &world, in_sight: balls.region, scale: 1.0, balls })
}

#[test]
fn the_keys_of_an_emitter_and_a_sink_are_edited_one_at_a_time() {
    let mut harness = harness();
    let (Part::Emitter(emitter), Part::Sink(sink)) = (make(Preset::Emitter), make(Preset::Sink)) else { panic!() };
    let changed = |part| [Action::ChangePart(Box::new(part)), Action::EndStep];
    (harness.state_mut().tool, harness.state_mut().part) = (Tool::Select, Some(make(Preset::Emitter)));
    harness.run();
    assert_eq!(click(&mut harness, "More keys"), []);
    assert_eq!(
        type_into(&mut harness, "rate", "77"),
        changed(Part::Emitter(Emitter { rate: 77.0, ..emitter.clone() }))
    );
    let total = Some(30 * emitter.rate as u64);
    assert_eq!(click(&mut harness, "total"), changed(Part::Emitter(Emitter { total, ..emitter.clone() })));

    harness.get_all_by_role_and_label(Role::SpinButton, "radius").next().unwrap().click();
    harness.run();
    harness.event(egui::Event::Text("5".into()));
    harness.key_press(egui::Key::Enter);
    let balls = Swarm { radius: 5.0.into(), ..emitter.balls.clone() };
    assert_eq!(take_actions(&mut harness), changed(Part::Emitter(Emitter { balls, ..emitter })));

    harness.state_mut().part = Some(make(Preset::Sink));
    harness.run();
    harness.get_by_role_and_label(Role::TextInput, "name").click();
    for piece in ["dra", "in"] {
        assert_eq!(take_actions(&mut harness), []);
        harness.event(egui::Event::Text(piece.into()));
    }
    harness.key_press(egui::Key::Enter);
    assert_eq!(take_actions(&mut harness), changed(Part::Sink(Sink { name: Some("drain".into()), ..sink })));
}

#[test]
fn a_selected_part_changes_only_when_a_key_is_edited_and_a_drag_is_one_step() {
    let mut harness = harness();
    harness.state_mut().tool = Tool::Select;
    for &(name, preset) in Preset::NAMES {
        harness.state_mut().part = None;
        harness.run();
        assert_eq!(click(&mut harness, name), [Action::AddPart(preset)]);
        harness.state_mut().part = Some(match make(preset) {
            Part::Obstacles(group) => Part::Obstacles(group.turned(12.345_678)),
            other => other.moved(DVec2::splat(0.123_456), &World::default()),
        });
        assert_eq!(take_actions(&mut harness), [], "{name}");
    }
    harness.state_mut().part = Some(make(Preset::Wheel));
    harness.run();
    let Part::Obstacles(Group(spokes)) = make(Preset::Wheel) else { panic!() };
    let ghost = Part::Obstacles(Group(spokes.iter().map(|&spoke| Obstacle { solid: false, ..spoke }).collect()));
    assert_eq!(click(&mut harness, "solid"), [Action::ChangePart(Box::new(ghost)), Action::EndStep]);
    let rail = harness.get_by_role_and_label(Role::Slider, "speed").rect();
    harness.hover_at(rail.left_center() + vec2(10.0, 0.0));
    harness.drag_at(rail.left_center() + vec2(10.0, 0.0));
    let dragged = take_actions(&mut harness);
    let is_reversed = |part: &Part| matches!(part, Part::Obstacles(Group(all)) if all.iter().all(|spoke| spoke.turn.unwrap().speed < 0.0));
    assert!(
        !dragged.is_empty() && dragged.iter().all(|it| matches!(it, Action::ChangePart(part) if is_reversed(part)))
    );
    harness.drop_at(rail.left_center());
    assert_eq!(take_actions(&mut harness).last(), Some(&Action::EndStep));
    assert_eq!(click(&mut harness, "Delete"), [Action::DeletePart]);
}

#[test]
fn the_count_slider_acts_only_when_it_is_let_go() {
    let mut harness = harness();
    let rail = harness.get_by_role_and_label(Role::Slider, "balls").rect();
    harness.hover_at(rail.center());
    harness.drag_at(rail.center());
    harness.hover_at(rail.lerp_inside(vec2(0.75, 0.5)));
    assert_eq!(take_actions(&mut harness), []);
    harness.drop_at(rail.lerp_inside(vec2(0.75, 0.5)));
    std::assert_matches!(take_actions(&mut harness)[..], [Action::Count(500_000..5_000_000)]);
}

#[test]
fn the_inspector_changes_only_what_was_edited() {
    let mut harness = harness();
    let view = &mut harness.state_mut().view;
    view.select(Some(9));
    view.sample = Some(BallSample { ball: Ball::new(&World::default(), 9, DVec2::splat(12.345), 250.0), tick: 0 });
    assert_eq!(take_actions(&mut harness), []);
    assert_eq!(
        type_into(&mut harness, "mass", "40"),
        [Action::ChangeOne { id: 9, change: Change { mass: Some(40.0), ..Change::default() } }]
    );
    assert_eq!(click(&mut harness, "Follow"), [Action::ToggleFollow]);
}

#[test]
fn the_legend_health_hint_help_and_messages_show_when_they_should() {
    let mut harness = harness();
    let shows = |harness: &Harness<Fixture>| {
        ["px/s", "Health 7", "F1 for help", "Shift attracts", "no such file"]
            .map(|part| harness.query_by_label_contains(part).is_some())
    };
    assert_eq!(shows(&harness), [false, false, true, false, false]);
    let Fixture { panel, view, message, .. } = harness.state_mut();
    (view.color_mode, panel.shows_help) = (ColorMode::Speed, true);
    view.player =
        Some(PlayerState { position: DVec2::ZERO, health: 7.0, on_ground: true, facing: glam::Vec2::X, restarts: 0 });
    *message = Some(Message { text: "no such file".into(), is_error: true });
    harness.run();
    assert_eq!(shows(&harness), [true, true, false, true, true]);
    assert_eq!(click(&mut harness, "Dismiss"), [Action::Dismiss]);
}

/// Where the widget is whose label has this text, in logical pixels.
fn place_of(harness: &Harness<Fixture>, text: &str) -> egui::Rect {
    harness.get_by_label_contains(text).rect()
}

#[test]
fn a_button_hides_and_shows_the_panel_at_every_size() {
    for size in PHONES.into_iter().chain([[1200, 1000]]) {
        let mut harness = harness_of(size, 1);
        assert_eq!(click(&mut harness, "Hide panel"), [Action::TogglePanel]);
        harness.state_mut().panel.is_hidden = true;
        harness.run();
        assert_eq!(harness.state().panel.room(&harness.state().view), Vec2::ZERO);
        assert_eq!(click(&mut harness, "Show panel"), [Action::TogglePanel]);
    }
}

#[test]
fn a_phone_starts_with_a_compact_panel_whose_buttons_are_outside_the_world() {
    for size @ [width, height] in PHONES {
        let mut harness = harness_of(size, 3);
        let Fixture { panel, view, .. } = harness.state();
        let (window, room) = (view.logical_size(), panel.room(view));
        assert!((room / window).max_element() < 0.2 && (room.y > 0.0) == (height > width), "{room}");
        let corner = if room.y > 0.0 { [0.0, window.y - room.y] } else { [window.x - room.x, 0.0] };
        let outside = egui::Rect::from_min_max(corner.into(), window.to_array().into());
        for name in ["Grab", "Select", "Pause", "Restart", "Undo", "Fit", "Help", "More"] {
            let place = place_of(&harness, name);
            assert!(outside.contains_rect(place) && place.size().min_elem() >= 36.0, "{name} in {size:?}: {place}");
        }
        for (name, action) in
            [("Wall", Action::Tool(Tool::Wall)), ("Fit", Action::Fit), ("More", Action::ToggleCompact)]
        {
            assert_eq!(click(&mut harness, name), [action]);
        }
        harness.state_mut().panel.is_expanded = true;
        harness.run();
        assert_eq!(click(&mut harness, "auto"), [Action::AutoCount]);
        assert_eq!(click(&mut harness, "Less"), [Action::ToggleCompact]);
    }
}

#[test]
fn every_box_fits_a_phone_and_the_hint_and_the_help_speak_of_touch() {
    for size in PHONES {
        let mut harness = harness_of(size, 3);
        let check = |harness: &mut Harness<Fixture>, text: &str| {
            harness.run();
            let window = harness.ctx.content_rect();
            assert!(window.contains_rect(place_of(harness, text)), "{text} in {size:?}");
            for layer in harness.ctx.memory(|memory| memory.areas().visible_layer_ids()) {
                let place = harness.ctx.memory(|memory| memory.area_rect(layer.id)).unwrap();
                assert!(window.expand(0.5).contains_rect(place), "with {text} in {size:?}: {place}");
            }
        };
        check(&mut harness, "F1 for help");
        harness.state_mut().panel = Panel { has_seen_touch: true, is_expanded: true, ..Panel::default() };
        check(&mut harness, "Two fingers pan");
        click(&mut harness, "File");
        check(&mut harness, "as they are");
        harness.key_press(egui::Key::Escape);
        harness.run();
        click(&mut harness, "scene");
        check(&mut harness, "cascade");
        harness.key_press(egui::Key::Escape);
        harness.state_mut().message = Some(Message { text: "no such file ".repeat(12), is_error: true });
        check(&mut harness, "no such file");
        harness.state_mut().panel.shows_help = true;
        check(&mut harness, "two fingers");
        harness.state_mut().question = Some("opening a_scene_with_a_name_that_goes_on_and_on_and_on.toml");
        check(&mut harness, "Cancel");
    }
}
