// For the stages that do not move the obstacles.

@group(0) @binding(16) var<storage, read> obstacles: array<Obstacle>;
