//! Keeps workloads set up between rounds, as far as the device's memory allows.

use std::collections::HashMap;

use crate::{Error, Result};

/// The rigs that wait for their next round, by the position of their result.
pub struct Shelf<T> {
    rigs: HashMap<usize, T>,
    may_keep: bool,
}

impl<T> Shelf<T> {
    /// An empty shelf. Unless it `may_keep` rigs, each is set up anew for every round.
    pub fn new(may_keep: bool) -> Self {
        Self { rigs: HashMap::new(), may_keep }
    }

    /// Gives `sample` the place of `item` on the shelf, where it sets up a rig if there is none. If memory runs out,
    /// the other rigs are given up and it tries again, so the suite needs no more memory than its largest result.
    pub fn visit<R>(&mut self, item: usize, mut sample: impl FnMut(&mut Option<T>) -> Result<R>) -> Result<R> {
        loop {
            let mut place = self.rigs.remove(&item);
            match sample(&mut place) {
                Ok(found) => {
                    self.rigs.extend(place.filter(|_| self.may_keep).map(|rig| (item, rig)));
                    return Ok(found);
                }
                Err(Error::OutOfMemory { .. } | Error::DoesNotFit { .. }) if !self.rigs.is_empty() => self.clear(),
                Err(error) => return Err(error),
            }
        }
    }

    pub fn clear(&mut self) {
        self.rigs.clear();
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;

    /// Visits three items in two rounds, on a device with `room` for that many rigs. Returns how many visits succeeded,
    /// and how many rigs were set up.
    fn two_rounds(room: usize, may_keep: bool) -> (usize, usize) {
        let (device, mut shelf, mut made) = (Rc::new(()), Shelf::new(may_keep), 0);
        let mut sample = |place: &mut Option<Rc<()>>| {
            if place.is_none() {
                (Rc::strong_count(&device) <= room).ok_or(Error::OutOfMemory { what: "a rig".into() })?;
                (*place, made) = (Some(device.clone()), made + 1);
            }
            Ok(())
        };
        let visited = (0..6).filter(|visit| shelf.visit(visit % 3, &mut sample).is_ok()).count();
        (visited, made)
    }

    #[test]
    fn rigs_are_set_up_once_where_they_all_fit_and_again_where_they_do_not() {
        assert_eq!([two_rounds(3, true), two_rounds(1, true), two_rounds(0, true)], [(6, 3), (6, 6), (0, 0)]);
        assert_eq!(two_rounds(3, false), (6, 6));
    }
}
