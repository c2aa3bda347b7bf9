//! A world as plain lines and triangles.

use crate::body::setters;
use crate::broad_phase::Around;
use crate::error::finite;
use crate::query::geometry::Frame;
use crate::query::{Search, bounds_of, check_reach, frame_of};
use crate::shape::edges_of;
use crate::storage::Collider;
use crate::vehicle::{Axes, Vehicle};
use crate::water::Surface;
use crate::{Body, BodyId, BodyType, Dim, Error, Geometry, JointDef, JointId, QueryFilter, Simd, World};
use glam::{DMat3, DVec3, Quat, Vec3};

/// The length of a contact's normal, in metres. Other marks are in proportion.
const MARK: f64 = 0.2;

/// What a line or triangle shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DebugKind {
    /// A solid shape of a static body.
    Static,
    /// A solid shape of a kinematic body.
    Kinematic,
    /// A solid shape of a dynamic body that is awake.
    Dynamic,
    /// A solid shape of a dynamic body that sleeps.
    Sleeping,
    /// A sensor of any body.
    Sensor,
    /// The box around a shape.
    Bounds,
    /// A cross on a contact's point, or its normal.
    Contact,
    /// A cross on a joint's anchor, a line to it from its body, or a line of the joint itself.
    Joint,
}

impl DebugKind {
    fn of<D: Dim>(body: &Body<D>) -> Self {
        match body.body_type() {
            BodyType::Static => Self::Static,
            BodyType::Kinematic => Self::Kinematic,
            BodyType::Dynamic if body.is_sleeping() => Self::Sleeping,
            BodyType::Dynamic => Self::Dynamic,
        }
    }

    /// A colour for it, as red, green and blue in sRGB.
    pub const fn color(self) -> [u8; 3] {
        match self {
            Self::Static => [0x3f, 0xa3, 0x4d],
            Self::Kinematic => [0x8f, 0x6f, 0xe0],
            Self::Dynamic => [0x2f, 0x8f, 0xe8],
            Self::Sleeping => [0x85, 0x8d, 0x99],
            Self::Sensor => [0xf0, 0xa8, 0x18],
            Self::Bounds => [0xd8, 0x8f, 0xc8],
            Self::Contact => [0xe8, 0x32, 0x32],
            Self::Joint => [0x12, 0xb5, 0xb0],
        }
    }
}

/// A line of a [`DebugDrawing`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugLine {
    /// From [`DebugOptions::origin`]. In 2D, Z is 0.
    pub ends: [Vec3; 2],
    /// What it shows.
    pub kind: DebugKind,
    /// Whose it is. For a contact or joint, the first body.
    pub body: BodyId,
}

/// A triangle of a [`DebugDrawing`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugTriangle {
    /// From [`DebugOptions::origin`], counter-clockwise seen from outside. In 2D, Z is 0.
    pub corners: [Vec3; 3],
    /// What it shows.
    pub kind: DebugKind,
    /// Whose it is.
    pub body: BodyId,
}

/// What [`World::debug_draw`] fills, in no set order. Keep one from frame to frame, and it keeps its memory.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct DebugDrawing {
    /// Outlines and marks.
    pub lines: Vec<DebugLine>,
    /// The faces of shapes, if [`DebugOptions::faces`] asks for them.
    pub triangles: Vec<DebugTriangle>,
    /// A net of lines on the surface of each water, with their ends as in a [`DebugLine`].
    pub water: Vec<[Vec3; 2]>,
}

/// What [`World::debug_draw`] draws.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DebugOptions<D: Dim> {
    /// The outlines of shapes and wheels, and the surfaces of waters. Default: true.
    pub shapes: bool,
    /// The faces of shapes, as triangles. Default: false.
    pub faces: bool,
    /// The points and normals of the last step's contacts. Default: true.
    pub contacts: bool,
    /// Joints. Default: true.
    pub joints: bool,
    /// The axis-aligned box around each shape. Default: false.
    pub bounds: bool,
    /// What is subtracted from every point. Far from the world's origin, give the camera's position. Default: zero.
    pub origin: D::Point,
    /// Leaves out the shapes, facets, contacts and joints that are well past this from `origin`. Default: `f32::MAX`.
    pub max_distance: f32,
    /// The sides of a curve to a quarter turn, which are held to between 1 and 256. Default: 6.
    pub sides: u32,
}

