//! The field `shape`, and the fields that belong to each of its choices.

use super::draft::{Draft, Sort};
use super::prelude::*;
use crate::file::context::Context;
use crate::file::error::Read;
use crate::file::import;
use crate::file::value::Value;
use cairn_components::ColliderShape;
use glam::Vec3;

const IN_2D: &[(&str, Sort)] = &[
    ("box", Sort::Box),
    ("circle", Sort::Ball),
    ("capsule", Sort::Capsule),
    ("polygon", Sort::Hull),
    ("chain", Sort::Chain),
    ("rounded_box", Sort::RoundedBox),
    ("segment", Sort::Segment),
    ("concave_polygon", Sort::Concave),
    ("tilemap", Sort::Tilemap),
];

const IN_3D: &[(&str, Sort)] = &[
    ("box", Sort::Box),
    ("sphere", Sort::Ball),
    ("capsule", Sort::Capsule),
    ("convex_hull", Sort::Hull),
    ("mesh", Sort::Mesh),
    ("cylinder", Sort::Cylinder),
    ("tapered_capsule", Sort::TaperedCapsule),
    ("height_field", Sort::HeightField),
    ("convex_decomposition", Sort::Decomposition),
];

/// The fields of all sorts. They pass unread beside a `shape` that is at fault.
#[rustfmt::skip]
const DIMENSIONS: &[&str] = &[
    "half_extents", "radius", "radii", "half_height", "top_radius", "bottom_radius", "points", "holes", "loop",
    "reversed", "tiles", "tile_size", "vertices", "triangles", "heights", "cell_size", "height_scale", "file", "node",
    "tolerance", "baked",
];

pub(super) fn sorts<D: Dimension>() -> &'static [(&'static str, Sort)] {
    if D::DIMENSIONS == 2 { IN_2D } else { IN_3D }
}

