// The buffers of the grid, as they are once the prefix sum has turned the cells' counts into starts.

#import common/pair

// Where each cell's entries start. An extra element at the end holds the number of balls.
var<storage, read_write> cells: array<u32>;
// An entry for each ball, in slots sorted by cell. The nodes of the second table follow. Each holds a ball's index, and
// the next node's number or 0.
var<storage, read_write> entries: array<Pair>;
