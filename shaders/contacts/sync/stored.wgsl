// For the stages that visit the solver's balls on behalf of one chunk of the store.

@group(0) @binding(12) var<storage, read> chunk: Chunk;

fn visit(index: u32) {
    let in_chunk = id_of(index) - chunk.first_id;
    if in_chunk < chunk.count {
        exchange(index, in_chunk);
    }
}
