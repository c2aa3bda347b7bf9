//! `Water`, `WaterExclusion2D` and `WaterExclusion3D`.

use super::draft::{Draft, Sort};
use super::prelude::*;
use cairn_components::{Water, WaterExclusion};
use cairn_sim::{ExclusionShape, Hull};

impl Table for Water {
    const ABOUT: &str = "A level rectangle of water at the entity's height, for the bodies of both dimensions.";

    fn blank() -> Self {
        Self::default()
    }

    #[rustfmt::skip]
    fn fields(&mut self, form: &mut Form) {
        form.field("size", &mut self.size, vec2(Positive), "Along X and Z.");
        form.field("depth", &mut self.depth, NotNegative, "0 is bottomless.");
        form.field("buoyancy", &mut self.buoyancy, FLAG, "Whether it acts on bodies.");
        form.conditions(|field| (field == "depth").then(|| json!({ "buoyancy": { "enum": [true] } })));
        form.field("wave_height", &mut self.wave_height, NotNegative, "0 is calm.");
        form.field("wave_length", &mut self.wave_length, Positive, "From crest to crest.");
        form.field("wave_speed", &mut self.wave_speed, Any, "How fast the waves run.");
        form.field("wave_steepness", &mut self.wave_steepness, Between(0.0, 1.0), "How sharp the crests are.");
        form.field("wave_direction", &mut self.wave_direction, Any, "In radians from +X toward +Z.");
    }
}

const IN_2D: &[(&str, Sort)] = &[("box", Sort::Box), ("ellipse", Sort::Ellipsoid), ("polygon", Sort::Hull)];
const IN_3D: &[(&str, Sort)] = &[("box", Sort::Box), ("ellipsoid", Sort::Ellipsoid), ("convex_hull", Sort::Hull)];

impl<D: Dimension> Table for WaterExclusion<D> {
    const ABOUT: &str = "A space in which bodies do not float, such as a boat's hold.";

    fn blank() -> Self {
        Self::new(ExclusionShape::Box { half_extents: Draft::<D>::default().half_extents })
    }

    fn fields(&mut self, form: &mut Form) {
        let mut draft = Draft::<D> { takes_files: false, ..Draft::default() };
        match &self.shape {
            ExclusionShape::Box { half_extents } => draft.half_extents = *half_extents,
            ExclusionShape::Ellipsoid { radii } => (draft.sort, draft.half_extents) = (Sort::Ellipsoid, *radii),
            ExclusionShape::Hull(hull) => (draft.sort, draft.points) = (Sort::Hull, hull.points().to_vec()),
        }
        if draft.fields(form, if D::DIMENSIONS == 2 { IN_2D } else { IN_3D }) {
            match draft.sort {
                Sort::Box => self.shape = ExclusionShape::Box { half_extents: draft.half_extents },
                Sort::Ellipsoid => self.shape = ExclusionShape::Ellipsoid { radii: draft.half_extents },
                _ => match Hull::new(&draft.points) {
                    Ok(hull) => self.shape = ExclusionShape::Hull(hull.into()),
                    Err(error) => form.refuse(error.into()),
                },
            }
        }
        form.field("offset", &mut self.offset, vector::<D>(), "From the entity's origin to the shape's.");
    }
}
