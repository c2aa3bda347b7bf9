//! What can be shown on top of the scene, and the marks of the selection.

use super::Lens;
use crate::editor::Workspace;
use crate::render::as_chain;
use crate::theme;
use cairn_scene::{Bounds, Camera, Dimension, Entity, Pose, Scene, Tracked, WaterExclusion};
use cairn_sim::{D2, D3, ExclusionShape, Geometry, Projection};
use eframe::egui::{Color32, Painter, Stroke};
use glam::{DVec3, Vec3};

/// The window draws these lines itself, so a larger mesh gets only its box.
const MOST_SELECTED_LINES: usize = 3000;
const SIDES: u32 = 8;
/// In points of the window.
const TICK_LENGTH: f64 = 12.0;

pub struct Overlays {
    pub colliders: bool,
    pub chain_sides: bool,
    pub contacts: bool,
    pub joints: bool,
    pub sleep: bool,
    pub grid: bool,
    pub game_camera: bool,
}

impl Default for Overlays {
    fn default() -> Self {
        Self {
            colliders: true,
            chain_sides: false,
            contacts: false,
            joints: true,
            sleep: false,
            grid: true,
            game_camera: true,
        }
    }
}

struct Pen<'a> {
    painter: &'a Painter,
    lens: &'a Lens,
    lines_left: usize,
}

impl Overlays {
    pub fn switches(&mut self) -> [(&'static str, &mut bool); 7] {
        [
            ("Show colliders", &mut self.colliders),
            ("Sides of all chains", &mut self.chain_sides),
            ("Contacts", &mut self.contacts),
            ("Joints", &mut self.joints),
            ("Sleep", &mut self.sleep),
            ("Grid", &mut self.grid),
            ("Play through the game's camera", &mut self.game_camera),
        ]
    }

    pub(super) fn paint(&self, painter: &Painter, lens: &Lens, workspace: &Workspace) {
        let (scene, mut pen) = (workspace.scene(), Pen { painter, lens, lines_left: MOST_SELECTED_LINES });
        for &entity in workspace.selection.iter().rev() {
            pen.body::<D2>(scene, entity);
            pen.body::<D3>(scene, entity);
            pen.exclusion::<D2>(scene, entity);
            pen.exclusion::<D3>(scene, entity);
            if let Some(bounds) =
                scene.get::<Bounds>(entity).zip(scene.drawn_pose(entity)).map(|(bounds, pose)| bounds.in_world(&pose))
            {
                pen.bounds(bounds, Stroke::new(1.0, Color32::WHITE));
            }
        }
        let cameras = scene
            .query::<Entity>()
            .with::<&Tracked<Camera>>()
            .iter()
            .take(if workspace.run.is_some() { 0 } else { 8 })
            .collect::<Vec<_>>();
        cameras.into_iter().for_each(|camera| pen.camera(scene, camera));
        if let Some(grab) = workspace.run.as_ref().and_then(|run| run.grab) {
            let held = scene.drawn_pose(grab.entity).map_or(grab.target, |pose| pose.point_to_world(grab.anchor));
            pen.line([held, grab.target], Stroke::new(2.0, Color32::WHITE));
        }
    }
}

impl Pen<'_> {
    fn line(&mut self, ends: [DVec3; 2], stroke: Stroke) {
        if let Some(ends) = self.lens.project_line(ends).filter(|_| self.lines_left > 0) {
            self.painter.line_segment(ends, stroke);
            self.lines_left -= 1;
        }
    }

    fn geometry<D: Dimension>(&mut self, geometry: &Geometry<D>, pose: &Pose, stroke: Stroke) {
        geometry.for_each_line(SIDES, |ends| self.line(ends.map(|end| pose.point_to_world(end.into())), stroke));
    }

    fn bounds(&mut self, [low, high]: [DVec3; 2], stroke: Stroke) {
        let pose = Pose { position: low.midpoint(high), scale: 0.5 * (high - low), ..Pose::IDENTITY };
        self.geometry(&Geometry::<D3>::Box { half_extents: Vec3::ONE }, &pose, stroke);
    }

