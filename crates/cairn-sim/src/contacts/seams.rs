//! Keeps bodies from catching where separate shapes of the ground meet flush.
//!
//! A shape is tested against each piece of ground alone, so it finds the sides and edges that are buried in a seam.
//! Such a contact lies in the plane of another one that carries the body, and on the rim of its own piece's top face.
//! If that face is level with the other or falls away, the contact is dropped. If it rises, the body is met by it.

use super::{Contacts, Patch};
use crate::Dim;
use crate::islands::Islands;
use crate::lanes::Lanes;
use crate::math::{Bounds, Linear, Rotation, Vector, tangents};
use crate::narrow_phase::{self, Detail, Hint, Outcomes, Probe, measure};
use crate::shape::Facet;
use crate::storage::{Collider, Kind, Placement, Solid, Stores, Traits};
use crate::tuning::{MARGIN, SEAM_HEIGHT};

/// The cosine of the angle within which two faces are level with each other.
const LEVEL: f32 = 0.999_999;

#[derive(Default)]
pub(crate) struct Buffers<D: Dim> {
    suspects: Vec<u32>,
    facets: Vec<u32>,
    narrow_phase: (narrow_phase::Buffers<D, f32>, Outcomes<D>),
}

/// A plane of the ground, from the dynamic body's centre of mass.
#[derive(Clone, Copy)]
struct Plane<D: Dim> {
    normal: Linear<D>,
    height: f32,
}

/// A patch as the dynamic body sees it.
struct Footing<'a, D: Dim> {
    patch: &'a Patch<D>,
    /// Out of the ground.
    normal: Linear<D>,
    arm: Linear<D>,
    ground: &'a Collider<D>,
    shape: &'a Collider<D>,
}

impl<D: Dim> Footing<'_, D> {
    /// On the ground's surface.
    fn points(&self) -> impl Iterator<Item = Linear<D>> {
        self.patch.points().map(|(offset, gap)| self.arm + offset - self.normal * gap)
    }

    fn plane(&self) -> Plane<D> {
        Plane {
            normal: self.normal,
            height: self.points().map(|point| point.dot(self.normal)).fold(f32::MIN, f32::greater),
        }
    }

    fn lies_in(&self, plane: &Plane<D>, [below, above]: [f32; 2]) -> bool {
        self.points().all(|point| (-below..=above).contains(&(point.dot(plane.normal) - plane.height)))
    }

    /// The face of the ground that looks most along `up`, among those within `range` of the patch.
    fn face_toward(&self, up: Linear<D>, range: f32, facets: &mut Vec<u32>) -> Option<Plane<D>> {
        let (Solid { form, placement }, point) = (&self.ground.solid, self.points().next()?);
        let (frame, origin) = (placement.rotation.basis(), &self.shape.solid.placement.center_of_mass);
        let center = placement.center_of_mass.minus(origin) + placement.offset;
        let (point, up) = (frame.resolve(point - center), frame.resolve(up));
        let mut best: Option<Plane<D>> = None;
        let mut offer = |normal: Linear<D>, height: f32| {
            if (point.dot(normal) - height).abs() <= range
                && best.is_none_or(|best| normal.dot(up) > best.normal.dot(up))
            {
                best = Some(Plane { normal, height });
            }
        };
        match (self.ground.kind, self.ground.detail()) {
            (Kind::Mesh, _) => {
                let (mesh, bounds) = (self.ground.mesh(), Bounds::around(point, Vector::filled(range)));
                mesh.find::<f32, _>(&bounds, facets, |facet| facet);
                facets.sort_unstable();
                for facet in facets.drain(..).map(|facet| mesh.facet(facet)) {
                    let normal = Vector::leading(facet.normal);
                    offer(normal, normal.dot(Vector::leading(facet.corners[0])));
                }
            }
            (_, Detail::Hull(hull)) if D::AXES == 2 => {
                hull.corners.iter().for_each(|&[x, y, along_x, along_y]| {
                    offer(Vector::leading([along_x, along_y]), x * along_x + y * along_y)
                });
            }
            (_, Detail::Hull(hull)) => hull.planes.iter().for_each(|&plane| offer(Vector::leading(plane), plane[3])),
            (Kind::Ball, _) => {}
            // Every other kind touches the box around it where it is flat.
            _ => (0..D::AXES)
                .for_each(|axis| offer(Vector::unit(axis) * up[axis].sign(), form.half_extents[axis] + form.radius)),
        }
        let normal = frame.combine(best?.normal);
        Some(Plane { normal, height: best?.height + center.dot(normal) })
    }

    /// The patch that the shape would have with all of `plane`.
    fn against(&self, plane: &Plane<D>, unit: f32, buffers: &mut Buffers<D>) -> Option<Patch<D>> {
        let (ground, shape) = (&self.ground.solid, &self.shape.solid);
        let size = 4.0 * (shape.form.reach + shape.form.radius + shape.placement.travel.length());
        let (foot, axes) = (shape.placement.offset, tangents::<D, f32>(plane.normal));
        let (foot, across) = (foot + plane.normal * (plane.height - foot.dot(plane.normal)), axes[D::TANGENTS - 1]);
        let corners = if D::AXES == 2 {
            [-across, across, across]
        } else {
            [axes[0] * 2.0, across * 2.0 - axes[0], across * -2.0 - axes[0]]
        };
        let quad = |vector: Linear<D>| vector.lift().extend(0.0).to_array();
        let facet = Facet {
            corners: corners.map(|corner| quad(corner * size)),
            normal: quad(plane.normal),
            wings: [[0.0; 4]; 3],
        };
        let offset = shape.placement.center_of_mass.minus(&ground.placement.center_of_mass) + foot;
        let level = Solid {
            placement: Placement { offset, rotation: Rotation::by(Vector::zero()), ..ground.placement },
            ..*ground
        };
        let probe = Probe {
            solids: [&level, shape],
            details: [Detail::Facet(&facet), self.shape.detail()],
            hint: &Hint::default(),
        };
        let manifold = measure([Kind::Mesh, self.shape.kind], probe, unit, &mut buffers.narrow_phase).manifold;
        let manifold = if self.normal.dot(self.patch.normal) > 0.0 { manifold } else { manifold.reversed() };
        (!manifold.is_empty()).then(|| Patch::new(&manifold, self.patch, unit))
    }
}

