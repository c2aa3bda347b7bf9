//! The handles that move, turn and scale the selection.

use super::{Lens, Tool};
use crate::editor::Workspace;
use crate::entities::{parent_pose, topmost};
use crate::log::Source;
use crate::theme;
use cairn_scene::{Entity, Error, Pose, Scene, Transform};
use eframe::egui::{Color32, Painter, PointerButton, Pos2, Rect, Response, Shape, Stroke, Vec2};
use glam::{DQuat, DVec3};
use std::f64::consts::TAU;

/// These are in points of the window.
const LENGTH: f64 = 84.0;
const CENTRE_RADIUS: f32 = 9.0;
const TOLERANCE: f32 = 8.0;

/// One of the axes, or with `None` the middle.
type Handle = Option<usize>;

struct Drag {
    handle: Handle,
    from: Pos2,
    stand: Stand,
    /// The selected entities that are under no other, as they were.
    subjects: Vec<(Entity, Transform, Pose)>,
}

/// Where the handles are.
#[derive(Clone, Copy)]
struct Stand {
    origin: DVec3,
    rotation: DQuat,
    /// 2 if the entities stay in the plane.
    dimensions: usize,
}

#[derive(Default)]
pub struct Gizmo {
    hovered: Option<Handle>,
    drag: Option<Drag>,
}

impl Stand {
    /// Scale is along the entity's own axes, and the rest along the world's.
    fn of(workspace: &Workspace, lens: &Lens, tool: Tool) -> Option<Self> {
        let (entity, scene) = (*workspace.selection.last()?, workspace.scene());
        // A joint is where its bodies are, whatever its own entity's transform says.
        let names = scene.component_names(entity);
        let is_only_joint = matches!(&names[..], [_, name] if name.starts_with("Joint"));
        let pose = scene.world_pose(entity).filter(|_| !is_only_joint || !scene.children(entity).is_empty())?;
        let is_flat = lens.is_flat || scene.body::<cairn_sim::D2>(entity).is_some();
        let rotation = if tool == Tool::Scale { pose.rotation } else { DQuat::IDENTITY };
        Some(Self { origin: pose.position, rotation, dimensions: if is_flat { 2 } else { 3 } })
    }

    fn axis(&self, axis: usize) -> DVec3 {
        self.rotation * DVec3::AXES[axis]
    }

    /// Each handle of an axis, as a line through points of the window.
    fn lines(self, lens: &Lens, tool: Tool) -> impl Iterator<Item = (usize, Vec<Pos2>)> {
        let axes = if tool == Tool::Turn && self.dimensions == 2 { 2..3 } else { 0..self.dimensions };
        let length = LENGTH * lens.scale_at(self.origin);
        axes.filter_map(move |axis| {
            let around = |step| {
                DQuat::from_axis_angle(self.axis(axis), TAU * f64::from(step) / 48.0) * self.axis((axis + 1) % 3)
            };
            let ways = if tool == Tool::Turn {
                (0..=48).map(around).collect()
            } else {
                vec![0.15 * self.axis(axis), self.axis(axis)]
            };
            let points: Option<Vec<_>> = ways.into_iter().map(|way| lens.project(self.origin + way * length)).collect();
            // An axis that points at the camera cannot be dragged along.
            points
                .filter(|points| tool == Tool::Turn || points[0].distance(points[1]) > 10.0)
                .map(|points| (axis, points))
        })
    }

    fn handle_at(self, lens: &Lens, tool: Tool, pointer: Pos2) -> Option<Handle> {
        if tool != Tool::Turn && lens.project(self.origin)?.distance(pointer) <= CENTRE_RADIUS + 2.0 {
            return Some(None);
        }
        let to_piece = |ends: &[Pos2]| {
            let share = (pointer - ends[0]).dot(ends[1] - ends[0]) / ends[0].distance_sq(ends[1]).max(1e-6);
            ends[0].lerp(ends[1], share.clamp(0.0, 1.0)).distance(pointer)
        };
        let distances = self
            .lines(lens, tool)
            .map(|(axis, points)| (axis, points.windows(2).map(to_piece).fold(f32::MAX, f32::min)));
        distances
            .filter(|&(_, distance)| distance <= TOLERANCE)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(axis, _)| Some(axis))
    }
}

impl Gizmo {
    /// Says whether it has the pointer.
    pub fn interact(&mut self, response: &Response, lens: &Lens, tool: Tool, workspace: &mut Workspace) -> bool {
        let stand = Stand::of(workspace, lens, tool);
        let handle_at = |pointer: Option<Pos2>| stand?.handle_at(lens, tool, pointer?);
        self.hovered = handle_at(response.hover_pos());
        if response.drag_started_by(PointerButton::Primary) {
            let from = response.ctx.input(|input| input.pointer.press_origin());
            self.drag = handle_at(from).zip(from).zip(stand).map(|((handle, from), stand)| Drag {
                handle,
                from,
                stand,
                subjects: subjects(workspace),
            });
        }
        self.drag.take_if(|_| !response.dragged());
        if let Some((drag, pointer)) =
            self.drag.as_ref().zip(response.interact_pointer_pos()).filter(|_| response.drag_delta() != Vec2::ZERO)
        {
            let snaps = response.ctx.input(|input| input.modifiers.command);
            if let Err(error) =
                workspace.document.edit(&format!("{tool:?}"), |scene| drag.apply(scene, lens, tool, pointer, snaps))
            {
                workspace.log.add(0, Source::Fault, &error.to_string());
            }
        }
        self.drag.is_some()
    }

