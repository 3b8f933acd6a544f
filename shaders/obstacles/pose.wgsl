// Where an obstacle is in the course of a step, and how fast its surface moves. Within a step its centre goes straight,
// and it turns about its centre at a constant rate.

#import obstacles/distance_field
#import obstacles/shape

// Cleared where no obstacle turns, which compiles the code for turning out.
override HAS_TURNING = true;

// How fast the obstacle of this number turns, in radians/s.
fn spin_of(number: u32) -> f32 {
    if !HAS_TURNING {
        return 0.0;
    }
    return bitcast<f32>(distance_field.words[distance_field.grid.first_spin + number]);
}

// As gap_to, with the obstacle turned as it is `time_left` s before the end of the step.
fn gap_before_end(obstacle: Obstacle, spin: f32, offset: vec2f, time_left: f32) -> Gap {
    var earlier = obstacle;
    if HAS_TURNING {
        // The angle is small, so two terms give the tangent of its half.
        let half = -0.5 * spin * time_left;
        earlier.axis = rotated(obstacle.axis, at_twice(half + half * half * half / 3.0));
    }
    return gap_to(earlier, offset);
}

// The velocity, in px/s, of the surface across the `gap` from a point that is `offset` px from the centre.
fn surface_velocity(obstacle: Obstacle, spin: f32, offset: vec2f, gap: Gap) -> vec2f {
    if !HAS_TURNING {
        return obstacle.velocity;
    }
    return obstacle.velocity + spin * perpendicular(offset - gap.normal * gap.width);
}
