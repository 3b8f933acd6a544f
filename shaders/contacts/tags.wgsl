// The words of a ball that other invocations change with atomics: its claim and its stamp. Its friction and its anchor
// only share their buffer.

#import contacts/step

// Two columns: claim and stamp, then friction and anchor. With spin, a third has the inbox for torques.
var<storage, read_write> tags: array<atomic<u32>>;

// The claim holds the key of the earliest event that wants the ball in this round, or 0.
fn claim_word(index: u32) -> u32 {
    return 2u * index;
}

const QUEUED = 0x80000000u;

// The stamp holds QUEUED while the ball waits to predict. Its lower bits locate the ball's entry in the grid (see
// `stamp_for`), or are 0 if that entry already has the widest extent.
fn stamp_word(index: u32) -> u32 {
    return 2u * index + 1u;
}

// The inbox is two words that sum the pushes from contacts that only the other ball lists. It borrows the claim and the
// stamp, which are both 0 for a sprung ball until the impacts that follow the substeps.
fn inbox_word(index: u32) -> u32 {
    return 2u * index;
}

fn torque_inbox_word(index: u32) -> u32 {
    return 4u * step.capacity + index;
}

fn friction_word(index: u32) -> u32 {
    return 2u * (step.capacity + index);
}

// The anchor word holds the packed place at which the grid has the ball. It is not updated when the entry moves within
// its cell.
fn anchor_word(index: u32) -> u32 {
    return 2u * (step.capacity + index) + 1u;
}

fn friction_of(index: u32) -> f32 {
    return bitcast<f32>(atomicLoad(&tags[friction_word(index)]));
}
