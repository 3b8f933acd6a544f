// The words of a ball that other balls change with atomics, and two that only ride with them.

#import contacts/step

// Two columns: claim and stamp, then friction and anchor.
var<storage, read_write> tags: array<atomic<u32>>;

// Holds the key of the earliest impact that wants the ball in this round, or 0.
fn claim_word(index: u32) -> u32 {
    return 2u * index;
}

const QUEUED = 0x80000000u;

// Holds QUEUED while the ball waits to predict. Below that is what `stamp_for` makes of its entry in the grid, or 0 if
// that entry is as wide as it gets.
fn stamp_word(index: u32) -> u32 {
    return 2u * index + 1u;
}

// Spring substeps come before impacts, so they borrow those two words: the sum of what other balls' contacts push on
// it. Both are 0 for a sprung ball.
fn inbox_word(index: u32) -> u32 {
    return 2u * index;
}

fn friction_word(index: u32) -> u32 {
    return 2u * (step.capacity + index);
}

// Holds the packed place at which the grid has the ball, unless its entry has moved within its cell.
fn anchor_word(index: u32) -> u32 {
    return 2u * (step.capacity + index) + 1u;
}

fn friction_of(index: u32) -> f32 {
    return bitcast<f32>(atomicLoad(&tags[friction_word(index)]));
}
