//! Changes to a running simulation, between its ticks.

use std::ops::Range;

use glam::DVec2;

use super::common::Space;
use super::edit::{Answer, Change, Edit, MAX_POURED, check_brush};
use super::obstacles::check_patrols;
use super::state::budget::{self, check_fit_of};
use super::{Mover, Simulation, spawn};
use crate::gpu::{Recorder, Timer};
use crate::scene::limits::Flaw;
use crate::scene::{Ball, Obstacle, Sizes, World, check_flow, check_obstacles, names_of};
use crate::{Error, Result};

impl Simulation {
    /// Submits an edit. One that is refused changes nothing. Erasing and pouring take a small readback, which the next
    /// tick, edit or [`Self::settle`] waits for; until then [`Self::count`] and reads do not show what was poured.
    pub fn apply(&mut self, edit: Edit) -> Result<()> {
        self.settle()?;
        self.reap()?;
        let refuse = |flaw| Error::out_of_range("an edit", flaw);
        let check_balls = |balls: &[Ball]| {
            balls.iter().try_for_each(|ball| ball.check(&self.store.world)).map_err(refuse)?;
            self.store.images.check_ids(balls.iter().filter_map(|ball| ball.image))
        };
        match edit {
            Edit::World(world) => return self.set_world(world),
            Edit::Obstacles(obstacles) => {
                check_obstacles(self.world(), &obstacles, None)?;
                check_patrols(&obstacles)?;
                self.images().check_ids(obstacles.iter().filter_map(|obstacle| obstacle.image))?;
                self.set_obstacles(obstacles)?;
            }
            Edit::Flow(emitters, sinks) => {
                check_flow(self.world(), &emitters, &sinks)?;
                self.images().check_ids(emitters.iter().flat_map(|it| it.balls.images.iter().copied()))?;
                self.store.set_flow(&self.gpu, self.store.flow.state.replaced(emitters, sinks))?;
                self.rebind()?;
            }
            Edit::Add(balls) => check_balls(&balls).and_then(|()| self.add(&balls))?,
            Edit::Pour(balls) if balls.len() > MAX_POURED => {
                return Err(Error::Input(format!("pour at most {MAX_POURED} balls at once")));
            }
            Edit::Pour(balls) if balls.is_empty() => {}
            Edit::Pour(balls) => check_balls(&balls).and_then(|()| self.stages.editor.pour(&self.store, balls))?,
            Edit::Change(ids, to) => {
                self.check_ids(&ids)?;
                to.check(self.world()).map_err(refuse)?;
                self.change(self.store.ids.slots_of(&ids), &to)?;
            }
            Edit::Remove(ids) => {
                self.check_ids(&ids)?;
                self.stages.editor.erase(&self.store, self.store.ids.slots_of(&ids), &[[DVec2::ZERO; 2]], f32::MAX);
            }
            Edit::Erase { stroke, radius } => self.erase(&[stroke], radius).map_err(refuse)?,
            Edit::EraseAll { strokes, radius } => self.erase(&strokes, radius).map_err(refuse)?,
            Edit::Blast { centre, radius, speed } => {
                check_brush(&[centre], radius, speed).map_err(refuse)?;
                self.stages.editor.blast(&self.store, centre, radius, speed);
                self.adopt(0..self.store.slots);
            }
        }
        self.gpu.check()
    }

    fn erase(&mut self, strokes: &[[DVec2; 2]], radius: f32) -> Result<(), Flaw> {
        check_brush(strokes.as_flattened(), radius, 0.0)?;
        self.stages.editor.erase(&self.store, 0..self.store.slots, strokes, radius);
        Ok(())
    }

    /// Whether the last edit is finished.
    pub(crate) fn is_settled(&self) -> bool {
        !self.stages.editor.is_busy() && !matches!(&self.mover, Mover::Contacts(it) if it.is_restarting())
    }

    /// Finishes the last edit. It may wait for the GPU.
    pub fn settle(&mut self) -> Result<()> {
        while !self.is_settled() {
            self.take_next_answer()?;
        }
        Ok(())
    }

    /// Waits for one readback and acts on it. That may start another, because poured balls can start the solver.
    pub(super) fn take_next_answer(&mut self) -> Result<()> {
        if !self.stages.editor.is_busy() {
            return self.finish_starting();
        }
        match self.stages.editor.answer()? {
            Some(Answer::Poured(balls)) => self.add(&balls),
            Some(Answer::Erased(erased)) => self.drop_erased(erased),
            None => Ok(()),
        }
    }

    /// Takes `erased` balls off the count.
    pub(super) fn discount(&mut self, erased: u32) {
        let left = self.store.count.saturating_sub(erased);
        self.store.sizes.scale(f64::from(left) / f64::from(self.store.count.max(1)));
        self.store.count = left;
    }

    /// Follows the erasure of this many balls in the store.
    pub(super) fn drop_erased(&mut self, erased: u32) -> Result<()> {
        if erased == 0 {
            return Ok(());
        }
        self.discount(erased);
        if let Some(contacts) = self.mover.contacts() {
            contacts.drop_erased(&self.store, self.held);
        }
        self.choose_mover(false)
    }

