//! Reflected twins of the library's settings, in Bevy's own vectors and colours.
//!
//! Reflection cannot be derived for another crate's types, and the library knows nothing of Bevy.

use bevy::prelude::*;

/// One of our types that stands for one of the library's.
pub(crate) trait Mirror<Core> {
    fn to_core(&self) -> Core;
    fn from_core(core: Core) -> Self;
}

/// Writes the `with_*` method of each listed field.
macro_rules! setters {
    ($($method:ident => $field:ident: $type:ty,)*) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $method(mut self, $field: $type) -> Self {
            self.$field = $field;
            self
        }
    )*};
}

/// Declares the twin of one of the library's structs. Fields that are not listed keep the values
/// that they have in `$base`. Those after `with` are the twin's own, each with its default.
macro_rules! mirror {
    (
        $(#[$meta:meta])*
        pub struct $name:ident($core:ident = $base:expr) {
            $($method:ident => $field:ident: $type:ty,)*
        }
        $(with {
            $($(#[$own_meta:meta])* $own_method:ident => $own:ident: $own_type:ty = $default:expr,)*
        })?
    ) => {
        #[derive(Clone, Debug, PartialEq, Reflect)]
        $(#[$meta])*
        #[non_exhaustive]
        pub struct $name {$(
            #[doc = concat!("See [`ferrofx::", stringify!($core), "::", stringify!($field), "`].")]
            pub $field: $type,
        )* $($(
            $(#[$own_meta])*
            pub $own: $own_type,
        )*)?}

        impl $name {
            setters! { $($method => $field: $type,)* $($($own_method => $own: $own_type,)*)? }
        }

        impl crate::mirror::Mirror<ferrofx::$core> for $name {
            fn to_core(&self) -> ferrofx::$core {
                let mut core = $base;
                $(core.$field = crate::mirror::Mirror::to_core(&self.$field);)*
                core
            }

            fn from_core(core: ferrofx::$core) -> Self {
                Self {
                    $($field: crate::mirror::Mirror::from_core(core.$field),)*
                    $($($own: $default,)*)?
                }
            }
        }
    };
}

/// Declares the twin of one of the library's enums without data. The first variant is the default.
macro_rules! mirror_enum {
    ($(#[$meta:meta])* pub enum $name:ident($core:ident) { $first:ident, $($variant:ident,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
        #[reflect(Default)]
        #[non_exhaustive]
        pub enum $name {
            #[doc = concat!("See [`ferrofx::", stringify!($core), "::", stringify!($first), "`].")]
            #[default]
            $first,
            $(
                #[doc = concat!("See [`ferrofx::", stringify!($core), "::", stringify!($variant), "`].")]
                $variant,
            )*
        }

        impl crate::mirror::Mirror<ferrofx::$core> for $name {
            fn to_core(&self) -> ferrofx::$core {
                match self {
                    Self::$first => ferrofx::$core::$first,
                    $(Self::$variant => ferrofx::$core::$variant,)*
                }
            }

            fn from_core(core: ferrofx::$core) -> Self {
                match core {
                    $(ferrofx::$core::$variant => Self::$variant,)*
                    _ => Self::$first,
                }
            }
        }
    };
}

macro_rules! by_conversion {
    ($($ours:ty => $core:ty),*) => {$(
        impl Mirror<$core> for $ours {
            fn to_core(&self) -> $core {
                (*self).into()
            }

            fn from_core(core: $core) -> Self {
                core.into()
            }
        }
    )*};
}

by_conversion!(bool => bool, u32 => u32, u64 => u64, f32 => f32);
by_conversion!(Vec3 => [f32; 3], UVec2 => [u32; 2], UVec3 => [u32; 3]);

impl Mirror<[f32; 4]> for Color {
    fn to_core(&self) -> [f32; 4] {
        /// Conversions between colour spaces miss 0 and 1 by less than this, and the library
        /// refuses what is out of range.
        const ROUNDING: f32 = 1e-5;
        self.to_linear().to_f32_array().map(|channel| {
            let held = channel.clamp(0.0, 1.0);
            if (channel - held).abs() < ROUNDING { held } else { channel }
        })
    }

    fn from_core(core: [f32; 4]) -> Self {
        LinearRgba::from_f32_array(core).into()
    }
}

impl Mirror<[f32; 3]> for Color {
    fn to_core(&self) -> [f32; 3] {
        let [red, green, blue, _]: [f32; 4] = self.to_core();
        [red, green, blue]
    }

    fn from_core([red, green, blue]: [f32; 3]) -> Self {
        Self::linear_rgb(red, green, blue)
    }
}

impl<Core, T: Mirror<Core>> Mirror<Option<Core>> for Option<T> {
    fn to_core(&self) -> Option<Core> {
        self.as_ref().map(T::to_core)
    }

    fn from_core(core: Option<Core>) -> Self {
        core.map(T::from_core)
    }
}

impl<Core, T: Mirror<Core>> Mirror<Vec<Core>> for Vec<T> {
    fn to_core(&self) -> Vec<Core> {
        self.iter().map(T::to_core).collect()
    }

    fn from_core(core: Vec<Core>) -> Self {
        core.into_iter().map(T::from_core).collect()
    }
}

impl<Core, T: Mirror<Core>> Mirror<(Core, f32)> for (T, f32) {
    fn to_core(&self) -> (Core, f32) {
        (self.0.to_core(), self.1)
    }

    fn from_core(core: (Core, f32)) -> Self {
        (T::from_core(core.0), core.1)
    }
}

impl<Core, T: Mirror<Core>, const N: usize> Mirror<[Core; N]> for [T; N] {
    fn to_core(&self) -> [Core; N] {
        self.each_ref().map(T::to_core)
    }

    fn from_core(core: [Core; N]) -> Self {
        core.map(T::from_core)
    }
}
