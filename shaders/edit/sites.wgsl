// The sites at which poured balls would start, for the stages that test whether they are free.

struct Site {
    // In units.
    position: vec2i,
    radius: f32,
    // Set to 1 if something is in the way.
    is_taken: atomic<u32>,
}

// A box around all the sites' balls, in units.
struct Sites {
    low: vec2i,
    high: vec2i,
    count: u32,
    _padding: u32,
}

var<uniform> all_sites: Sites;
var<storage, read_write> sites: array<Site>;
