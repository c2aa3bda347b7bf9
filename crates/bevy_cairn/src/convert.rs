//! Bevy and Cairn use different versions of `glam`.

use cairn_sim::glam;

/// One of Bevy's vectors or rotations.
pub trait ToCairn {
    /// Cairn's type of the same name.
    type Cairn;

    /// The same numbers.
    fn to_cairn(self) -> Self::Cairn;
}

/// One of Cairn's vectors, positions or rotations.
pub trait ToBevy {
    /// Bevy's type. That of a position has `f32`, as a `Transform` does.
    type Bevy;

    /// The nearest numbers.
    fn to_bevy(self) -> Self::Bevy;
}

macro_rules! conversions {
    ($($name:ident $(or $wide:ident)?),*) => {$(
        impl ToCairn for bevy_math::$name {
            type Cairn = glam::$name;

            #[inline]
            fn to_cairn(self) -> glam::$name {
                glam::$name::from_array(self.to_array())
            }
        }

        impl ToBevy for glam::$name {
            type Bevy = bevy_math::$name;

            #[inline]
            fn to_bevy(self) -> bevy_math::$name {
                bevy_math::$name::from_array(self.to_array())
            }
        }

        $(impl ToBevy for glam::$wide {
            type Bevy = bevy_math::$name;

            #[inline]
            fn to_bevy(self) -> bevy_math::$name {
                bevy_math::$name::from_array(self.to_array().map(|value| value as f32))
            }
        })?
    )*};
}

conversions!(Vec2 or DVec2, Vec3 or DVec3, Quat);

/// An angle or a spin in 2D.
impl ToCairn for f32 {
    type Cairn = Self;

    fn to_cairn(self) -> Self {
        self
    }
}
