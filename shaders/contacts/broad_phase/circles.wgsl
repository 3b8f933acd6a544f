// An `is_near` for search.wgsl: the cheap test of whether the circle around another ball's path overlaps the circle of
// the search.

#import common/pair
#import contacts/balls
#import contacts/step
#import contacts/broad_phase/grid
#import contacts/broad_phase/search
#import contacts/broad_phase/table

// The ball that searches.
var<private> searcher: u32;

// Whether the search's circle overlaps another, whose centre is `places` away and whose radius is `extent` times the
// level's `extent_unit`.
fn overlaps(search: Search, places: vec2i, extent: f32) -> bool {
    let per_px = places_per_px(search.level);
    let limit = search.reach * per_px + extent * (extent_unit(search.level) * per_px);
    return dot(vec2f(places), vec2f(places)) < limit * limit;
}

fn is_near(search: Search, slot: u32, counts: bool) -> bool {
    let entry = words_of(entries[slot]);
    let other = entry.x & NOBODY;
    let places = places_to(entry.y, search.place);
    // When two balls are in the same row of cells, a half search leaves the pair to the ball on the left.
    let is_in_row = u32(places.y + (search.place.y & PLACE_MASK)) <= u32(PLACE_MASK);
    let is_theirs = search.is_half & is_in_row & (places.x < i32(other < searcher));
    let is_other = counts & (other != searcher) & (other != NOBODY);
    return is_other & !is_theirs & overlaps(search, places, extent_in(entry.x));
}
