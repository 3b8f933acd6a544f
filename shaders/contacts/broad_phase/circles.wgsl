// The cheap test of a search for the balls whose paths may come near a circle.

#import common/pair
#import contacts/balls
#import contacts/broad_phase/grid
#import contacts/broad_phase/search
#import contacts/broad_phase/table

// The ball that searches.
var<private> searcher: u32;

// Whether a circle whose middle is `places` away, and whose radius is `extent` units, overlaps that of the search.
fn overlaps(search: Search, places: vec2i, extent: f32) -> bool {
    let per_px = places_per_px(search.level);
    let limit = search.reach * per_px + extent * (extent_unit(search.level) * per_px);
    return dot(vec2f(places), vec2f(places)) < limit * limit;
}

fn is_near(search: Search, slot: u32, counts: bool) -> bool {
    let entry = words_of(entries[slot]);
    let other = entry.x & NOBODY;
    let places = places_to(entry.y, search.place);
    // Of two balls in one row of cells, half a search leaves the pair to the one on the left.
    let is_in_row = u32(places.y + (search.place.y & PLACE_MASK)) <= u32(PLACE_MASK);
    let is_theirs = search.is_half & is_in_row & (places.x < i32(other < searcher));
    let is_other = counts & (other != searcher) & (other != NOBODY);
    return is_other & !is_theirs & overlaps(search, places, extent_in(entry.x));
}
