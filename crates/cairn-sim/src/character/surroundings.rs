//! Casts one shape many times among what is near it.
//!
//! A move takes several short casts, so the trees are searched once, for a room around them all. Each piece that is
//! found keeps planes that it lies behind. A path that stays in front of one cannot hit it, and that one dot product
//! settles nearly every test, since a character mostly runs along the planes of what it touches.

use crate::broad_phase::{Along, Around, Gauge};
use crate::query::geometry::{ALONG, Cast, Convex, Core, Frame, Gap, Impact, Pair, Side, Sight, Standing};
use crate::query::{Probe, Search, frame_of};
use crate::shape::Facet;
use crate::storage::{Collider, Key, NONE, Placement, Traits};
use crate::tuning::MARGIN;
use crate::{Dim, World};
use glam::{DMat3, DVec3, Vec3};

/// A path of more than this many times the shape's size is searched along its line, and not in a box.
const LONG_PATH: f64 = 4.0;

/// The least up component of the normal toward a body that lies on a character's head.
pub(crate) const ON_TOP: f64 = 0.7;

/// With the shape's centre at `p`, its gap to a piece is at least `normal · p - offset`.
#[derive(Clone, Copy)]
struct Plane {
    normal: DVec3,
    offset: f64,
}

impl Plane {
    const UNKNOWN: Self = Self { normal: DVec3::ZERO, offset: f64::MAX };

    #[inline]
    fn gap(&self, center: DVec3) -> f64 {
        self.normal.dot(center) - self.offset
    }
}

/// A collider, with the rotation of the moving shape in its frame.
#[derive(Clone, Copy)]
struct Site {
    key: Key,
    frame: Frame,
    basis: DMat3,
}

/// A convex collider, or one facet of a mesh.
#[derive(Clone, Copy)]
struct Piece {
    site: u32,
    facet: u32,
    /// That of a facet's face, and that of the last test.
    planes: [Plane; 2],
}

/// Where the shape meets or overlaps a piece.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    pub collider: Key,
    pub facet: u32,
    /// Along the path of a cast, or else the gap.
    pub distance: f64,
    pub normal: DVec3,
    pub point: DVec3,
}

#[derive(Default)]
pub(super) struct Buffers {
    sites: Vec<Site>,
    pieces: Vec<Piece>,
    /// What the last cast or measurement found.
    pub found: Vec<Meeting>,
}

pub(super) struct Surroundings<'a, D: Dim> {
    search: Search<'a, D>,
    /// The shape with its skin.
    pub probe: Probe<'a>,
    /// Of a box around it.
    pub half_extents: DVec3,
    /// What a room has to spare on each side.
    spare: DVec3,
    /// The least and greatest centre for which `pieces` is complete.
    room: [DVec3; 2],
    skin: f64,
    /// Whether a step has just moved the world, so that a one-way platform may have risen into the shape.
    pub has_stepped: bool,
    /// Whether a cast goes through all that it starts in.
    pub passes_overlaps: bool,
    /// Up, if a cast goes through the dynamic bodies overhead and leaves the solver to lift them. Otherwise zero.
    pub lifts_toward: DVec3,
    /// Whether a kinematic or dynamic body has been near.
    pub saw_movers: bool,
    pub buffers: &'a mut Buffers,
}

impl<'a, D: Dim> Surroundings<'a, D> {
    pub fn new(search: Search<'a, D>, mut probe: Probe<'a>, skin: f64, spare: DVec3, buffers: &'a mut Buffers) -> Self {
        // A box stays sharp, or it would slip off every ledge that it only just reaches.
        if let Convex { core: Core::Box { half_extents }, radius: 0.0, flat } = &mut probe.convex {
            *half_extents += DVec3::new(skin, skin, if *flat { 0.0 } else { skin });
            probe.half_extents = *half_extents;
        } else {
            probe.convex.radius += skin;
        }
        probe.touch = probe.touch.min(0.25 * skin).max(1e-3 * probe.touch);
        let half_extents = probe.frame.basis.abs() * probe.half_extents + probe.convex.radius;
        let (margin, room) = (f64::from(MARGIN * search.unit()), [DVec3::MAX, DVec3::MIN]);
        let spare = spare + margin;
        Self {
            search,
            probe,
            half_extents,
            spare,
            room,
            skin,
            has_stepped: false,
            passes_overlaps: false,
            lifts_toward: DVec3::ZERO,
            saw_movers: false,
            buffers,
        }
    }

