// The size of a workgroup, for every kernel that does not choose its own.

const WORKGROUP = #host;
// How many balls each invocation of a streaming kernel takes.
const TURNS = #host;
