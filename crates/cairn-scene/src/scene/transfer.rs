//! Recreates an entity in another scene.

use crate::error::quote;
use crate::file::Mover;
use crate::{CharacterController, Collider, Error, Layers, Rigidbody, Scene, Tracked, Transform, Vehicle};
use cairn_components::{Change, Dimension, DimensionVisitor, for_each_dimension};
use hecs::{Entity, EntityBuilder};

impl Scene {
    /// Recreates an entity of another scene here, with its descendants, its pose in the world and its velocities.
    ///
    /// Ids and components carry over, layers by their names, and paths so that they name the same files. Joints,
    /// contacts and sleep do not. If an id is in use here, or a layer is unknown, nothing changes.
    pub fn recreate(&mut self, source: &Scene, entity: Entity) -> Result<Entity, Error> {
        let pose = source.world_pose(entity).ok_or(Error::Removed(entity))?;
        let (mut builders, paths) = (Vec::new(), Mover::new(source, self));
        let mut family = vec![(entity, None)];
        while let Some(&(entity, _)) = family.get(builders.len()) {
            if let Some(id) = source.id(entity).filter(|id| self.find(id).is_some()) {
                return Err(Error::DuplicateId(id.to_string()));
            }
            let mut builder = EntityBuilder::new();
            source.store.copy_components(entity, &mut builder);
            paths.apply(&mut builder);
            let layers = &self.settings().layers;
            for_each_dimension(Adapter { source, entity, layers, builder: &mut builder, outcome: Ok(()) }).outcome?;
            if let Some(Tracked(vehicle)) = builder.get_mut::<&mut Tracked<Vehicle>>() {
                rename_layers(&mut vehicle.layer, &mut vehicle.collides_with, &source.settings().layers, layers)?;
            }
            family.extend(source.children(entity).into_iter().map(|child| (child, Some(builders.len()))));
            builders.push(builder);
        }
        if source.parent(entity).is_some() {
            let (rotation, scale) = (pose.rotation.as_quat(), pose.scale.as_vec3());
            let transform = Transform { position: pose.position, rotation, scale };
            source.blame(entity, transform.check())?;
            builders[0].add(Tracked(transform));
        }

        self.store.columns.learn_all(&source.store.columns);
        let mut copies = Vec::new();
        for ((original, parent), mut builder) in family.into_iter().zip(builders) {
            let copy = match source.id(original) {
                Some(id) => self.spawn_with_id(&id)?,
                None => self.spawn(),
            };
            self.attach(copy, builder.build())?;
            self.set_parent(copy, parent.map(|parent: usize| copies[parent]))?;
            [Change::Collider(2), Change::Collider(3), Change::Vehicle, Change::Water]
                .into_iter()
                .for_each(|change| self.physics.note(copy, change));
            copies.push(copy);
        }
        Ok(copies[0])
    }
}

/// Fits an entity's components to their new scene.
struct Adapter<'a> {
    source: &'a Scene,
    entity: Entity,
    layers: &'a Layers,
    builder: &'a mut EntityBuilder,
    outcome: Result<(), Error>,
}

impl DimensionVisitor for Adapter<'_> {
    fn visit<D: Dimension>(&mut self) {
        let (from, to) = (&self.source.settings().layers, self.layers);
        if let Some((Tracked(rigidbody), state)) =
            self.builder.get_mut::<&mut Tracked<Rigidbody<D>>>().zip(self.source.body_state::<D>(self.entity))
        {
            (rigidbody.velocity, rigidbody.angular_velocity) = (state.velocity, state.angular_velocity);
        }
        let mut outcome = Ok(());
        if let Some(Tracked(collider)) = self.builder.get_mut::<&mut Tracked<Collider<D>>>() {
            outcome = collider
                .parts
                .iter_mut()
                .try_for_each(|part| rename_layers(&mut part.layer, &mut part.collides_with, from, to));
        }
        if let Some(Tracked(CharacterController { collider, .. })) =
            self.builder.get_mut::<&mut Tracked<CharacterController<D>>>()
        {
            outcome = outcome.and(rename_layers(&mut collider.layer, &mut collider.collides_with, from, to));
        }
        self.outcome = self.outcome.clone().and(outcome);
    }
}

fn rename_layers(layer: &mut u64, collides_with: &mut Option<u64>, from: &Layers, to: &Layers) -> Result<(), Error> {
    let bits = |layers: u64| (0..Layers::COUNT).map(|index| 1 << index).filter(move |bit| layers & bit != 0);
    if let Some(name) = bits(*layer).filter_map(|bit| from.name(bit)).find(|name| to.find(name).is_none()) {
        return Err(Error::Refused(format!("the layer {} is not in the other scene", quote(name))));
    }
    let renamed = |layers| {
        bits(layers)
            .filter_map(|bit| from.name(bit).map_or(Some(bit), |name| to.find(name)))
            .fold(0, |all, bit| all | bit)
    };
    (*layer, *collides_with) = (renamed(*layer), collides_with.map(renamed));
    Ok(())
}
