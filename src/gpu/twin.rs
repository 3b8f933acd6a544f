//! Rust structs that are laid out as WGSL structs of the same name.

/// A Rust struct's layout, which the layout test compares with that of the shaders' struct.
#[cfg(test)]
pub(crate) struct Twin {
    pub name: &'static str,
    pub size: usize,
    /// Each field's name, offset and type.
    pub fields: &'static [(&'static str, usize, &'static str)],
}

/// Declares plain-data structs, and lists them in `TWINS` for the layout test.
macro_rules! twins {
    ($($name:ident { $($field:ident: $type:ty),* })*) => {
        $(
            #[repr(C)]
            #[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
            pub struct $name { $(pub $field: $type),* }
        )*
        #[cfg(test)]
        pub(crate) const TWINS: &[$crate::gpu::Twin] = &[$($crate::gpu::Twin {
            name: stringify!($name),
            size: size_of::<$name>(),
            fields: &[$((stringify!($field), std::mem::offset_of!($name, $field), stringify!($type))),*],
        }),*];
    };
}

pub(crate) use twins;
