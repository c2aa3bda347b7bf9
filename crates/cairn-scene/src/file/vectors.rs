//! Vectors, rotations and the other short lists of numbers.

use super::context::Context;
use super::error::Read;
use super::form::Kind;
use super::kinds::{Custom, Number, number_json, shortest, via};
use super::value::Value;
use cairn_components::{Dimension, check_rotation, rotation_about_z};
use glam::{DVec3, Quat, Vec2, Vec3};
use serde_json::{Value as Json, json};

/// A list of `least` to `most` numbers, in an array that `filler` fills up.
struct Numbers {
    least: usize,
    most: usize,
    filler: f64,
    each: Number,
}

const fn exactly(count: usize, each: Number) -> Numbers {
    Numbers { least: count, most: count, filler: 0.0, each }
}

impl<const N: usize> Kind<[f64; N]> for Numbers {
    fn read(&self, value: &Value, _: Context) -> Read<[f64; N]> {
        let Self { least, most, .. } = *self;
        let items = value.items().ok().filter(|items| (least..=most).contains(&items.len())).ok_or_else(|| {
            let count = if least == most { least.to_string() } else { format!("{least} or {most}") };
            value.mismatch(&format!("a list of {count} numbers"))
        })?;
        let mut numbers = [self.filler; N];
        for (number, item) in numbers.iter_mut().zip(items) {
            *number = item.number()?;
        }
        Ok(numbers)
    }

    fn write(&self, numbers: &[f64; N], _: Context) -> Json {
        numbers[..self.most].iter().copied().map(number_json).collect()
    }

    fn schema(&self, context: Context) -> Json {
        json!({ "type": "array", "items": self.each.schema(context), "minItems": self.least, "maxItems": self.most })
    }
}

fn narrowed<const N: usize>(numbers: Numbers) -> impl Kind<[f32; N]> {
    via(numbers, |wide: [f64; N]| Ok(wide.map(|number| number as f32)), |narrow| narrow.map(shortest))
}

pub(super) fn floats<const N: usize>(each: Number) -> impl Kind<[f32; N]> {
    narrowed(exactly(N, each))
}

pub(super) fn vec2(each: Number) -> impl Kind<Vec2> {
    via(floats(each), |numbers: [f32; 2]| Ok(numbers.into()), Vec2::to_array)
}

pub(super) fn vec3(each: Number) -> impl Kind<Vec3> {
    via(floats(each), |numbers: [f32; 3]| Ok(numbers.into()), Vec3::to_array)
}

/// 2 or 3 numbers, where `z` stands for the last.
pub(super) fn vec2_or_3(each: Number, z: f64) -> impl Kind<Vec3> {
    via(narrowed(Numbers { least: 2, most: 3, filler: z, each }), |all: [f32; 3]| Ok(all.into()), Vec3::to_array)
}

pub(super) fn sizes<D: Dimension>(each: Number) -> impl Kind<D::Vector> {
    via(
        narrowed(exactly(D::DIMENSIONS, each)),
        |numbers: [f32; 3]| Ok(D::lower_vector(numbers.into())),
        |&vector| D::lift_vector(vector).to_array(),
    )
}

pub(super) fn vector<D: Dimension>() -> impl Kind<D::Vector> {
    sizes::<D>(Number::Any)
}

pub(super) fn point<D: Dimension>() -> impl Kind<D::Point> {
    via(
        exactly(D::DIMENSIONS, Number::Any),
        |numbers: [f64; 3]| Ok(D::lower_point(numbers.into())),
        |&point| D::lift_point(point).to_array(),
    )
}

pub(super) fn position() -> impl Kind<DVec3> {
    via(Numbers { least: 2, ..exactly(3, Number::Any) }, |numbers: [f64; 3]| Ok(numbers.into()), DVec3::to_array)
}

pub(super) fn triangle() -> impl Kind<[u32; 3]> {
    let indexes = |numbers: [f64; 3]| match numbers.map(|number| number as u32) {
        indexes if indexes.map(f64::from) == numbers => Ok(indexes),
        _ => Err(format!("must be indexes of vertices, whole numbers from 0, but is {numbers:?}")),
    };
    via(exactly(3, Number::NotNegative), indexes, |indexes| indexes.map(f64::from))
}