    /// The shapes of an entity's body, or those that its collider gives to an ancestor's.
    fn body<D: Dimension>(&mut self, scene: &Scene, entity: Entity) {
        let mut lineage = std::iter::successors(Some(entity), |&above| scene.parent(above));
        let Some((owner, body)) = lineage.find_map(|above| Some((above, scene.body::<D>(above)?))) else { return };
        let (world, frame) = (scene.world::<D>(), crate::render::drawn_pose(scene, body));
        for shape in
            world.shapes(body.id()).filter(|shape| owner == entity || shape.user_data == entity.to_bits().get())
        {
            let stroke = Stroke::new(2.5, if shape.sensor { theme::SENSOR_OUTLINE } else { theme::SOLID_OUTLINE });
            let position = frame.point_to_world(D::lift_vector(shape.offset).into());
            let pose = Pose {
                position,
                rotation: frame.rotation * D::lift_rotation(shape.rotation).as_dquat(),
                scale: DVec3::ONE,
            };
            match &shape.geometry {
                Geometry::Mesh(mesh) if mesh.facets().nth(MOST_SELECTED_LINES / 3).is_some() => {
                    world
                        .bounds(body.id())
                        .into_iter()
                        .for_each(|corners| self.bounds(corners.map(D::lift_point), stroke));
                }
                geometry => self.geometry(geometry, &pose, stroke),
            }
            if let Some(mesh) = as_chain(&shape.geometry) {
                let length = TICK_LENGTH * self.lens.scale_at(position);
                crate::render::side_ticks(mesh, &pose, length)
                    .take(self.lines_left)
                    .for_each(|ends| self.line(ends, stroke));
            }
        }
    }

    fn exclusion<D: Dimension>(&mut self, scene: &Scene, entity: Entity) {
        let Some((exclusion, frame)) = scene.get::<WaterExclusion<D>>(entity).zip(scene.drawn_pose(entity)) else {
            return;
        };
        let (geometry, stretch) = match exclusion.shape {
            ExclusionShape::Box { half_extents } => (Geometry::Box { half_extents }, Vec3::ONE),
            ExclusionShape::Ellipsoid { radii } => (Geometry::Ball { radius: 1.0 }, D::lift_vector(radii)),
            ExclusionShape::Hull(ref hull) => (Geometry::Hull(hull.clone()), Vec3::ONE),
        };
        let pose = Pose {
            position: frame.point_to_world(D::lift_vector(exclusion.offset).into()),
            scale: frame.scale * stretch.as_dvec3(),
            ..frame
        };
        self.geometry::<D>(&geometry, &pose, Stroke::new(1.5, theme::WATER));
    }

    /// The frame of its picture, and in perspective the lines to that.
    fn camera(&mut self, scene: &Scene, camera: Entity) {
        let Some(viewpoint) = scene.viewpoint(camera, [16.0, 9.0]) else { return };
        let (position, stroke) = (viewpoint.position, Stroke::new(1.0, Color32::from_white_alpha(110)));
        let (depth, height) = match viewpoint.projection {
            Projection::Orthographic { height } => (0.0, height),
            Projection::Perspective { vertical_fov } => {
                let depth = 50.0 * self.lens.scale_at(position) as f32;
                (depth, 2.0 * depth * (0.5 * vertical_fov).tan())
            }
        };
        let corner = |[x, y]: [f32; 2]| {
            position + (viewpoint.rotation * Vec3::new(x * height * 8.0 / 9.0, 0.5 * y * height, -depth)).as_dvec3()
        };
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(corner);
        for (index, &corner) in corners.iter().enumerate() {
            self.line([corner, corners[(index + 1) % 4]], stroke);
            self.line([corner, if depth > 0.0 { position } else { corner }], stroke);
        }
    }
}
