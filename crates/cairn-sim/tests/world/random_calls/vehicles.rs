//! The calls for vehicles, which only 3D has.

use super::dice::Dice;
use crate::support::*;

fn wheel(dice: &mut Dice) -> WheelDef {
    WheelDef {
        position: dice.vector::<D3>(0.6) - 0.3 * Vec3::Y,
        radius: dice.number(0.1, 0.5),
        width: dice.maybe(3, |dice| dice.number(0.05, 0.5)),
        travel: dice.maybe(2, |dice| dice.number(0.1, 1.0)),
        frequency: dice.maybe(3, |dice| dice.number(0.5, 10.0)),
        steering: dice.maybe(2, |dice| dice.number(-1.0, 1.0)).unwrap_or(0.0),
        drive: dice.number(0.0, 1.0),
        friction: dice.number(0.0, 3.0),
        mass_share: dice.number(0.001, 0.1),
        ..WheelDef::default()
    }
}

fn vehicle(dice: &mut Dice) -> VehicleDef {
    if dice.rng.bool() {
        return VehicleDef::car(dice.number(0.5, 1.5), dice.number(0.5, 1.5), dice.number(1.0, 4.0));
    }
    VehicleDef {
        wheels: (0..dice.rng.usize(..6)).map(|_| wheel(dice)).collect(),
        up: dice.maybe(3, |dice| dice.vector::<D3>(1.0)).unwrap_or(Vec3::Y),
        acceleration: dice.number(0.0, 2.0),
        top_speed: dice.maybe(2, |dice| dice.number(1.0, 9.0)),
        filter: dice.maybe(4, Dice::filter).unwrap_or_default(),
        ..VehicleDef::new()
    }
}

/// Makes one call, and describes the wheels after it.
pub fn call(world: &mut World<D3>, body: BodyId, dice: &mut Dice) -> Result<String, Error> {
    match dice.rng.u32(..8) {
        0 => world.remove_vehicle(body)?,
        1 => world.set_vehicle(body, vehicle(dice))?,
        2.. if world.vehicle(body).is_none() => world.add_vehicle(body, vehicle(dice))?,
        _ => {
            let [throttle, steering, brake, handbrake] =
                [(); 4].map(|()| dice.maybe(2, |dice| dice.number(-1.0, 1.0)).unwrap_or(0.0));
            world.drive(body, VehicleInput { throttle, steering, brake, handbrake })?;
        }
    }
    let wheels: Vec<_> = world.vehicles().flat_map(|(chassis, _)| world.wheels(chassis)).collect();
    let description = format!("{wheels:?}");
    assert!(!description.contains("NaN"), "{description}");
    Ok(description)
}
