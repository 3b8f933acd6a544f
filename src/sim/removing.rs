//! Erasing any set of balls at once.

use super::{Field, Simulation};
use crate::Result;
use crate::gpu::Part;

impl Simulation {
    /// Erases the balls with these ids, in any order, at about the cost of one [`super::Edit::Remove`]. Those that are
    /// erased already are passed over. If an id is refused, nothing has changed. Waits for the GPU.
    pub fn remove(&mut self, ids: &[u32]) -> Result<()> {
        self.settle()?;
        self.reap()?;
        if let Some(&id) = ids.iter().find(|&&id| id >= self.next_id()) {
            return Err(crate::Error::NoSuchBall { id, next_id: self.next_id() });
        }
        let mut slots = Vec::from_iter(ids.iter().filter_map(|&id| self.store.slot_of(id)));
        slots.sort_unstable();
        let mut erased = 0;
        for (own, buffer) in self.buffers(Field::Radius) {
            let [start, end] = [own.start, own.end].map(|edge| slots.partition_point(|&slot| slot < edge));
            let here = &slots[start..end];
            let (Some(&first), Some(&last)) = (here.first(), here.last()) else { continue };
            // One trip there and back for the whole span is far quicker than a dispatch for each run of slots.
            let span = Part::new(buffer, first - own.start..last + 1 - own.start, Field::Radius.size_in_bytes());
            let mut radii = Vec::<f32>::new();
            Part::read_all(&self.gpu, &[span], |bytes| {
                radii.extend_from_slice(bytemuck::cast_slice(bytes));
                Ok(())
            })?;
            for slot in here {
                erased += u32::from(std::mem::take(&mut radii[(slot - first) as usize]) != 0.0);
            }
            self.gpu.write_at(buffer, first - own.start, &radii);
        }
        self.drop_erased(erased)?;
        self.gpu.check()
    }
}
