// Gives each ball its new slot in the store, after that has been compacted.

#import contacts/each_ball
#import contacts/notes

// The old slots of the balls, in the order of their new ones.
var<storage, read> kept: array<u32>;

fn visit(index: u32) {
    var memory = memory_of(index);
    var low = 0u;
    for (var span = arrayLength(&kept); span > 1u; span -= span / 2u) {
        low += select(0u, span / 2u, kept[low + span / 2u] <= memory.id);
    }
    memory.id = low;
    set_memory(index, memory);
}
