//! The last guard against tunnelling.
//!
//! Contacts reach as far as a body is about to move, which stops nearly every impact. But a body can be thrown within
//! a step, and a contact keeps its normal while a blade turns. So a ball inside the shape is swept along its path.

use super::{Part, Sweeper, path_bounds};
use crate::broad_phase::Dash;
use crate::lanes::Lanes;
use crate::math::{Linear, Rotation, Vector};
use crate::narrow_phase::Detail;
use crate::storage::{Collider, Key, Solid, Store, Traits};
use crate::{Dim, Settings};

/// The ball's share of the shape's inner radius.
const CORE: f32 = 0.25;
/// Seen from a turning obstacle a path is curved. It is followed in chords of at most this many radians.
const CHORD: f32 = 0.15;

/// A body that went too far.
#[derive(Clone, Copy)]
pub(crate) struct Hit<D: Dim> {
    pub body: Key,
    /// Its own, and the obstacle's.
    pub colliders: [Key; 2],
    /// The share of the path to take back, and the move that does so.
    pub excess: f32,
    pub retreat: Linear<D>,
    /// Whether that move is along the obstacle's normal, and not back along the path.
    pub slides: bool,
}

/// The colliders of a store, and those of them that were fast, in their order.
#[derive(Clone, Copy)]
pub(crate) struct Obstacles<'a, D: Dim> {
    pub store: &'a Store<D>,
    pub dashes: &'a [Dash<D>],
    pub settings: &'a Settings<D>,
}

impl<D: Dim> Obstacles<'_, D> {
    fn dash_of(&self, collider: u32) -> Option<&Dash<D>> {
        self.dashes.binary_search_by_key(&collider, |dash| dash.collider).ok().map(|place| &self.dashes[place])
    }
}

fn center<D: Dim>(collider: &Collider<D>) -> Linear<D> {
    collider.solid.placement.center_of_mass.moved(collider.solid.placement.offset).high
}

impl<D: Dim> Sweeper<D> {
    /// Adds a hit for each solid obstacle that the shape's centre has just passed into along `path`.
    pub fn sweep<L: Lanes>(
        &mut self,
        obstacles: Obstacles<D>,
        shape: &Collider<D>,
        path: Linear<D>,
        hits: &mut Vec<Hit<D>>,
    ) {
        let radius =
            if obstacles.store.sensors > 0 { Part::of(shape).outer_radius() } else { CORE * shape.mount.inner_radius };
        obstacles.store.tree.collect::<D, L>(&path_bounds::<D>(center(shape), path, radius), &mut self.near);
        while let Some(index) = self.near.pop() {
            let (obstacle, dash) = (&obstacles.store.colliders[index as usize], obstacles.dash_of(index));
            if !obstacle.may_meet(shape) {
                continue;
            }
            if obstacle.traits.contains(Traits::SENSOR) {
                self.sensed.push(([shape.key, obstacle.key], dash.map_or(path, |dash| path - dash.path)));
            } else {
                hits.extend(self.hit::<L>([obstacle, shape], dash, path, obstacles.settings));
            }
        }
    }

    /// Adds a hit for each smaller shape that a whirling one has just cut into, if that is kinematic or either is
    /// continuous.
    pub fn whirl(&mut self, obstacles: Obstacles<D>, dash: &Dash<D>, hits: &mut Vec<Hit<D>>) {
        let blade = &obstacles.store.colliders[dash.collider as usize];
        let reach = blade.mount.swing_radius + blade.solid.form.radius + 2.0 * blade.solid.placement.offset.length();
        let bounds = path_bounds::<D>(blade.solid.placement.center_of_mass.high, dash.path, reach);
        obstacles.store.tree.collect::<D, f32>(&bounds, &mut self.near);
        while let Some(index) = self.near.pop() {
            let shape = &obstacles.store.colliders[index as usize];
            if !shape.traits.intersects(Traits::GROUND | Traits::SENSOR)
                && (shape.traits | blade.traits).intersects(Traits::GROUND | Traits::CONTINUOUS)
                && blade.may_meet(shape)
                && gives_way(shape, blade)
            {
                let path = obstacles.dash_of(index).map_or(Vector::zero(), |dash| dash.path);
                hits.extend(self.hit::<f32>([blade, shape], Some(dash), path, obstacles.settings));
            }
        }
    }

