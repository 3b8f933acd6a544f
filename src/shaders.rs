//! Which files make up each shader module. WGSL has no imports, so they are joined in order.

use crate::gpu::Source;

macro_rules! wgsl {
    ($($path:literal),+) => {
        include_str!(concat!("../shaders/", $($path,)+ ".wgsl"))
    };
}

macro_rules! modules {
    ($all:ident; $($name:ident = $($file:literal)+;)*) => {
        $(pub const $name: Source = Source::own(stringify!($name), concat!($(wgsl!($file)),+));)*
        #[cfg(test)]
        pub const $all: &[Source] = &[$($name),*];
    };
}

/// The contact solver's modules all start alike. Those marked `+ obstacles` also get the rules of the obstacles.
macro_rules! contact_modules {
    ($($name:ident $(+ $obstacles:ident)? = $($file:literal)+;)*) => {
        $(pub const $name: Source = Source::own(stringify!($name), concat!(
            wgsl!("state"), wgsl!("hash"), wgsl!("walls"), $($obstacles!(),)? wgsl!("contacts/common"),
            $(wgsl!("contacts/", $file)),+
        ));)*
        #[cfg(test)]
        pub const CONTACTS: &[Source] = &[$($name),*];
    };
}

macro_rules! obstacles {
    () => {
        concat!(wgsl!("obstacles/shape"), wgsl!("obstacles/fixed"), wgsl!("obstacles/map"), wgsl!("obstacles/travel"))
    };
}

#[cfg(test)]
pub fn all() -> impl Iterator<Item = &'static Source> {
    GENERAL.iter().chain(CONTACTS).chain([&crate::gpu::SCAN])
}

modules! {
    GENERAL;
    SPAWN = "state" "hash" "walls" "obstacles/shape" "obstacles/fixed" "obstacles/map" "draws" "spawn";
    FLIGHT = "state" "walls" "obstacles/shape" "obstacles/fixed" "obstacles/map" "obstacles/travel" "flight";
    EDIT = "state" "walls" "edit";
    ROOM = "state" "walls" "obstacles/shape" "obstacles/fixed" "obstacles/map" "room";
    PLAY = "state" "walls" "obstacles/shape" "obstacles/map" "obstacles/play";
    PICK = "state" "pick";
    MEASURE = "state" "hash" "walls" "measure";
    LATTICE = "state" "hash" "walls" "obstacles/shape" "obstacles/fixed" "obstacles/map" "draws" "lattice";
    SPLAT = "state" "hash" "view" "splat";
    GROUND = "state" "view" "ground";
    FIXTURES = "state" "view" "obstacles/shape" "obstacles/draw";
    TINT = "state" "tint";
    QUADS = "state" "view" "quads";
}

contact_modules! {
    ANCHOR = "tags" "counters" "queues" "broad_phase/grid" "broad_phase/count" "broad_phase/anchor" "each_ball";
    FILL = "tags" "notes" "counters" "scratch" "broad_phase/grid" "broad_phase/table" "springs/limits"
        "springs/outline" "broad_phase/fill" "each_ball";
    RANK = "notes" "counters" "scratch" "broad_phase/table" "broad_phase/rank" "each_ball";
    CLEAR = "counters" "queues" "broad_phase/table" "broad_phase/clear";
    OVERLAP = "broad_phase/grid" "broad_phase/table" "broad_phase/search" "broad_phase/circles" "broad_phase/overlap";
    ROUTE = "counters" "scratch" "broad_phase/table" "broad_phase/route";
    RENAME = "notes" "counters" "scratch" "springs/contact" "broad_phase/rename" "each_ball";
    REORDER = "counters" "scratch" "broad_phase/reorder";

    BEGIN + obstacles = "tags" "notes" "counters" "queues" "broad_phase/grid" "broad_phase/count" "springs/limits"
        "impacts/path" "impacts/begin" "each_ball";
    SWEEP + obstacles = "tags" "counters" "queues" "broad_phase/grid" "broad_phase/table" "broad_phase/search"
        "broad_phase/circles" "broad_phase/strays" "springs/limits" "impacts/path" "impacts/narrow_phase"
        "impacts/encounter" "impacts/event" "impacts/predict" "impacts/sweep" "each_ball";
    ROUNDS + obstacles = "tags" "counters" "queues" "broad_phase/grid" "broad_phase/table" "broad_phase/search"
        "broad_phase/circles" "broad_phase/strays" "broad_phase/reanchor" "springs/limits" "impacts/path"
        "impacts/narrow_phase" "impacts/encounter" "impacts/event" "impacts/predict" "impacts/collide"
        "impacts/redirect" "impacts/resolve" "impacts/rounds";
    RESPAWN + obstacles = "tags" "counters" "queues" "broad_phase/grid" "broad_phase/table" "broad_phase/search"
        "broad_phase/circles" "broad_phase/strays" "impacts/path" "impacts/respawn" "each_ball";
    END + obstacles = "tags" "counters" "queues" "broad_phase/grid" "broad_phase/table" "broad_phase/clear"
        "impacts/path" "impacts/event" "impacts/end";

    LIST = "notes" "counters" "scratch" "broad_phase/grid" "broad_phase/table" "broad_phase/search" "springs/limits"
        "springs/shown" "springs/outline" "springs/contact" "springs/listed" "springs/remember"
        "springs/list" "each_ball";
    UPDATE + obstacles = "notes" "counters" "scratch" "broad_phase/grid" "springs/limits" "springs/shown"
        "springs/contact" "springs/listed" "springs/planes" "springs/update" "each_ball";
    SUBSTEP + obstacles = "tags" "notes" "broad_phase/grid" "springs/shown" "springs/contact" "impacts/path"
        "springs/slide" "springs/substep" "springs/one_substep" "each_ball";
    ALL_SUBSTEPS + obstacles = "tags" "notes" "broad_phase/grid" "springs/shown" "springs/contact" "impacts/path"
        "springs/slide" "springs/substep" "springs/all_substeps";
    HAND_BACK = "tags" "notes" "counters" "queues" "broad_phase/grid" "broad_phase/reanchor" "springs/limits"
        "springs/shown" "springs/contact" "springs/hand_back" "each_ball";

    STATISTICS = "notes" "counters" "queues" "broad_phase/grid" "springs/shown" "springs/contact" "springs/load"
        "plan/statistics";

    PUBLISH = "notes" "sync/stored" "sync/publish" "each_ball";
    APPEND = "notes" "sync/append";
    ADOPT = "tags" "notes" "sync/stored" "sync/adopt" "each_ball";
    MARK = "notes" "sync/stored" "sync/mark" "each_ball";
    FORMAT_1 = "notes" "broad_phase/grid" "springs/shown" "springs/contact" "sync/format_1";
    PRESS = "sync/press" "each_ball";
    PRESSURE = "notes" "broad_phase/grid" "springs/shown" "springs/contact" "springs/load" "sync/stored" "sync/pressure"
        "each_ball";
}
