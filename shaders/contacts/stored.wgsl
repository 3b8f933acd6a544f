// For the stages that visit the solver's balls on behalf of one chunk of the store, which stays in id order.

@group(0) @binding(3) var<storage, read> chunk: Chunk;
@group(0) @binding(4) var<storage, read_write> traits: array<Traits>;

fn visit(in_slab: u32) {
    let index = slab.first_id + in_slab;
    let in_chunk = id_in(traits[index][0]) - chunk.first_id;
    if in_chunk < chunk.count {
        exchange(index, in_chunk);
    }
}
