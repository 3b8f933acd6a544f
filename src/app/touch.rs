//! What the fingers on the world mean: one uses the tool, and two move the camera.

use glam::DVec2;
use winit::event::TouchPhase;

/// A change of one finger. Positions here are in physical pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    pub id: u64,
    pub phase: TouchPhase,
    pub pixel: DVec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    Press(DVec2),
    Drag(DVec2),
    Lift(DVec2),
    /// The press was not meant for the tool after all.
    Abandon,
    /// The middle of two fingers has moved, and their distance has grown by `factor`.
    Pinch {
        from: DVec2,
        to: DVec2,
        factor: f64,
    },
}

/// Follows the fingers whose start it is given, and ignores all others, such as those on the panel.
#[derive(Debug, Default)]
pub struct Fingers {
    /// Each finger's id and position, oldest first.
    down: Vec<(u64, DVec2)>,
    /// Whether there is one finger, which has been alone since it came down.
    has_tool: bool,
}

impl Fingers {
    pub fn handle(&mut self, Touch { id, phase, pixel }: Touch) -> Option<Gesture> {
        let index = self.down.iter().position(|&(known, _)| known == id);
        match phase {
            TouchPhase::Started => {
                // An id that is still down belongs to a finger whose end was never reported.
                self.down.retain(|&(known, _)| known != id);
                self.down.push((id, pixel));
                let had_tool = std::mem::replace(&mut self.has_tool, self.down.len() == 1);
                if self.has_tool { Some(Gesture::Press(pixel)) } else { had_tool.then_some(Gesture::Abandon) }
            }
            TouchPhase::Moved => {
                let before = self.span();
                self.down[index?].1 = pixel;
                let Some(((from, old), (to, new))) = before.zip(self.span()) else {
                    return self.has_tool.then_some(Gesture::Drag(pixel));
                };
                (index? < 2).then_some(Gesture::Pinch { from, to, factor: new / old })
            }
            TouchPhase::Ended | TouchPhase::Cancelled => {
                self.down.remove(index?);
                let end = if phase == TouchPhase::Ended { Gesture::Lift(pixel) } else { Gesture::Abandon };
                std::mem::take(&mut self.has_tool).then_some(end)
            }
        }
    }

    /// The middle of the two oldest fingers, and their distance, which is never zero.
    fn span(&self) -> Option<(DVec2, f64)> {
        let &[(_, first), (_, second)] = self.down.first_chunk()?;
        Some((first.midpoint(second), first.distance(second).max(1.0)))
    }
}

#[cfg(test)]
mod tests {
    use TouchPhase::{Cancelled, Ended, Moved, Started};

    use super::Gesture::{Abandon, Drag, Lift, Press};
    use super::*;

    fn at(x: f64) -> DVec2 {
        DVec2::new(x, 50.0)
    }

    fn pinch(from: f64, to: f64, factor: f64) -> Option<Gesture> {
        Some(Gesture::Pinch { from: at(from), to: at(to), factor })
    }

    /// Each step is a finger's id, what it does and at which x, and the gesture that this must give.
    #[track_caller]
    fn check(steps: &[(u64, TouchPhase, f64, Option<Gesture>)]) {
        let mut fingers = Fingers::default();
        for (step, &(id, phase, x, wanted)) in steps.iter().enumerate() {
            assert_eq!(fingers.handle(Touch { id, phase, pixel: at(x) }), wanted, "step {step}");
        }
    }

    #[test]
    fn one_finger_presses_drags_and_lifts_or_is_cancelled() {
        check(&[
            (1, Started, 10.0, Some(Press(at(10.0)))),
            (1, Moved, 20.0, Some(Drag(at(20.0)))),
            (1, Ended, 25.0, Some(Lift(at(25.0)))),
            (2, Started, 30.0, Some(Press(at(30.0)))),
            (2, Cancelled, 0.0, Some(Abandon)),
        ]);
    }

    #[test]
    fn a_second_finger_makes_a_pinch_and_the_one_that_remains_does_nothing() {
        check(&[
            (1, Started, 100.0, Some(Press(at(100.0)))),
            (2, Started, 200.0, Some(Abandon)),
            (2, Moved, 300.0, pinch(150.0, 200.0, 2.0)),
            (1, Moved, 200.0, pinch(200.0, 250.0, 0.5)),
            (1, Ended, 200.0, None),
            (2, Moved, 400.0, None),
            (3, Started, 500.0, None),
            (3, Moved, 700.0, pinch(450.0, 550.0, 3.0)),
            (3, Ended, 700.0, None),
            (2, Ended, 400.0, None),
            (4, Started, 10.0, Some(Press(at(10.0)))),
        ]);
    }

    #[test]
    fn a_third_finger_waits_its_turn_and_takes_over_without_a_jump() {
        check(&[
            (1, Started, 100.0, Some(Press(at(100.0)))),
            (2, Started, 200.0, Some(Abandon)),
            (3, Started, 500.0, None),
            (3, Moved, 600.0, None),
            (1, Cancelled, 0.0, None),
            (3, Moved, 400.0, pinch(400.0, 300.0, 0.5)),
        ]);
    }

    #[test]
    fn a_finger_that_started_elsewhere_disturbs_nothing() {
        check(&[
            (9, Moved, 500.0, None),
            (1, Started, 10.0, Some(Press(at(10.0)))),
            (9, Moved, 20.0, None),
            (9, Ended, 20.0, None),
            (1, Ended, 10.0, Some(Lift(at(10.0)))),
        ]);
    }

    #[test]
    fn a_lost_end_makes_no_pinch_and_fingers_in_one_place_no_endless_zoom() {
        check(&[
            (1, Started, 10.0, Some(Press(at(10.0)))),
            (1, Started, 20.0, Some(Press(at(20.0)))),
            (2, Started, 20.0, Some(Abandon)),
            (2, Moved, 22.0, pinch(20.0, 21.0, 2.0)),
        ]);
    }
}
