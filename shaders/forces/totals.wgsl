// The sums of impulses since the host last took them. sums.wgsl explains their form.

var<storage, read_write> impulses: array<atomic<u32>>;

fn add_to_word(at: u32, amount: u32) -> u32 {
    return atomicAdd(&impulses[at], amount);
}