    pub fn world(&self) -> &'a World<D> {
        self.search.world
    }

    pub fn collider(&self, key: Key) -> &'a Collider<D> {
        self.world().stores.collider(key)
    }

    /// How far the shape reaches from its centre along a unit vector.
    #[inline]
    pub fn reach(&self, direction: DVec3) -> f64 {
        let local = self.probe.frame.vector_in(direction);
        self.probe.convex.support(local).dot(local) + self.probe.convex.radius
    }

    pub fn is_long(&self, path: DVec3) -> bool {
        path.abs().max_element() > LONG_PATH * self.half_extents.max_element()
    }

    /// Has all pieces at hand that the shape can touch between two centres.
    pub fn cover(&mut self, from: DVec3, to: DVec3) {
        let (low, high) = (from.min(to), from.max(to));
        if self.room[0].cmple(low).all() && high.cmple(self.room[1]).all() {
            return;
        }
        let (core, radius) = (self.half_extents - self.probe.convex.radius, self.probe.convex.radius);
        let rim = radius + f64::from(MARGIN * self.search.unit());
        if self.is_long(to - from) {
            let (direction, length) = (to - from).normalize_and_length();
            self.room = [DVec3::MAX, DVec3::MIN];
            self.gather((length as f32).next_up(), |frame| {
                let half_extents = frame.basis.transpose().abs() * core + rim;
                Along::new(frame.point_in(from), half_extents, frame.vector_in(direction))
            });
        } else {
            self.room = [low - self.spare, high + self.spare];
            let (center, half_extents) = (0.5 * (low + high), 0.5 * (high - low) + self.spare + core);
            self.gather(0.0, |frame| {
                Around::new(frame.point_in(center), frame.basis.transpose().abs() * half_extents).rounded(rim)
            });
        }
    }

    /// The pieces end in an order that does not depend on the trees.
    fn gather<G: Gauge>(&mut self, limit: f32, gauge_in: impl Fn(&Frame) -> G) {
        let (Buffers { sites, pieces, .. }, search, probe) = (&mut *self.buffers, &self.search, &self.probe);
        sites.clear();
        pieces.clear();
        search.limit.set(limit);
        search.colliders(&gauge_in(&Frame { origin: DVec3::ZERO, basis: DMat3::IDENTITY }), |collider| {
            let frame = frame_of(collider);
            sites.push(Site { key: collider.key, frame, basis: frame.basis.transpose() * probe.frame.basis });
        });
        sites.sort_unstable_by_key(|site| site.key);
        for (Site { key, frame, basis }, site) in sites.iter().zip(0..) {
            self.saw_movers |= !key.is_static();
            let crate::Geometry::Mesh(mesh) = &search.world.stores.collider(*key).shape.geometry else {
                pieces.push(Piece { site, facet: NONE, planes: [Plane::UNKNOWN; 2] });
                continue;
            };
            let (first, own) = (pieces.len(), Frame { origin: DVec3::ZERO, basis: *basis });
            search.facets(mesh, &gauge_in(frame), |index, facet| {
                let face = Vec3::from_slice(&facet.normal).as_dvec3();
                let (normal, back) = (frame.basis * face, own.vector_in(-face));
                let corner = frame.point_out(Vec3::from_slice(&facet.corners[0]).as_dvec3());
                let offset = normal.dot(corner) + probe.convex.support(back).dot(back) + probe.convex.radius;
                pieces.push(Piece { site, facet: index, planes: [Plane { normal, offset }, Plane::UNKNOWN] });
            });
            pieces[first..].sort_unstable_by_key(|piece| piece.facet);
        }
    }

    #[inline]
    fn pair(&self, piece: &Piece, center: DVec3) -> (Pair<'a>, &'a Collider<D>, Frame) {
        let Site { key, frame, basis } = self.buffers.sites[piece.site as usize];
        let collider = self.collider(key);
        let target = Convex::of(&collider.shape.geometry)
            .unwrap_or_else(|| Convex::facet(collider.mesh().facet(piece.facet), D::AXES == 2));
        let own = Frame { origin: frame.point_in(center), basis };
        (Pair { target, query: self.probe.convex, frame: own, touch: self.probe.touch }, collider, frame)
    }

    /// Finds a new plane for a piece in closed form: the one that is nearest to the end of the shape's axis that looks
    /// its way. For a capsule on the ground that is the best one.
    #[inline]
    fn guess_plane(&mut self, index: usize, center: DVec3) -> Plane {
        let (pair, _, frame) = self.pair(&self.buffers.pieces[index], center);
        let (origin, axis) = (pair.frame.origin, pair.frame.basis.y_axis);
        let half_height = self.probe.half_extents.y;
        let toward = pair.target.support(origin);
        let mut along = (toward - origin).dot(axis).clamp(-half_height, half_height);
        let mut nearest = pair.target.nearest(origin + axis * along);
        if let Some(gap) = nearest {
            let better = (gap.point - origin).dot(axis).clamp(-half_height, half_height);
            if std::mem::replace(&mut along, better) != better {
                nearest = pair.target.nearest(origin + axis * along);
            }
        }
        match nearest {
            Some(gap) => self.keep_plane(index, center, frame.basis * gap.normal, pair.gap_along(gap.normal)),
            None => Plane::UNKNOWN,
        }
    }

    #[inline]
    fn keep_plane(&mut self, index: usize, center: DVec3, normal: DVec3, gap: f64) -> Plane {
        self.buffers.pieces[index].planes[1] = Plane { normal, offset: normal.dot(center) - gap };
        self.buffers.pieces[index].planes[1]
    }

    /// A one-way platform that is more than a margin deep in the shape itself is being passed.
    fn blocks(&self, collider: &Collider<D>, normal: DVec3, depth: f64) -> bool {
        let outward = || crate::math::Vector::lower(normal.as_vec3());
        let travel = || collider.solid.placement.travel.lift().as_dvec3().dot(normal).max(0.0);
        let approach = || if self.has_stepped { travel() } else { 0.0 };
        !collider.traits.contains(Traits::ONE_WAY)
            || (depth <= self.skin + f64::from(MARGIN * self.search.unit()) + approach()
                && collider.solid_toward(outward(), &self.world().settings) == Some(true))
    }

    /// The first hit of a path. Those up to `slack` behind it are left in `found`, with some later ones.
    ///
    /// An overlap stops only a path that deepens it.
    pub fn cast(&mut self, from: DVec3, direction: DVec3, length: f64, slack: f64) -> Option<Meeting> {
        self.cover(from, from + direction * length);
        self.buffers.found.clear();
        let (touch, mut limit, mut first) = (self.probe.touch, length + slack, None::<Meeting>);
        let side = if self.search.filter.back_faces { Side::Both } else { Side::Front };
        for index in 0..self.buffers.pieces.len() {
            let is_clear = |plane: &Plane| {
                let (gap, rate) = (plane.gap(from), plane.normal.dot(direction));
                gap > -touch && (rate >= -ALONG || gap + rate * limit > 0.0)
            };
            let piece = self.buffers.pieces[index];
            if piece.planes.iter().any(is_clear) || is_clear(&self.guess_plane(index, from + direction * limit)) {
                continue;
            }
            let (pair, collider, frame) = self.pair(&piece, from);
            let cast = Cast { direction: frame.vector_in(direction), length: length + slack, limit };
            let impact = match piece.facet {
                NONE => pair.cast(&cast, None).map(|(impact, _)| impact),
                facet => cast_at_facet(&pair, collider.mesh().facet(facet), side, &cast),
            };
            let counts =
                |impact: &Impact| impact.distance <= limit && !(self.passes_overlaps && impact.depth.is_some());
            let Some(impact) = impact.filter(counts) else { continue };
            let (distance, normal) = (impact.distance, frame.basis * impact.normal);
            let is_lifted = normal.dot(self.lifts_toward) < -ON_TOP && !collider.traits.contains(Traits::GROUND);
            if normal.dot(direction) < -ALONG
                && !is_lifted
                && self.blocks(collider, normal, impact.depth.unwrap_or(0.0))
            {
                let point = frame.point_out(impact.point);
                let meeting = Meeting { collider: collider.key, facet: piece.facet, distance, normal, point };
                self.buffers.found.push(meeting);
                if distance <= length && first.is_none_or(|first| distance < first.distance) {
                    (first, limit) = (Some(meeting), distance + slack);
                }
            }
        }
        first
    }

    /// Leaves in `found` the pieces of `wanted` colliders whose gap is under `limit`, which is at most a margin.
    pub fn measure(&mut self, center: DVec3, limit: f64, wanted: impl Fn(Key) -> bool) {
        self.cover(center, center);
        self.buffers.found.clear();
        for index in 0..self.buffers.pieces.len() {
            let (piece, is_clear) = (self.buffers.pieces[index], |plane: &Plane| plane.gap(center) >= limit);
            if piece.planes.iter().any(is_clear)
                || !wanted(self.buffers.sites[piece.site as usize].key)
                || is_clear(&self.guess_plane(index, center))
            {
                continue;
            }
            let (pair, collider, frame) = self.pair(&piece, center);
            let gap = if piece.facet == NONE {
                let gap = pair.gap(f64::MAX);
                gap.inspect(|gap| {
                    _ = self.keep_plane(index, center, frame.basis * gap.normal, pair.gap_along(gap.normal))
                })
            } else {
                let found = pair.facet_gap(collider.mesh().facet(piece.facet), limit.max(0.0));
                let counts = |behind: bool| !behind || (self.search.filter.back_faces && !collider.mesh().has_inside());
                let found = found.filter(|found| found.standing != Standing::Inner && counts(found.behind));
                // The way out by a facet's front is long for a shape that only grazes its tip, or that the tip has just run into.
                let Placement { travel, swing, .. } = collider.solid.placement;
                let shallow = -self.skin - f64::from(travel.length() + swing);
                let graze = || pair.gap(limit.max(0.0)).filter(|gap| gap.distance > shallow);
                found.map(|found| (found.gap.distance < shallow).then(graze).flatten().unwrap_or(found.gap))
            };
            self.offer(collider, &frame, piece.facet, gap.filter(|gap| gap.distance < limit));
        }
    }

    /// Adds to `found` the ways out of the tilemaps whose solid tiles hold the centre.
    pub fn measure_tiles(&mut self, center: DVec3) {
        for index in 0..if D::AXES == 2 { self.buffers.sites.len() } else { 0 } {
            let Site { key, frame, basis } = self.buffers.sites[index];
            let collider = self.collider(key);
            let crate::Geometry::Mesh(mesh) = &collider.shape.geometry else { continue };
            let probe = Probe { frame: Frame { origin: frame.point_in(center), basis }, ..self.probe };
            if let Some((gap, facet)) = self.search.way_out_of_tiles(mesh, &probe) {
                self.buffers.found.retain(|found| found.collider != key);
                self.offer(collider, &frame, facet, Some(gap));
            }
        }
    }

    fn offer(&mut self, collider: &Collider<D>, frame: &Frame, facet: u32, gap: Option<Gap>) {
        let Some(Gap { distance, normal, point }) = gap else { return };
        let (normal, point) = (frame.basis * normal, frame.point_out(point));
        if self.blocks(collider, normal, -distance) {
            self.buffers.found.push(Meeting { collider: collider.key, facet, distance, normal, point });
        }
    }

    /// How far the shape must go along a unit vector to be past all convex colliders in `found`.
    pub fn way_past(&self, center: DVec3, direction: DVec3) -> f64 {
        let solids = self.buffers.found.iter().map(|found| self.collider(found.collider));
        let depths = solids.filter_map(|collider| {
            let (frame, target) = (frame_of(collider), Convex::of(&collider.shape.geometry)?);
            let probe = Probe { frame: Frame { origin: center, ..self.probe.frame }, ..self.probe };
            Some(-probe.within(&frame).against(target).gap_along(frame.vector_in(direction)))
        });
        depths.fold(0.0, f64::max)
    }

    /// The distance and normal of the first surface on a ray that stays in what has been covered. The normal is zero if
    /// the ray starts in a solid.
    pub fn pierce(&self, origin: DVec3, direction: DVec3, length: f64) -> Option<(f64, DVec3)> {
        let (mut first, flat) = (None::<(f64, DVec3)>, D::AXES == 2);
        for pieces in self.buffers.pieces.chunk_by(|a, b| a.site == b.site) {
            let Site { key, frame, .. } = self.buffers.sites[pieces[0].site as usize];
            let (collider, origin, direction) =
                (self.collider(key), frame.point_in(origin), frame.vector_in(direction));
            let sight = Sight::new(origin, direction, flat);
            for piece in pieces {
                let impact = match Convex::of(&collider.shape.geometry) {
                    Some(convex) => convex.pierce(origin, direction, length, 0.0),
                    None => sight.pierce(collider.mesh().facet(piece.facet), Side::Front, flat, 0.0),
                };
                let impact = impact.filter(|impact| impact.distance <= first.map_or(length, |first| first.0));
                first = impact.map(|impact| (impact.distance, frame.basis * impact.normal)).or(first);
            }
        }
        first
    }
}

/// A query leaves a hit at an inner edge to the facet beyond it, which rounding can make do the same. A character must
/// never pass, so every touch from the front counts here. A floor's inner edges still cannot catch it: it keeps to
/// their facets' plane.
fn cast_at_facet(pair: &Pair, facet: &Facet, side: Side, cast: &Cast) -> Option<Impact> {
    pair.cast_at_face(facet, cast).unwrap_or_else(|| {
        let face = Vec3::from_slice(&facet.normal).as_dvec3();
        let (impact, _) = pair.cast(cast, Some(face))?;
        let is_touch = impact.normal.dot(face) > 0.01 && impact.depth.is_none_or(|depth| depth < 4.0 * pair.touch);
        if is_touch { Some(impact) } else { pair.cast_at_facet(facet, side, true, cast) }
    })
}