impl<D: Dimension> Draft<D> {
    /// Shows the fields of `shape`, which this is the draft of, and builds it anew if any were read.
    pub(super) fn fields_of(mut self, shape: &mut ColliderShape<D>, form: &mut Form, sorts: &[(&'static str, Sort)]) {
        if self.fields(form, sorts) {
            match self.build(form.context) {
                Ok(built) => *shape = built,
                Err(fault) => form.refuse(fault),
            }
        }
    }

    /// Says whether a shape was read, and is to be built.
    pub(super) fn fields(&mut self, form: &mut Form, sorts: &[(&'static str, Sort)]) -> bool {
        let (keys, former, was_sound) = (form.keys_left(), self.sort, form.is_sound());
        let is_required = !self.is_capsule_by_default || form.is_writing();
        form.show(
            "shape",
            is_required,
            &mut self.sort,
            &Choice(sorts),
            "Its form. The fields of that stand beside it.",
        );
        if form.is_schema() {
            for &(name, sort) in sorts {
                let is_default = self.is_capsule_by_default && matches!(sort, Sort::Capsule | Sort::Box);
                form.case("shape", name, is_default, &mut |form| Self { sort, ..self.clone() }.dimensions(form));
            }
        } else if was_sound && !form.is_sound() {
            form.skip(DIMENSIONS);
        } else {
            if self.sort != former && !form.is_fresh() {
                self.fill_with_samples();
            }
            self.dimensions(form);
        }
        form.is_sound() && (form.is_fresh() || form.keys_left() < keys)
    }

    #[rustfmt::skip]
    fn dimensions(&mut self, form: &mut Form) {
        let (size, margin, points) = (Between(1e-4, 1e6), Between(0.0, 1e6), &List(vector::<D>()));
        let has_default = self.is_capsule_by_default && !form.is_writing();
        // A shape that may come from a file needs its own numbers only if it does not.
        let is_inline = !self.source(form);
        let needs = !(self.takes_files && form.is_schema());
        match self.sort {
            Sort::Box => {
                let required = !(has_default && form.is_schema());
                form.show("half_extents", required, &mut self.half_extents, &sizes::<D>(size), "Half of its size.");
            }
            Sort::RoundedBox => {
                form.required("half_extents", &mut self.half_extents, sizes::<D>(margin), "Half of its inner size.");
                form.required("radius", &mut self.radius, margin, "Of the corners. It adds to the half extents.");
            }
            Sort::Ball => form.required("radius", &mut self.radius, size, "From the centre to the surface."),
            Sort::Ellipsoid => form.required("radii", &mut self.half_extents, sizes::<D>(Positive), "Half of its size."),
            Sort::Capsule => {
                form.show("radius", !has_default, &mut self.radius, &size, "From the axis to the side.");
                form.show("half_height", !has_default, &mut self.half_height, &margin, "Along Y. The caps add to it.");
            }
            Sort::Cylinder => {
                form.required("radius", &mut self.radius, size, "From the axis to the side.");
                form.required("half_height", &mut self.half_height, size, "Along Y.");
            }
            Sort::TaperedCapsule => {
                form.required("top_radius", &mut self.radius, size, "Of the upper cap.");
                form.required("bottom_radius", &mut self.bottom_radius, size, "Of the lower cap.");
                form.required("half_height", &mut self.half_height, margin, "Along Y. The caps add to it.");
            }
            Sort::Segment => form.required("points", &mut self.points, points, "Its two ends."),
            Sort::Hull if is_inline => form.show("points", needs, &mut self.points, points, "In any order."),
            Sort::Concave => {
                form.required("points", &mut self.points, points, "The outline.");
                form.field("holes", &mut self.holes, List(points), "Outlines to cut from it.");
            }
            Sort::Chain => {
                form.required("points", &mut self.points, points, "Each edge collides on its right.");
                form.field("loop", &mut self.looped, FLAG, "Whether an edge joins the last point to the first.");
                form.field("reversed", &mut self.reversed, FLAG, "Whether the edges collide on their left.");
            }
            Sort::Tilemap => {
                form.required("tiles", &mut self.tiles, Rows(ROW_OF_TILES), "Rows from the top: # is solid, . empty.");
                form.field("tile_size", &mut self.cell_size, vec2(Any), "Along X and Y.");
            }
            Sort::Mesh if is_inline => {
                form.show("vertices", needs, &mut self.points, points, "The corners.");
                form.show("triangles", needs, &mut self.triangles, &List(triangle()), "Counter-clockwise from outside.");
            }
            Sort::HeightField => {
                if is_inline {
                    form.show("heights", needs, &mut self.heights, &Rows(List(Any)), "Rows along Z, each along X.");
                }
                form.field("cell_size", &mut self.cell_size, vec2(Any), "Along X and Z.");
                form.field("height_scale", &mut self.height_scale, Any, "Multiplies the heights. A picture's white is 1.");
            }
            Sort::Decomposition => {
                form.field("tolerance", &mut self.tolerance, Between(1e-4, 1.0), "The share of volume that may be added.");
                form.field("baked", &mut self.baked, Optional(baked::<D>()), "The result, which saving writes.");
            }
            Sort::Hull | Sort::Mesh => {}
        }
    }

    /// Shows the fields that name a file, and says whether the shape comes from one.
    fn source(&mut self, form: &mut Form) -> bool {
        if !self.takes_files || !matches!(self.sort, Sort::Hull | Sort::Mesh | Sort::HeightField | Sort::Decomposition)
        {
            self.file = None;
            return false;
        }
        let about = if self.sort == Sort::HeightField { "A PNG picture." } else { "An OBJ, glTF or GLB model." };
        form.show("file", self.sort == Sort::Decomposition, &mut self.file, &Optional(PATH), about);
        if self.sort != Sort::HeightField && (self.file.is_some() || form.is_schema()) {
            form.field("node", &mut self.node, Optional(TEXT), "The name of the one object or node to take.");
        }
        self.file.is_some()
    }

    fn fill_with_samples(&mut self) {
        let flat = [Vec3::X, Vec3::NEG_X, Vec3::NEG_Y];
        let solid = [Vec3::ZERO, Vec3::Z, Vec3::X, Vec3::Y];
        if self.points.len() <= D::DIMENSIONS {
            let samples = if D::DIMENSIONS == 2 { &flat[..] } else { &solid[..] };
            self.points = samples.iter().copied().map(D::lower_vector).collect();
        }
        self.points.truncate(if self.sort == Sort::Segment { 2 } else { usize::MAX });
        (self.triangles, self.tiles, self.heights) = (vec![[0, 1, 2]], vec![vec![true]], vec![vec![0.0; 2]; 2]);
        if (self.sort == Sort::HeightField) != self.file.as_ref().is_some_and(|file| import::is_picture(file)) {
            self.file = None;
        }
    }
}

const ROW_OF_TILES: Custom<Vec<bool>> = Custom {
    read: |value, _| {
        let tile = |mark| match mark {
            '#' | '.' => Ok(mark == '#'),
            other => Err(value.refuse(format!("must have only # for solid and . for empty, but has {other:?}"))),
        };
        value.text()?.chars().map(tile).collect()
    },
    write: |row, _| row.iter().map(|&solid| if solid { '#' } else { '.' }).collect::<String>().into(),
    schema: |_| json!({ "type": "string", "pattern": "^[#.]+$" }),
};

/// At least one row, and all of one length.
struct Rows<K>(K);

impl<T, K: Kind<Vec<T>>> Kind<Vec<Vec<T>>> for Rows<K> {
    fn read(&self, value: &Value, context: Context) -> Read<Vec<Vec<T>>> {
        let rows = List(&self.0).read(value, context)?;
        let wanted = rows.first().ok_or_else(|| value.refuse("must have at least one row"))?.len();
        match value.items()?.zip(&rows).find(|(_, row)| row.len() != wanted) {
            Some((item, row)) => {
                Err(item.refuse(format!("must be {wanted} long like the first row, but is {}", row.len())))
            }
            None => Ok(rows),
        }
    }

    fn write(&self, rows: &Vec<Vec<T>>, context: Context) -> Json {
        List(&self.0).write(rows, context)
    }

    fn schema(&self, context: Context) -> Json {
        List(&self.0).schema(context)
    }
}

fn baked<D: Dimension>() -> impl Kind<import::Baked<D>> {
    nested(import::Baked { checksum: 0, hulls: Vec::new() }, |baked, form| {
        let about = "Of the model and the tolerance. If it no longer fits, the hulls are found anew.";
        form.required("checksum", &mut baked.checksum, Count(0, u32::MAX), about);
        form.required("hulls", &mut baked.hulls, List(List(vector::<D>())), "The points of each hull.");
    })
}
