//! Undo and redo, as a list of the states that were passed through.

use std::collections::VecDeque;

/// The oldest steps are forgotten beyond this many.
const MAX_STEPS: usize = 200;

#[derive(Clone, Debug)]
pub struct History<T> {
    /// Oldest first. It is never empty.
    states: VecDeque<T>,
    /// The index of the current state. Those after it can be redone.
    at: usize,
    /// The state that was last opened or saved.
    saved: T,
}

impl<T: Clone + PartialEq> History<T> {
    pub fn new(state: T) -> Self {
        Self { states: [state.clone()].into(), at: 0, saved: state }
    }

    pub fn current(&self) -> &T {
        &self.states[self.at]
    }

    /// Makes `state` the next step, unless nothing has changed.
    pub fn record(&mut self, state: T) {
        if state != *self.current() {
            self.states.truncate(self.at + 1);
            self.states.drain(..self.states.len().saturating_sub(MAX_STEPS));
            self.at = self.states.len();
            self.states.push_back(state);
        }
    }

    pub fn can_undo(&self) -> bool {
        self.at > 0
    }

    pub fn can_redo(&self) -> bool {
        self.at + 1 < self.states.len()
    }

    pub fn undo(&mut self) {
        self.at -= usize::from(self.can_undo());
    }

    pub fn redo(&mut self) {
        self.at += usize::from(self.can_redo());
    }

    /// Whether any step has been recorded, even one that is now undone.
    pub fn has_steps(&self) -> bool {
        self.states.len() > 1
    }

    pub fn is_saved(&self) -> bool {
        *self.current() == self.saved
    }

    pub fn mark_saved(&mut self) {
        self.saved = self.current().clone();
    }

    /// Changes every state in the same way, which is not a step.
    pub fn change_all(&mut self, change: impl FnMut(&mut T)) {
        self.states.iter_mut().chain([&mut self.saved]).for_each(change);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_are_undone_and_redone_until_a_new_one_replaces_them() {
        let mut history = History::new(0);
        [1, 1, 2].into_iter().for_each(|state| history.record(state));
        let moves = [History::undo, History::undo, History::undo, History::redo];
        let seen = moves.map(|step| {
            step(&mut history);
            (*history.current(), history.is_saved())
        });
        assert_eq!(seen, [(1, false), (0, true), (0, true), (1, false)]);
        history.record(5);
        history.redo();
        assert_eq!((history.states, history.at), ([0, 1, 5].into(), 2));
    }

    #[test]
    fn only_the_oldest_steps_are_forgotten() {
        let mut history = History::new(0);
        (1..=500).for_each(|state| history.record(state));
        (0..500).for_each(|_| history.undo());
        assert_eq!((*history.current(), history.is_saved()), (500 - MAX_STEPS, false));
    }
}
