//! Vectors, rotations and the other short lists of numbers.

use super::value::{Read, Value};
use cairn_components::{Dimension, check_rotation, rotation_about_z};
use glam::{DQuat, DVec3, Quat, Vec3};

/// A list of `least` to `N` numbers. `filler` stands for those left out.
fn numbers<const N: usize>(value: &Value, least: usize, filler: f64) -> Read<[f64; N]> {
    numbers_up_to(value, least, N, filler)
}

fn numbers_up_to<const N: usize>(value: &Value, least: usize, most: usize, filler: f64) -> Read<[f64; N]> {
    let items = value.items().ok().filter(|items| (least..=most).contains(&items.len())).ok_or_else(|| {
        let count = if least == most { least.to_string() } else { format!("{least} or {most}") };
        value.mismatch(&format!("a list of {count} numbers"))
    })?;
    let mut numbers = [filler; N];
    for (number, item) in numbers.iter_mut().zip(items) {
        *number = item.number()?;
    }
    Ok(numbers)
}

pub(super) fn floats<const N: usize>(value: &Value) -> Read<[f32; N]> {
    Ok(numbers::<N>(value, N, 0.0)?.map(|number| number as f32))
}

pub(super) fn vector<D: Dimension>(value: &Value) -> Read<D::Vector> {
    let numbers = numbers_up_to::<3>(value, D::DIMENSIONS, D::DIMENSIONS, 0.0)?;
    Ok(D::lower_vector(DVec3::from(numbers).as_vec3()))
}

pub(super) fn point<D: Dimension>(value: &Value) -> Read<D::Point> {
    Ok(D::lower_point(numbers_up_to::<3>(value, D::DIMENSIONS, D::DIMENSIONS, 0.0)?.into()))
}

pub(super) fn spin<D: Dimension>(value: &Value) -> Read<D::Spin> {
    Ok(D::lower_spin(if D::DIMENSIONS == 2 { Vec3::ZERO.with_z(value.float()?) } else { floats(value)?.into() }))
}

pub(super) fn position(value: &Value) -> Read<DVec3> {
    Ok(numbers(value, 2, 0.0)?.into())
}

pub(super) fn scale(value: &Value) -> Read<Vec3> {
    if value.is_list() { Ok(DVec3::from(numbers(value, 2, 1.0)?).as_vec3()) } else { Ok(Vec3::splat(value.float()?)) }
}

/// An angle about Z or a quaternion, for something in 2 or 3 dimensions.
pub(super) fn rotation(value: &Value, dimensions: usize) -> Read<Quat> {
    if !value.is_list() {
        return Ok(rotation_about_z(value.number()?));
    }
    let rotation = DQuat::from_array(numbers(value, 4, 0.0)?).as_quat();
    check_rotation(rotation, dimensions).map_err(|fault| value.refuse(fault.reason))?;
    Ok(rotation.as_dquat().normalize().as_quat())
}

pub(super) fn triangle(value: &Value) -> Read<[u32; 3]> {
    let numbers = numbers::<3>(value, 3, 0.0)?;
    let indexes = numbers.map(|number| number as u32);
    if indexes.map(f64::from) != numbers {
        return Err(value.refuse(format!("must be indexes of vertices, whole numbers from 0, but is {numbers:?}")));
    }
    Ok(indexes)
}

pub(super) fn list<T>(value: &Value, read: fn(&Value) -> Read<T>) -> Read<Vec<T>> {
    value.items()?.map(|item| read(&item)).collect()
}
