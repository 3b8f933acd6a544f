// Works out each ball's pressure: the force of its listed contacts for each px of its circumference. It is only for
// display.

#import contacts/balls
#import contacts/springs/load
#import contacts/sync/stored

// The renderer's buffer, which turns each pressure into a colour in place.
var<storage, read_write> tints: array<f32>;

fn exchange(index: u32, in_chunk: u32) {
    tints[in_chunk] = load_of(index).force / (6.2831853 * body_of(index).radius);
}
