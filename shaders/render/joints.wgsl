// Where a drawn obstacle meets its neighbours. Neither a lit edge nor the ground may show along a joint.

#import state/world
#import obstacles/query
#import obstacles/shape
#import render/skins
#import render/view

// The most neighbours that a pixel on an edge looks at, to find a joint.
const MAX_NEIGHBOURS = 24u;
// A box abuts whatever is this many pixels beyond its side.
const JOINT_PLAY = 0.125;

// The gaps to an obstacle, with its joints left out.
struct Joined {
    // To the edge that is lit.
    lit: Gap,
    // To the edge that is blended with what is beneath, in px.
    blended: f32,
}

// The gap to the two nearest sides of a box, apart from any that is `open`.
fn gap_to_closed_sides(own: Obstacle, local: vec2f, open: vec2<bool>) -> Gap {
    let beyond = select(abs(local) - own.half_size, vec2(-1e9), open);
    let face = select(vec2(0.0, 1.0), vec2(1.0, 0.0), beyond.x > beyond.y);
    return Gap(max(beyond.x, beyond.y), rotated(face * signs_of(local), own.axis), false);
}

// Joins the obstacle of this `index` with its neighbours, for a point that is `offset` px from its centre. Those within
// `reach` px count.
//
// Overlapping neighbours of one look form a union. Where a box only abuts one, the union's gap would still be 0, so
// that side is left open. Two soft edges would also let the ground through, so the box that is drawn first has none.
fn joined(index: u32, own: Obstacle, offset: vec2f, own_gap: Gap, reach: f32) -> Joined {
    let is_box = is_sharp_box(own);
    let play = JOINT_PLAY / view.zoom;
    let local = unrotated(offset, own.axis);
    let inside = clamp(local, min(play - own.half_size, vec2(0.0)), max(own.half_size - play, vec2(0.0)));
    let outside = signs_of(local) * (own.half_size + play);
    let probes = array(rotated(vec2(outside.x, inside.y), own.axis), rotated(vec2(inside.x, outside.y), own.axis));

    var gap = own_gap;
    var unlit = vec2(false);
    var overlaid = vec2(false);
    let margin = select(0.0, reach + play, is_box);
    var query = query_box(own.position, offset - margin, offset + margin, false);
    for (var seen = 0u; seen < MAX_NEIGHBOURS && next_obstacle(&query); seen++) {
        let other = obstacles[query.index];
        let apart = offset_between(other.position, own.position);
        let has_image = (skin_of(index).image | skin_of(query.index).image) != 0u;
        let is_alike = ((other.look ^ own.look) & (SOLID | 0xffffffu)) == 0u && !has_image;
        let other_gap = gap_to(other, apart + offset);
        if is_alike && other_gap.width < gap.width {
            gap = other_gap;
        }
        if is_box && query.index != index && other_gap.width < margin {
            let abuts =
                vec2(gap_to(other, apart + probes[0]).width, gap_to(other, apart + probes[1]).width) < vec2(0.0);
            // An edge must not flicker as something passes by.
            let stays = is_alike || all(other.velocity == own.velocity);
            unlit |= abuts & vec2(is_alike);
            overlaid |= abuts & vec2(stays && query.index > index);
        }
    }
    let opened = gap_to_closed_sides(own, local, unlit);
    if any(unlit) && opened.width < gap.width {
        gap = opened;
    }
    return Joined(gap, select(own_gap.width, gap_to_closed_sides(own, local, overlaid).width, any(overlaid)));
}