impl<D: Dim> Default for DebugOptions<D> {
    fn default() -> Self {
        let (origin, max_distance) = (D::Point::default(), f32::MAX);
        Self { shapes: true, faces: false, contacts: true, joints: true, bounds: false, origin, max_distance, sides: 6 }
    }
}

impl<D: Dim> DebugOptions<D> {
    /// Outlines, contacts and joints.
    pub fn new() -> Self {
        Self::default()
    }

    setters!(
        shapes: bool, faces: bool, contacts: bool, joints: bool, bounds: bool, origin: impl Into<D::Point>,
        max_distance: f32, sides: u32
    );
}

impl<D: Dim> World<D> {
    /// Replaces what `drawing` holds with the enabled bodies as they are simulated, for any renderer to show.
    ///
    /// ```
    /// use cairn_sim::*;
    ///
    /// let mut world = World::<D3>::new();
    /// world.add_body(BodyDef::fixed().shape(Shape::cuboid(1.0, 1.0, 1.0)))?;
    /// let mut drawing = DebugDrawing::default();
    /// world.debug_draw(DebugOptions::new().faces(true), &mut drawing)?;
    /// assert_eq!((drawing.lines.len(), drawing.triangles.len()), (12, 12));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If the origin or the distance is not finite, or the distance is negative.
    pub fn debug_draw(&self, options: DebugOptions<D>, drawing: &mut DebugDrawing) -> Result<(), Error> {
        (D::entry().debug_draw)(self, &options, drawing)
    }
}

pub(crate) fn draw<D: Dim>(
    world: &World<D>,
    options: &DebugOptions<D>,
    drawing: &mut DebugDrawing,
) -> Result<(), Error> {
    let origin = D::lift_point(options.origin);
    finite("origin", origin.to_array())?;
    check_reach(options.max_distance)?;
    drawing.lines.clear();
    drawing.triangles.clear();
    drawing.water.clear();
    let mark = MARK * f64::from(world.settings.units_per_meter);
    let mut pen = Pen { world, options, drawing, origin, mark };

    let filter = QueryFilter::new().sensors(true);
    let search = Search::new(world, &filter, Simd::best());
    search.limit.set(options.max_distance);
    if options.shapes || options.faces || options.bounds {
        search.colliders(&Around::new(origin, DVec3::ZERO), |collider| pen.collider(collider, &search));
    }
    world.waters.all.iter().filter(|_| options.shapes).for_each(|water| pen.water(&water.surface));
    world.vehicles.all.iter().for_each(|vehicle| pen.wheels(vehicle));
    if options.contacts {
        pen.contacts();
    }
    world.joints().filter(|_| options.joints).for_each(|(id, def)| pen.joint(id, def));
    Ok(())
}

struct Pen<'a, D: Dim> {
    world: &'a World<D>,
    options: &'a DebugOptions<D>,
    drawing: &'a mut DebugDrawing,
    origin: DVec3,
    mark: f64,
}