/// One number in 2D, and three in 3D.
pub(super) fn spin<D: Dimension>() -> Custom<D::Spin> {
    Custom {
        read: |value, context| match D::DIMENSIONS {
            2 => Ok(D::lower_spin(Vec3::ZERO.with_z(Number::Any.read(value, context)?))),
            _ => vec3(Number::Any).read(value, context).map(D::lower_spin),
        },
        write: |&spin, context| match D::DIMENSIONS {
            2 => Number::Any.write(&D::lift_spin(spin).z, context),
            _ => vec3(Number::Any).write(&D::lift_spin(spin), context),
        },
        schema: |context| match D::DIMENSIONS {
            2 => Number::Any.schema(context),
            _ => vec3(Number::Any).schema(context),
        },
    }
}

pub(super) const SCALE: Custom<Vec3> = Custom {
    read: |value, context| match value.is_list() {
        true => vec2_or_3(Number::Any, 1.0).read(value, context),
        false => Number::Any.read(value, context).map(Vec3::splat),
    },
    write: |scale, context| vec3(Number::Any).write(scale, context),
    schema: |context| json!({ "anyOf": [vec2_or_3(Number::Any, 1.0).schema(context), Number::Any.schema(context)] }),
};

/// An angle about Z, or a quaternion.
pub(super) const QUATERNION: Custom<Quat> = Custom {
    read: |value, context| match value.is_list() {
        true => read_quaternion(value, context, 3),
        false => value.number().map(rotation_about_z),
    },
    write: |&rotation, context| {
        let is_flat = rotation.x == 0.0 && rotation.y == 0.0;
        let nearest = || 2.0 * libm::atan2(rotation.z.into(), rotation.w.into());
        // A file must keep every bit, but a script would rather have an angle.
        match is_flat.then(|| exact_angle(rotation).or(context.saving.is_none().then(nearest))).flatten() {
            Some(angle) => number_json(angle),
            None => floats(Number::Any).write(&rotation.to_array(), context),
        }
    },
    schema: |context| {
        let spellings = [Number::Any.schema(context), floats::<4>(Number::Any).schema(context)];
        json!({ "anyOf": spellings, "x-cairn": "rotation" })
    },
};

/// The same for something in `D`. In 2D it is kept as the angle.
pub(super) fn rotation<D: Dimension>() -> Custom<D::Rotation> {
    if D::DIMENSIONS == 3 {
        return Custom {
            read: |value, context| QUATERNION.read(value, context).map(D::lower_rotation),
            write: |&rotation, context| QUATERNION.write(&D::lift_rotation(rotation), context),
            schema: QUATERNION.schema,
        };
    }
    fn angle<D: Dimension>(rotation: &mut D::Rotation) -> &mut f32 {
        (rotation as &mut dyn std::any::Any).downcast_mut().expect("a 2D rotation is an angle")
    }
    Custom {
        read: |value, context| {
            if value.is_list() {
                return read_quaternion(value, context, 2).map(D::lower_rotation);
            }
            let mut rotation = D::Rotation::default();
            *angle::<D>(&mut rotation) = Number::Any.read(value, context)?;
            Ok(rotation)
        },
        write: |&(mut rotation), context| Number::Any.write(angle::<D>(&mut rotation), context),
        schema: QUATERNION.schema,
    }
}

fn read_quaternion(value: &Value, context: Context, dimensions: usize) -> Read<Quat> {
    let rotation = Quat::from_array(floats(Number::Any).read(value, context)?);
    check_rotation(rotation, dimensions).map(|()| rotation).map_err(|fault| value.refuse(fault.reason))
}

/// The angle of fewest digits that [`rotation_about_z`] turns into these very bits, if there is one.
fn exact_angle(rotation: Quat) -> Option<f64> {
    let (sin, cos) = (f64::from(rotation.z), f64::from(rotation.w));
    // Rounding has moved the two apart from a unit circle, so the angle lies within the rounding of the smaller.
    let step = f64::from(f32::EPSILON) / 8.0 * if sin.abs() < cos.abs() { sin } else { cos };
    let middle = 2.0 * libm::atan2(sin, cos);
    let fits = |angle: &f64| rotation_about_z(*angle) == rotation;
    let rounded = |angle: f64, digits: usize| format!("{angle:.digits$e}").parse().ok();
    if middle == 0.0 {
        return Some(0.0).filter(fits);
    }
    (0..8).filter_map(|digits| rounded(middle, digits)).find(fits).or_else(|| {
        let found =
            (0..24).flat_map(|steps| [steps, -steps]).map(|steps| middle + f64::from(steps) * step).find(fits)?;
        (0..17).filter_map(|digits| rounded(found, digits)).find(fits)
    })
}