    fn hit<L: Lanes>(
        &mut self,
        [obstacle, shape]: [&Collider<D>; 2],
        dash: Option<&Dash<D>>,
        mut path: Linear<D>,
        settings: &Settings<D>,
    ) -> Option<Hit<D>> {
        let (radius, at) = (CORE * shape.mount.inner_radius, &obstacle.solid.placement);
        let (arm, mut turn) = (shape.solid.offset_from(&obstacle.solid) + at.offset, Vector::zero());
        if let Some(dash) = dash {
            path -= dash.path;
            if dash.whirls && gives_way(shape, obstacle) {
                // Against its centre of mass, about which it turned.
                path += at.offset - dash.turn.inverse().apply(at.offset);
                turn = dash.turn.turn();
            }
        }
        let chords = (turn.length() / CHORD) as u32 + 1;
        let turns = turn.length() > 0.0;
        // From where the shape is to where it was, as the obstacle has carried that place along.
        let earlier = |chord: u32| {
            let back = 1.0 - chord as f32 / chords as f32;
            if turns { Rotation::<D>::by(turn * back).apply(arm - path * back) - arm } else { path * -back }
        };
        (0..chords).find_map(|chord| {
            let (end, mut first) = (earlier(chord + 1), None::<(f32, Linear<D>)>);
            let (path, part) = (end - earlier(chord), Part::of(shape).moved(end));
            self.for_each_part::<L>(obstacle, &part.solid, path, radius, |sweeper, piece| {
                let Some((share, normal)) = sweeper.arrival(piece, part, path, radius) else { return };
                // The normals break a tie, so that the order of the facets does not matter.
                let rank = |(share, normal): (f32, Linear<D>)| (share, normal.lift().to_array());
                if obstacle.solid_toward(normal, settings) != Some(false)
                    && shape.solid_toward(-normal, settings) != Some(false)
                    && first.is_none_or(|first| rank((share, normal)) < rank(first))
                {
                    first = Some((share, normal));
                }
            });
            let (share, normal) = first.filter(|&(share, _)| share < 1.0)?;
            let touch = end + path * (share - 1.0);
            // On a blade it keeps what it has slid, or it would stay in one place while its speed grew.
            let retreat = if turns { normal * touch.dot(normal).greater(0.0) } else { touch };
            let excess = 1.0 - (chord as f32 + share) / chords as f32;
            Some(Hit { body: shape.body, colliders: [shape.key, obstacle.key], excess, retreat, slides: turns })
        })
    }

    /// The share of `path` after which the shape arrived at the obstacle, if the ball inside it got there too.
    fn arrival(&mut self, obstacle: Part<D>, shape: Part<D>, path: Linear<D>, radius: f32) -> Option<(f32, Linear<D>)> {
        let Solid { form, placement } = &shape.solid;
        if let Detail::Facet(facet) = obstacle.detail {
            let start =
                obstacle.solid.placement.rotation.basis().resolve(shape.solid.offset_from(&obstacle.solid) - path);
            if (start - Vector::leading(facet.corners[0])).dot(Vector::leading(facet.normal)) < 0.0 {
                return None;
            }
        }
        // If it starts deep in the obstacle, a smaller ball still keeps its centre out.
        let (normal, room) = self.separate(&obstacle, &shape.ball_inside(radius).moved(-path));
        let radius = radius.lesser(0.5 * (room + radius));
        if radius <= 0.0 || -normal.dot(path) <= room {
            return None;
        }
        let (share, normal) =
            self.first_touch([&obstacle, &shape.ball_inside(radius)], (path, 0.0), 0.0, 0.1 * radius)?;
        let extent =
            placement.rotation.basis().resolve(normal).abs().dot(form.half_extents).lesser(form.reach) + form.radius;
        Some(((share + (extent - radius) / normal.dot(path)).greater(0.0), normal))
    }
}

/// Of two that meet, the smaller or dynamic one gives way.
fn gives_way<D: Dim>(shape: &Collider<D>, other: &Collider<D>) -> bool {
    other.traits.contains(Traits::GROUND) || Part::of(shape).outer_radius() < Part::of(other).outer_radius()
}