impl<D: Dim> Pen<'_, D> {
    fn is_near(&self, point: DVec3) -> bool {
        point.distance(self.origin) <= f64::from(self.options.max_distance)
    }

    fn line(&mut self, ends: [DVec3; 2], (kind, body): (DebugKind, BodyId)) {
        if ends[0] != ends[1] {
            self.drawing.lines.push(DebugLine { ends: ends.map(|end| (end - self.origin).as_vec3()), kind, body });
        }
    }

    fn cross(&mut self, center: DVec3, tag: (DebugKind, BodyId)) {
        for axis in &DVec3::AXES[..D::AXES] {
            self.line([-0.2, 0.2].map(|share| center + axis * (share * self.mark)), tag);
        }
    }

    fn face(&mut self, face: &[Vec3], frame: &Frame, (kind, body): (DebugKind, BodyId)) {
        let place = |corner: Vec3| (frame.point_out(corner.as_dvec3()) - self.origin).as_vec3();
        let fan = face[1..].windows(2).map(|edge| [face[0], edge[0], edge[1]].map(place));
        self.drawing.triangles.extend(fan.map(|corners| DebugTriangle { corners, kind, body }));
    }

    fn collider(&mut self, collider: &Collider<D>, search: &Search<D>) {
        let (body, geometry, options) = (&self.world[collider.name.body], &collider.shape.geometry, self.options);
        let kind = if collider.shape.sensor { DebugKind::Sensor } else { DebugKind::of(body) };
        let (tag, core) = ((kind, body.id()), frame_of(collider));
        let frame = Frame { origin: core.point_out(-geometry.extent().center.as_dvec3()), ..core };
        let place = |ends: [Vec3; 2]| ends.map(|end| frame.point_out(end.as_dvec3()));
        if options.bounds {
            let [low, high] = bounds_of(collider);
            let half_extents = D::lower_vector((0.5 * (high - low)).as_vec3());
            Geometry::<D>::Box { half_extents }.for_each_line(1, |ends| {
                self.line(ends.map(|end| 0.5 * (low + high) + end.as_dvec3()), (DebugKind::Bounds, body.id()));
            });
        }
        if let Geometry::Mesh(mesh) = geometry {
            return search.facets(mesh, &Around::new(frame.point_in(self.origin), DVec3::ZERO), |_, facet| {
                let (corners, normal) = (facet.positions(), Vec3::from_slice(&facet.normal));
                edges_of(&corners[..D::AXES]).filter(|_| options.shapes).for_each(|ends| self.line(place(ends), tag));
                // A tick shows the side of a chain that collides.
                if options.shapes && D::AXES == 2 && !mesh.has_inside() {
                    let middle = corners[0].midpoint(corners[1]);
                    self.line(place([middle, middle + normal * (0.5 * self.mark) as f32]), tag);
                }
                if options.faces {
                    self.face(&corners[..D::AXES], &frame, tag);
                }
            });
        }
        if options.shapes {
            geometry.for_each_line(options.sides, |ends| self.line(place(ends), tag));
            // A spoke shows how a circle has turned.
            if let (2, &Geometry::Ball { radius }) = (D::AXES, geometry) {
                self.line(place([Vec3::ZERO, Vec3::X * radius]), tag);
            }
        }
        if options.faces {
            geometry.for_each_face(options.sides, |face| self.face(face, &frame, tag));
        }
    }

    /// Each as a shape of the chassis, with a spoke on either side that shows how it has turned.
    fn wheels(&mut self, vehicle: &Vehicle) {
        let (chassis, options, Axes { forward, left, up }) = (&self.world[vehicle.chassis], self.options, vehicle.axes);
        let tag = (DebugKind::of(chassis), chassis.id());
        for index in (0..vehicle.wheels.len()).filter(|_| chassis.is_enabled()) {
            let wheel = vehicle.report(self.world, index);
            if !self.is_near(wheel.position) {
                continue;
            }
            let (mut frame, half_height) = (Frame::new(wheel.position, wheel.rotation), 0.5 * wheel.width);
            frame.basis *= DMat3::from_cols(forward.as_dvec3(), left.as_dvec3(), up.as_dvec3());
            let tyre = Geometry::<D>::Cylinder { radius: wheel.radius, half_height };
            if options.shapes {
                let mut line = |ends: [Vec3; 2]| self.line(ends.map(|end| frame.point_out(end.as_dvec3())), tag);
                tyre.for_each_line(options.sides, &mut line);
                [-half_height, half_height]
                    .into_iter()
                    .for_each(|y| line([0.0, wheel.radius].map(|x| Vec3::new(x, y, 0.0))));
            }
            if options.faces {
                tyre.for_each_face(options.sides, |face| self.face(face, &frame, tag));
            }
        }
    }

    /// The part of the rectangle that is near, in 8 pieces along each side for each of `sides`.
    fn water(&mut self, surface: &Surface) {
        let (pieces, reach) = (8 * self.options.sides.clamp(1, 64), f64::from(self.options.max_distance));
        let spans = surface.sides.map(|(axis, half)| {
            let middle = (self.origin - surface.center).dot(axis);
            [(middle - reach).max(-half), (middle + reach).min(half)]
        });
        if spans.iter().any(|[low, high]| low > high) {
            return;
        }
        let point = |steps: [u32; 2]| {
            let offset = |side: usize| {
                let [low, high] = spans[side];
                surface.sides[side].0 * (low + (high - low) * f64::from(steps[side]) / f64::from(pieces))
            };
            let calm = surface.center + (0..D::AXES - 1).map(offset).sum::<DVec3>();
            let height = surface.sample::<D>(calm, self.world.waters.time).0;
            (calm + surface.up * f64::from(height) - self.origin).as_vec3()
        };
        for row in (0..=if D::AXES == 2 { 0 } else { pieces }).step_by(2) {
            for along in 0..pieces {
                let lines = [[[along, row], [along + 1, row]], [[row, along], [row, along + 1]]];
                self.drawing.water.extend(lines[..D::AXES - 1].iter().map(|ends| ends.map(point)));
            }
        }
    }

    fn contacts(&mut self) {
        let World { contacts, stores, .. } = self.world;
        for (index, pair) in (0..).zip(contacts.pairs.iter()).filter(|(_, pair)| pair.reported) {
            let patches = contacts.patches_of(index).map(|id| &contacts.patches[id as usize].0);
            for contact in patches.filter(|patch| patch.is_touching()).map(|patch| pair.describe(Some(patch), stores)) {
                let (tag, normal) = ((DebugKind::Contact, contact.a.body), D::lift_vector(contact.normal).as_dvec3());
                for point in contact.points().map(|point| D::lift_point(point.position)) {
                    if self.is_near(point) {
                        self.cross(point, tag);
                        self.line([point, point + normal * self.mark], tag);
                    }
                }
            }
        }
    }

    fn joint(&mut self, id: JointId, def: &JointDef<D>) {
        let (bodies, tag) = ([def.body_a, def.body_b].map(|id| &self.world[id]), (DebugKind::Joint, def.body_a));
        let Some(anchors) = self.world.joint_state(id).map(|state| state.anchors.map(D::lift_point)) else { return };
        if !bodies.iter().all(|body| body.is_enabled()) || !anchors.iter().any(|&anchor| self.is_near(anchor)) {
            return;
        }
        for (body, anchor) in bodies.into_iter().zip(anchors) {
            self.cross(anchor, tag);
            // The origin of the ground says nothing about a joint, and may be far off.
            if body.body_type() != BodyType::Static {
                self.line([D::lift_point(body.center_of_mass()), anchor], tag);
            }
        }
        let turn = bodies[0].quaternion() * def.frame_a.map_or(Quat::IDENTITY, D::lift_rotation);
        let frame = Frame::new(anchors[0], turn);
        let mut points = match (def.ground_anchors, &def.path, def.limits) {
            (Some(pulleys), ..) => vec![anchors[0], D::lift_point(pulleys[0]), D::lift_point(pulleys[1]), anchors[1]],
            (_, Some(path), _) => {
                let count = self.options.sides.clamp(1, 256) as usize * path.points().len();
                let along = (0..=count).map(|step| path.point_at(path.length() * step as f32 / count as f32));
                along.map(|point| frame.point_out(D::lift_vector(point).as_dvec3())).collect()
            }
            (.., Some(limits)) if def.kind.slides() => {
                limits.map(|end| frame.point_out(DVec3::X * f64::from(end))).into()
            }
            _ => anchors.into(),
        };
        points.dedup();
        points.windows(2).for_each(|ends| self.line([ends[0], ends[1]], tag));
    }
}