impl<D: Dim> Contacts<D> {
    fn footing<'a>(&'a self, id: u32, stores: &'a Stores<D>) -> Footing<'a, D> {
        let patch = &self.patches[id as usize].0;
        let [a, b] =
            self.pairs[self.links[id as usize].pair as usize].colliders.map(|collider| stores.collider(collider));
        if a.traits.contains(Traits::GROUND) {
            Footing { patch, normal: patch.normal, arm: patch.arms[1], ground: a, shape: b }
        } else {
            Footing { patch, normal: -patch.normal, arm: patch.arms[0], ground: b, shape: a }
        }
    }

    /// The pair is between a dynamic body and the ground, and has just been tested.
    pub fn smooth_seams(
        &mut self,
        index: u32,
        stores: &Stores<D>,
        islands: &mut Islands,
        unit: f32,
        buffers: &mut Buffers<D>,
    ) {
        buffers.suspects.extend(self.patches_of(index));
        while let Some(id) = buffers.suspects.pop() {
            match self.mend(index, &self.footing(id, stores), stores, islands, unit, buffers) {
                Some(Some(patch)) => self.patches[id as usize].0 = patch,
                Some(None) => self.remove_patch(id, islands),
                None => {}
            }
        }
    }

    /// If the patch is in a seam, what takes its place.
    fn mend(
        &self,
        index: u32,
        suspect: &Footing<D>,
        stores: &Stores<D>,
        islands: &Islands,
        unit: f32,
        buffers: &mut Buffers<D>,
    ) -> Option<Option<Patch<D>>> {
        if islands.ground_patches(suspect.shape.body) < 2 {
            return None;
        }
        let height = (SEAM_HEIGHT * unit).lesser(0.25 * suspect.shape.mount.inner_radius);
        let others = self
            .adjacency
            .edges(suspect.shape.body)
            .filter(|&pair| pair != index && self.pairs[pair as usize].is_grounded());
        for support in others.flat_map(|pair| self.patches_of(pair)).map(|id| self.footing(id, stores)) {
            let (up, sunk) = (support.normal, (-support.patch.state.gaps.least()).greater(0.0));
            let (alignment, band) = (suspect.normal.dot(up), [2.0 * height + sunk, height]);
            if !(-0.9..LEVEL).contains(&alignment) || !suspect.lies_in(&support.plane(), band) {
                continue;
            }
            let Some(top) = suspect.face_toward(up, band[0] + height, &mut buffers.facets) else { continue };
            // A body that is deep in its support has a wide band, in which any ground at all would pass for a seam.
            let least_level = if sunk > MARGIN * unit { LEVEL } else { 0.1 };
            if top.normal.dot(suspect.normal) >= LEVEL
                || top.normal.dot(up) < least_level
                || !suspect.lies_in(&top, [band[0] + height, height])
            {
                continue;
            }
            let toward_body = (suspect.normal - up * alignment).direction_or(Vector::zero());
            let rises = top.normal.dot(toward_body) > 2e-3;
            return Some(if rises { suspect.against(&top, unit, buffers) } else { None });
        }
        None
    }
}
