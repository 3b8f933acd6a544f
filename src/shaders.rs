//! Which files make up each shader module. WGSL has no imports, so they are joined in order.

use crate::gpu::Source;

macro_rules! modules {
    ($($name:ident = $($file:literal)+;)*) => {
        $(pub const $name: Source = Source {
            label: stringify!($name),
            wgsl: concat!($(include_str!(concat!("../shaders/", $file, ".wgsl"))),+),
        };)*
        #[cfg(test)]
        pub const ALL: &[Source] = &[$($name,)* crate::gpu::SCAN];
    };
}

modules! {
    SPAWN = "state" "hash" "walls" "spawn";
    FLIGHT = "state" "walls" "flight";
    PLACE = "state" "walls" "place";
    PICK = "state" "pick";
    MEASURE = "state" "hash" "walls" "measure";
    SPLAT = "state" "hash" "view" "splat";
    GROUND = "state" "view" "ground";
    QUADS = "state" "view" "quads";
}
