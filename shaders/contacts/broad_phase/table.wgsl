// The grid, once its counts are summed.

#import common/pair

// Where each cell's entries start. One more holds the number of balls.
var<storage, read_write> cells: array<u32>;
// An entry for each ball, in slots sorted by cell. Then the nodes of the second table: a ball, and the next node's
// number or 0.
var<storage, read_write> entries: array<Pair>;
