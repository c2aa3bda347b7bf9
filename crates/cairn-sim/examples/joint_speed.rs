//! Times a step of each kind of joint on one thread: `cargo run --release --example joint_speed [JOINTS]`.
//!
//! The bodies have no shapes, and swing in pairs from the ground.

use cairn_sim::glam::{Vec3, vec3};
use cairn_sim::*;
use std::time::Instant;

fn joint<D: Dim>(kind: JointKind, [a, b]: [BodyId; 2], place: Vec3) -> Result<JointDef<D>, Error> {
    let point = |up: f32| D::lower_point((place + up * Vec3::Y).as_dvec3());
    let joint = JointDef::new(kind, a, b).anchor_b(D::lower_vector(0.5 * Vec3::Y));
    Ok(match kind {
        JointKind::Distance => joint.at(point(1.0)),
        JointKind::Mouse => JointDef::mouse(a, b, point(0.5)),
        JointKind::Pulley => JointDef::pulley(a, b, point(5.0), point(6.0)),
        JointKind::Path => {
            let points = [vec3(-1.0, 0.5, 0.0), Vec3::ZERO, vec3(1.0, 0.5, 0.0)].map(D::lower_vector);
            JointDef::path(a, b, Curve::new(&points, false)?).at(point(0.5))
        }
        JointKind::Prismatic | JointKind::Wheel => joint.limits(-0.5, 0.5),
        JointKind::Cone => joint.swing_limits(0.5, 0.5),
        JointKind::SwingTwist => joint.swing_limits(0.3, 0.9).limits(-0.5, 0.5),
        JointKind::SixDof => joint.linear_axes([Freedom::Limited(-0.2, 0.2), Freedom::Locked, Freedom::Locked]),
        _ => joint,
    })
}

/// The nanoseconds that the fastest of some steps takes for each joint. Each takes the next of `kinds`.
fn time<D: Dim>(count: usize, kinds: &[JointKind], finish: fn(JointDef<D>) -> JointDef<D>) -> Result<f64, Error> {
    let mut world = World::<D>::with_settings(Settings { allow_sleep: false, ..Settings::default() })?;
    let ground = world.add_body(BodyDef::fixed())?;
    let mut above = ground;
    for i in 0..count {
        let place = vec3((i / 2 % 100) as f32, -((i % 2) as f32), 0.0);
        let body =
            BodyDef::dynamic().at(D::lower_point(place.as_dvec3())).velocity(D::lower_vector(vec3(1.0, 0.0, 0.5)));
        let body = world.add_body(body)?;
        if !kinds.is_empty() {
            world.add_joint(finish(joint(kinds[i / 2 % kinds.len()], [above, body], place)?))?;
        }
        above = if i % 2 == 0 { body } else { ground };
    }
    let executor = Executor::single();
    let step = |_| {
        let start = Instant::now();
        world.step_with(&executor);
        start.elapsed()
    };
    Ok((0..12).map(step).min().unwrap_or_default().as_secs_f64() * 1e9 / count as f64)
}

fn table<D: Dim>(count: usize) -> Result<(), Error> {
    let row = |name: &str, kinds: &[JointKind], finish| {
        time::<D>(count, kinds, finish).map(|time| println!("{}D {name:20} {time:6.0} ns", D::DIMENSIONS))
    };
    let kinds: Vec<_> = JointKind::ALL.into_iter().filter(|kind| kind.exists_in(D::DIMENSIONS)).collect();
    row("no joint", &[], |joint| joint)?;
    kinds.iter().try_for_each(|&kind| row(kind.name(), &[kind], |joint| joint))?;
    row("limited revolute", &[JointKind::Revolute], |joint| joint.limits(-0.5, 0.5))?;
    row("driven revolute", &[JointKind::Revolute], |joint| joint.motor(Motor::speed(1.0).max_force(5.0)))?;
    row("all kinds mixed", &kinds, |joint| joint)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let count = std::env::args().nth(1).map_or(Ok(10_000), |count| count.parse())?;
    table::<D2>(count)?;
    Ok(table::<D3>(count)?)
}