    fn set_world(&mut self, world: World) -> Result<()> {
        world.check().map_err(|flaw| Error::out_of_range("world", flaw))?;
        if world != self.world().with_live_keys(&world) {
            return Err(Error::Input(
                "a running world keeps its `size`, `ceiling`, `floor`, `sides`, `spin` and `seed`; restart it to change them"
                    .into(),
            ));
        }
        if world.collisions && !self.world().collisions {
            budget::check_area(&world, self.store.sizes.area(), self.count().into())?;
        }
        let before = self.world().clone();
        let load_keys = |world: &World| (world.gravity, world.overlap, world.substeps);
        if let Some(contacts) = self.mover.contacts().filter(|_| load_keys(&before) != load_keys(&world)) {
            contacts.forget_loads()?;
        }
        self.store.set_world(&self.gpu, world);
        self.choose_mover(false).inspect_err(|_| self.store.set_world(&self.gpu, before))
    }

    fn set_obstacles(&mut self, obstacles: Vec<Obstacle>) -> Result<()> {
        // In a small world, an obstacle far outside the walls needs coarser units.
        let needs_coarser_units = !self.store.space.suits(self.world(), &obstacles);
        if needs_coarser_units {
            self.check_solver_fits(0)?;
            let reach = Space::of(self.world(), &obstacles).reach().max(self.store.space.reach());
            self.store.rescale(&self.gpu, Space::with_reach(reach));
        }
        let has_other_names = names_of(&obstacles) != names_of(self.obstacles());
        self.store.set_obstacles(&self.gpu, obstacles, self.tick)?;
        if has_other_names {
            self.forget_impulses();
        }
        self.rebind()?;
        if needs_coarser_units {
            // Rounding may have put a ball a unit into a wall, and any change puts it back.
            self.change(0..self.store.slots, &Change::default())?;
            self.choose_mover(true)?;
        }
        Ok(())
    }

    fn add(&mut self, balls: &[Ball]) -> Result<()> {
        if balls.is_empty() {
            return Ok(());
        }
        let (more, mut sizes) = (balls.len() as u64, self.store.sizes.clone());
        balls.iter().for_each(|ball| sizes.add(ball.radius.into(), 1.0));
        let slots = self.make_room(more, self.needs_new_solver(&sizes, more))?;
        self.store.cover_frictions(&self.gpu, balls.iter().map(|ball| ball.friction.into()));
        spawn::add(&self.gpu, &self.store, slots.start, balls)?;
        self.store.sizes = sizes;
        if let Some(contacts) = self.mover.contacts() {
            contacts.append(&self.store, slots, self.held);
            contacts.remeasure(&self.store, self.held);
        }
        self.choose_mover(false)
    }

    /// Grows the store and the solver for `more` balls, and returns their slots. They count at once.
    pub(super) fn make_room(&mut self, more: u64, needs_new_solver: bool) -> Result<Range<u32>> {
        let first = self.store.slots;
        budget::check_id_limit(u64::from(self.next_id()) + more)?;
        if u64::from(first) + more > self.store.capacity().into() {
            let moved = self.store.chunks.last().map_or(0, |chunk| 2 * u64::from(chunk.capacity));
            check_fit_of(&self.gpu, more + moved, self.store.fields(), false)?;
        }
        if needs_new_solver {
            self.check_solver_fits(more)?;
        }
        if let Some(contacts) = self.mover.contacts() {
            contacts.reserve(&self.store, more as u32, self.held)?;
        }
        self.store.extend(&self.gpu, more as u32)?;
        self.rebind().map(|()| first..self.store.slots)
    }

    /// Whether `more` balls, which make the sizes these, would start contacts or start them afresh for a size class.
    pub(super) fn needs_new_solver(&self, sizes: &Sizes, more: u64) -> bool {
        self.world().has_contacts(u64::from(self.count()) + more)
            && !matches!(&self.mover, Mover::Contacts(contacts) if contacts.suits(sizes))
    }

    /// Checks that a new solver with `more` balls would fit. An edit checks this first, because it starts the solver
    /// only after the store has changed.
    fn check_solver_fits(&self, more: u64) -> Result<()> {
        if self.world().has_contacts(u64::from(self.count()) + more) {
            check_fit_of(&self.gpu, u64::from(self.store.slots) + more, self.store.fields(), true)?;
        }
        Ok(())
    }

    pub(super) fn change(&mut self, slots: Range<u32>, to: &Change) -> Result<()> {
        self.finish_starting()?;
        if to.radius.is_some() {
            self.check_solver_fits(0)?;
        }
        self.store.cover_frictions(&self.gpu, to.friction.map(Into::into));
        self.stages.editor.change(
            &mut Recorder::new(&self.gpu, None, &mut Timer::off()),
            &self.store,
            slots.clone(),
            to,
        );
        let Some(radius) = to.radius else {
            self.adopt(slots);
            return Ok(());
        };
        // Which of the slots are erased is not known here, so the old sizes go only if every slot has changed.
        let share = slots.len() as f64 / f64::from(self.store.slots.max(1));
        self.store.sizes.scale(1.0 - share);
        if share * f64::from(self.count()) > 0.0 {
            self.store.sizes.add(radius.into(), share * f64::from(self.store.count));
        }
        self.choose_mover(true)
    }

    fn adopt(&mut self, slots: Range<u32>) {
        if let Some(contacts) = self.mover.contacts() {
            contacts.adopt(&self.store, slots, self.held);
        }
    }
}
