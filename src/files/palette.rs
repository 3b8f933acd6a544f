//! Colour quantisation: choosing a small palette for a picture.

use glam::Vec3;

/// Colours that agree in this many bits of each channel count as one.
const KEY_BITS: u32 = 6;

/// A colour's key: the top `KEY_BITS` of each channel, packed together.
pub(super) fn key_of(color: [u8; 3]) -> u32 {
    color.iter().fold(0, |key, &channel| key << KEY_BITS | u32::from(channel >> (8 - KEY_BITS)))
}

/// The pixels that share a key.
struct Shade {
    key: u32,
    sum: [u64; 3],
    pixels: u64,
}

pub(super) struct Palette {
    pub colors: Vec<[u8; 3]>,
    /// The index in `colors`, for each key.
    entries: Vec<u8>,
}

impl Palette {
    /// Chooses at most `most` colours for these pixels. The first is exactly `background`. Each later one is the colour
    /// with the largest error so far, so that even a single ball of a rare colour keeps it.
    pub fn choose(pixels: impl Iterator<Item = [u8; 3]>, background: [u8; 3], most: u8) -> Self {
        let shades = shades(pixels.filter(|&color| key_of(color) != key_of(background)));
        let vector = |color: [u8; 3]| Vec3::from(color.map(f32::from));
        let means: Vec<[u8; 3]> =
            shades.iter().map(|shade| shade.sum.map(|sum| ((sum + shade.pixels / 2) / shade.pixels) as u8)).collect();
        // An error shows more in a flat area than at an edge, so common shades weigh more.
        let points: Vec<(Vec3, f32)> =
            means.iter().zip(&shades).map(|(&mean, shade)| (vector(mean), (shade.pixels.ilog2() + 1) as f32)).collect();

        let mut colors = Vec::new();
        let mut nearest = vec![(f32::INFINITY, 0); shades.len()];
        let mut next = Some(background);
        for entry in 0..most {
            let Some(color) = next.take() else { break };
            colors.push(color);
            let (added, mut worst) = (vector(color), 0.0);
            for ((&(point, weight), nearest), &mean) in points.iter().zip(&mut nearest).zip(&means) {
                let error = weight * point.distance_squared(added);
                if error < nearest.0 {
                    *nearest = (error, entry);
                }
                if nearest.0 > worst {
                    (worst, next) = (nearest.0, Some(mean));
                }
            }
        }

        let mut entries = vec![0; 1 << (3 * KEY_BITS)];
        shades.iter().zip(nearest).for_each(|(shade, (_, entry))| entries[shade.key as usize] = entry);
        Self { colors, entries }
    }

    /// The palette index for `color`, which must be one of the pixels given to [`Self::choose`].
    pub fn entry(&self, color: [u8; 3]) -> u8 {
        self.entries[key_of(color) as usize]
    }
}

fn shades(pixels: impl Iterator<Item = [u8; 3]>) -> Vec<Shade> {
    let mut shades = Vec::new();
    // For each key, its index in `shades` plus 1, or 0 if it has not been seen.
    let mut places = vec![0_u32; 1 << (3 * KEY_BITS)];
    for color in pixels {
        let key = key_of(color);
        let place = &mut places[key as usize];
        if *place == 0 {
            shades.push(Shade { key, sum: [0; 3], pixels: 0 });
            *place = shades.len() as u32;
        }
        let shade = &mut shades[*place as usize - 1];
        shade.sum = std::array::from_fn(|channel| shade.sum[channel] + u64::from(color[channel]));
        shade.pixels += 1;
    }
    shades
}
