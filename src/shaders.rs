//! Which files make up each shader module. WGSL has no imports, so they are joined in order.

use crate::gpu::Source;

macro_rules! modules {
    ($($name:ident = $($file:literal)+;)*) => {
        $(pub const $name: Source =
            Source::own(stringify!($name), concat!($(include_str!(concat!("../shaders/", $file, ".wgsl"))),+));)*
        #[cfg(test)]
        pub const ALL: &[Source] = &[$($name,)* crate::gpu::SCAN];
    };
}

modules! {
    SPAWN = "state" "hash" "walls" "obstacles/shape" "obstacles/fixed" "obstacles/map" "draws" "spawn";
    FLIGHT = "state" "walls" "obstacles/shape" "obstacles/fixed" "obstacles/map" "obstacles/travel" "flight";
    EDIT = "state" "walls" "edit";
    ROOM = "state" "walls" "obstacles/shape" "obstacles/fixed" "obstacles/map" "room";
    PLAY = "state" "walls" "obstacles/shape" "obstacles/map" "obstacles/play";
    PICK = "state" "pick";
    MEASURE = "state" "hash" "walls" "measure";
    LATTICE = "state" "hash" "walls" "obstacles/shape" "obstacles/fixed" "obstacles/map" "draws" "lattice";
    LOAD = "state" "walls" "contacts/common" "contacts/load";
    PUBLISH = "state" "walls" "contacts/common" "contacts/stored" "contacts/publish" "contacts/each_ball";
    ADOPT = "state" "walls" "contacts/common" "contacts/stored" "contacts/adopt" "contacts/each_ball";
    MARK = "state" "walls" "contacts/common" "contacts/stored" "contacts/mark" "contacts/each_ball";
    PRESSURE = "state" "walls" "contacts/common" "contacts/stored" "contacts/pressure" "contacts/each_ball";
    COUNT = "state" "walls" "contacts/common" "contacts/grid" "contacts/count" "contacts/each_ball";
    FILL = "state" "hash" "walls" "contacts/common" "contacts/grid" "contacts/arrival" "contacts/fill"
        "contacts/each_ball";
    RANK = "state" "walls" "contacts/common" "contacts/grid" "contacts/arrival" "contacts/rank" "contacts/each_ball";
    LIST = "state" "walls" "contacts/common" "contacts/grid" "contacts/walk" "contacts/list" "contacts/each_ball";
    REORDER = "state" "walls" "contacts/common" "contacts/reorder";
    SENSE = "state" "hash" "walls" "contacts/common" "contacts/grid" "contacts/walk" "contacts/spring"
        "contacts/meeting" "contacts/sense" "contacts/each_ball";
    COLLECT = "state" "walls" "contacts/common" "contacts/collect" "contacts/each_ball";
    ADVANCE = "state" "hash" "walls" "obstacles/shape" "obstacles/fixed" "obstacles/map" "obstacles/travel"
        "contacts/common" "contacts/advance" "contacts/each_ball";
    SURVEY = "state" "walls" "contacts/common" "contacts/survey";
    CENSUS = "state" "walls" "contacts/common" "contacts/grid" "contacts/walk" "contacts/census";
    PRIME = "state" "walls" "contacts/common" "contacts/prime" "contacts/each_ball";
    SPLAT = "state" "hash" "view" "splat";
    GROUND = "state" "view" "ground";
    FIXTURES = "state" "view" "obstacles/shape" "obstacles/draw";
    TINT = "state" "tint";
    QUADS = "state" "view" "quads";
}
