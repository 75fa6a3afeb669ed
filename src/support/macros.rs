/// Writes the `with_*` method of each listed public field; `into` takes any type that converts.
macro_rules! setters {
    () => {};
    ($method:ident => $field:ident: into $type:ty, $($rest:tt)*) => {
        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $method(mut self, $field: impl Into<$type>) -> Self {
            self.$field = $field.into();
            self
        }
        setters!($($rest)*);
    };
    ($method:ident => $field:ident: $type:ty, $($rest:tt)*) => {
        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $method(mut self, $field: $type) -> Self {
            self.$field = $field;
            self
        }
        setters!($($rest)*);
    };
}

/// Implements serde's traits for a struct that has no `Default`. A file must have the fields in
/// parentheses; the others default to what the expression makes of those, which a derive cannot
/// say. A field that is in no list does not compile.
macro_rules! serializable {
    (
        $name:ident($($required:ident: $type:ty),+) => $base:expr;
        optional: $($optional:ident),+;
        $(left_out: $($left_out:ident),+;)?
    ) => {
        #[cfg(feature = "serde")]
        #[allow(non_camel_case_types)]
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> crate::Result<S::Ok, S::Error> {
                // Each field's type is a parameter of the same name, so that it is inferred.
                #[derive(serde::Serialize)]
                struct $name<$($required,)+ $($optional,)+> {
                    $($required: $required,)+
                    $($optional: $optional,)+
                }
                let Self { $($required,)+ $($optional,)+ $($($left_out: _,)+)? } = self;
                serde::Serialize::serialize(&$name { $($required,)+ $($optional,)+ }, to)
            }
        }

        #[cfg(feature = "serde")]
        #[allow(non_camel_case_types)]
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> crate::Result<Self, D::Error> {
                use crate::support::given::Given;
                #[derive(serde::Deserialize)]
                #[serde(deny_unknown_fields)]
                struct $name<$($optional,)+> {
                    $($required: $type,)+
                    $(#[serde(default = "Given::missing")] $optional: Given<$optional>,)+
                }
                let $name { $($required,)+ $($optional,)+ } = $name::deserialize(from)?;
                let mut loaded: Self = $base;
                $($optional.overwrite(&mut loaded.$optional);)+
                Ok(loaded)
            }
        }
    };
}

/// Declares the Rust twin of the WGSL struct of the same name. It also writes a test that holds the
/// two layouts against each other. Fields that start with `_` are padding, and only Rust has them.
macro_rules! twin {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident {
            $($(#[$field_meta:meta])* $field_visibility:vis $field:ident: $type:ty,)*
        }
    ) => {
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        $visibility struct $name {
            $($(#[$field_meta])* $field_visibility $field: $type,)*
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let mut shown = formatter.debug_struct(stringify!($name));
                $(if !stringify!($field).starts_with('_') {
                    shown.field(stringify!($field), &self.$field);
                })*
                shown.finish()
            }
        }

        // Long arrays have no default to derive it from.
        impl Default for $name {
            fn default() -> $name {
                bytemuck::Zeroable::zeroed()
            }
        }

        #[test]
        #[allow(non_snake_case)]
        fn $name() {
            let offsets = [$((stringify!($field), std::mem::offset_of!($name, $field))),*];
            crate::source_tests::assert_twin(stringify!($name), size_of::<$name>(), &offsets);
        }
    };
}

/// `Debug` for a public type whose fields are GPU plumbing.
macro_rules! opaque_debug {
    ($name:ident $(<$parameter:tt>)?) => {
        impl$(<$parameter>)? std::fmt::Debug for $name$(<$parameter>)? {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    };
}

/// Lists the fields in which a struct holds GPU memory or kernels. For an effect, `pub` also writes
/// its `gpu_bytes`.
macro_rules! footprint {
    (pub $name:ident: $($field:ident),+) => {
        footprint!($name: $($field),+);

        impl $name {
            /// The size of its buffers and textures, with those for each view. On Direct3D 12 each
            /// is rounded up to the 64 KiB that it takes there.
            pub fn gpu_bytes(&self) -> u64 {
                self.context.bytes_of(self)
            }
        }
    };
    ($name:ident $(<$parameter:ident>)?: $($field:ident),+) => {
        impl$(<$parameter>)? crate::gpu::Footprint for $name$(<$parameter>)? {
            fn list(&self, resources: &mut crate::gpu::Resources) {
                $(self.$field.list(resources);)+
            }
        }
    };
}