    pub fn paint(&self, painter: &Painter, lens: &Lens, tool: Tool, workspace: &Workspace) {
        let Some(stand) = Stand::of(workspace, lens, tool) else { return };
        let lit = self.drag.as_ref().map(|drag| drag.handle).or(self.hovered);
        let colour =
            |handle: Handle, own: Color32| if lit == Some(handle) { Color32::from_rgb(255, 232, 110) } else { own };
        for (axis, points) in stand.lines(lens, tool) {
            let (colour, tip, along) =
                (colour(Some(axis), theme::AXES[axis]), points[1], (points[1] - points[0]).normalized());
            painter.line(points.clone(), Stroke::new(5.0, Color32::from_black_alpha(90)));
            painter.line(points, Stroke::new(2.5, colour));
            match tool {
                Tool::Move => {
                    _ = painter.add(Shape::convex_polygon(
                        vec![
                            tip + 7.0 * along,
                            tip - 8.0 * along + 6.0 * along.rot90(),
                            tip - 8.0 * along - 6.0 * along.rot90(),
                        ],
                        colour,
                        Stroke::NONE,
                    ))
                }
                Tool::Scale => _ = painter.rect_filled(Rect::from_center_size(tip, Vec2::splat(11.0)), 1, colour),
                _ => {}
            }
        }
        if let Some(centre) = lens.project(stand.origin).filter(|_| tool != Tool::Turn) {
            painter.circle(
                centre,
                CENTRE_RADIUS - 2.0,
                Color32::from_black_alpha(90),
                (2.0, colour(None, Color32::WHITE)),
            );
        }
    }
}

fn subjects(workspace: &Workspace) -> Vec<(Entity, Transform, Pose)> {
    let scene = workspace.scene();
    topmost(scene, &workspace.selection)
        .filter_map(|entity| Some((entity, *scene.get::<Transform>(entity)?, scene.world_pose(entity)?)))
        .collect()
}

/// To a multiple of `step`, as a short decimal where that is one.
fn rounded(value: f64, step: f64) -> f64 {
    let steps = (value / step).round();
    // Ten is exact and a tenth is not, so divide by the one rather than multiply by the other.
    let per_unit = step.recip().round();
    if (per_unit * step - 1.0).abs() < 1e-9 { steps / per_unit } else { steps * step }
}

impl Drag {
    fn apply(&self, scene: &mut Scene, lens: &Lens, tool: Tool, pointer: Pos2, snaps: bool) -> Result<(), Error> {
        // Finer than a point of the window, yet short in a file.
        let fine = 10f64.powf(lens.scale_at(self.stand.origin).log10().floor());
        let step = if snaps { 0.25 * f64::from(scene.settings().units_per_meter) } else { fine };
        for &(entity, mut transform, pose) in &self.subjects {
            let parent = parent_pose(scene, entity);
            let mut position = pose.position;
            match tool {
                Tool::Move => {
                    position += self.shift(lens, pointer).unwrap_or_default().map(|along| rounded(along, step))
                }
                Tool::Turn => {
                    let turn = self.turn(lens, pointer, if snaps { 15.0 } else { 0.5 }).unwrap_or_default();
                    position = self.stand.origin + turn * (position - self.stand.origin);
                    transform.rotation = parent.rotation_to_local(turn * pose.rotation).normalize().as_quat();
                }
                _ => {
                    transform.scale *=
                        self.stretch(lens, pointer, if snaps { 0.25 } else { 0.01 }).unwrap_or(DVec3::ONE).as_vec3()
                }
            }
            if position != pose.position {
                transform.position = parent.point_to_local(position).map(|along| rounded(along, 1e-6 * fine));
            }
            scene.insert(entity, transform)?;
        }
        Ok(())
    }

    fn shift(&self, lens: &Lens, pointer: Pos2) -> Option<DVec3> {
        let (axis, forward) = (self.handle.map(|axis| self.stand.axis(axis)), lens.forward());
        // The plane that holds the axis, and faces the camera as well as it can.
        let normal = axis.map_or(if self.stand.dimensions == 2 { DVec3::Z } else { forward }, |axis| {
            forward.reject_from_normalized(axis)
        });
        let shift =
            lens.on_plane(pointer, self.stand.origin, normal)? - lens.on_plane(self.from, self.stand.origin, normal)?;
        Some(axis.map_or(shift, |axis| shift.project_onto_normalized(axis)))
    }

    /// `step` is in degrees.
    fn turn(&self, lens: &Lens, pointer: Pos2, step: f64) -> Option<DQuat> {
        let (axis, centre) = (self.stand.axis(self.handle?), lens.project(self.stand.origin)?);
        // The window's Y runs down, so its angles are clockwise, as are those about an axis that points away.
        let angle =
            f64::from((pointer - centre).angle() - (self.from - centre).angle()) * axis.dot(lens.forward()).signum();
        Some(DQuat::from_axis_angle(axis, rounded(angle.to_degrees(), step).to_radians()))
    }

    fn stretch(&self, lens: &Lens, pointer: Pos2, step: f64) -> Option<DVec3> {
        let (moved, arm) = (pointer - self.from, self.from - lens.project(self.stand.origin)?);
        let factor = match self.handle {
            Some(_) => 1.0 + f64::from(moved.dot(arm) / arm.length_sq()),
            None => (f64::from(moved.x - moved.y) / LENGTH).exp2(),
        };
        let is_scaled = |axis| self.handle.map_or(axis < self.stand.dimensions, |own| own == axis);
        Some(DVec3::from(std::array::from_fn(
            |axis| if is_scaled(axis) { rounded(factor, step).max(step) } else { 1.0 },
        )))
    }
}
