//! Draws the worlds with Bevy's gizmos.

use crate::ToBevy;
use crate::plugin::Simulation;
use bevy_app::prelude::*;
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use cairn_components::{Dimension, DimensionVisitor, for_each_dimension};
use cairn_sim::{DebugDrawing, DebugOptions};

const WATER: Color = Color::srgb(0.3, 0.7, 0.9);

/// While this resource exists, gizmos show what is simulated, as of the last step.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShowPhysics {
    /// The outlines of shapes and wheels, and the surfaces of waters. Default: true.
    pub shapes: bool,
    /// The points and normals of contacts. Default: true.
    pub contacts: bool,
    /// Joints. Default: true.
    pub joints: bool,
    /// The axis-aligned box around each shape. Default: false.
    pub bounds: bool,
}

impl Default for ShowPhysics {
    fn default() -> Self {
        Self { shapes: true, contacts: true, joints: true, bounds: false }
    }
}

pub(crate) fn register(app: &mut App) {
    struct Registry<'a>(&'a mut App);
    impl DimensionVisitor for Registry<'_> {
        fn visit<D: Dimension>(&mut self) {
            let system = draw::<D>.run_if(resource_exists::<ShowPhysics>).run_if(resource_exists::<GizmoConfigStore>);
            self.0.add_systems(PostUpdate, system);
        }
    }
    for_each_dimension(Registry(app));
}

fn draw<D: Dimension>(
    simulation: Res<Simulation>,
    show: Res<ShowPhysics>,
    mut drawing: Local<DebugDrawing>,
    mut gizmos: Gizmos,
) -> Result {
    let ShowPhysics { shapes, contacts, joints, bounds } = *show;
    let options = DebugOptions { shapes, contacts, joints, bounds, ..DebugOptions::new() };
    simulation.physics.world::<D>().debug_draw(options, &mut drawing)?;
    for line in &drawing.lines {
        let ([from, to], [red, green, blue]) = (line.ends, line.kind.color());
        gizmos.line(from.to_bevy(), to.to_bevy(), Color::srgb_u8(red, green, blue));
    }
    drawing.water.iter().for_each(|[from, to]| gizmos.line(from.to_bevy(), to.to_bevy(), WATER));
    Ok(())
}
