//! Reads `Water`, `WaterExclusion2D` and `WaterExclusion3D`.

use super::value::{Read, Value, update};
use super::vectors::{floats, list, vector};
use cairn_components::{Dimension, Water, WaterExclusion};
use cairn_sim::{ExclusionShape, Hull};
use std::sync::Arc;

const FIELDS: &[&str] =
    &["size", "depth", "buoyancy", "wave_height", "wave_length", "wave_speed", "wave_steepness", "wave_direction"];

pub(super) fn read(value: &Value) -> Read<Water> {
    value.allow_only(&[FIELDS])?;
    let mut water = Water::default();
    update! { value => water:
        size: floats::<2>,
        buoyancy: |value| value.flag(),
        depth wave_height wave_length wave_speed wave_steepness wave_direction: |value| value.float(),
    }
    Ok(water)
}

pub(super) fn exclusion<D: Dimension>(value: &Value) -> Read<WaterExclusion<D>> {
    let [round, hull] = if D::DIMENSIONS == 2 { ["ellipse", "polygon"] } else { ["ellipsoid", "convex_hull"] };
    let field = value.require("shape")?.choice(&[("box", "half_extents"), (round, "radii"), (hull, "points")])?;
    value.allow_only(&[&["shape", field, "offset"]])?;
    let size = value.require(field)?;
    let mut exclusion = WaterExclusion::new(match field {
        "half_extents" => ExclusionShape::Box { half_extents: vector::<D>(&size)? },
        "radii" => ExclusionShape::Ellipsoid { radii: vector::<D>(&size)? },
        _ => {
            let hull = Hull::new(&list(&size, vector::<D>)?).map_err(|error| value.refuse_fault(error.into()))?;
            ExclusionShape::Hull(Arc::new(hull))
        }
    });
    update! { value => exclusion:
        offset: vector::<D>,
    }
    Ok(exclusion)
}
