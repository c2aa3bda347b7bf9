//! Light parts that carry much.

use super::workshop::*;

in_2d_and_3d!(
    a_loaded_chain_hangs_without_stretching,
    a_loaded_chain_swings_without_stretching_or_gaining_energy,
    a_rope_of_beads_carries_a_heavy_load,
    a_long_welded_boom_stays_straight,
    a_taut_bridge_carries_a_heavy_crate_and_substeps_stiffen_it,
);

/// Links of 1 kg along `way` from the origin, and then the load. Returns those bodies and their joints.
fn chain<D: Space>(
    shop: &mut Workshop<D>,
    kind: JointKind,
    (links, length, load): (u8, f32, f32),
    way: Vec3,
) -> (Vec<BodyId>, Vec<JointId>) {
    let (mut before, size) = (shop.ground, length * (0.4 + 0.6 * way.abs()));
    let add = |i: u8| {
        let pivot = f32::from(i) * length * way;
        let body = shop.block(
            if i < links { size } else { Vec3::splat(length) },
            pivot + 0.5 * length * way,
            if i < links { 1.0 } else { load },
        );
        let joint = JointDef::new(kind, std::mem::replace(&mut before, body), body).at(shop.point(pivot));
        (body, shop.join(joint))
    };
    (0..=links).map(add).unzip()
}

/// The number of links, their length and the load.
const CHAINS: [(u8, f32, f32); 6] =
    [(20, 0.25, 20.0), (20, 0.25, 100.0), (10, 0.25, 10.0), (50, 0.1, 10.0), (20, 1.0, 15.0), (5, 0.5, 1000.0)];

fn pins<D: Space>() -> impl Iterator<Item = JointKind> {
    kinds::<D>().filter(|kind| matches!(kind, JointKind::Revolute | JointKind::Spherical))
}

fn stretch<D: Space>(shop: &Workshop<D>, joints: &[JointId], (links, length, _): (u8, f32, f32)) -> f32 {
    joints.iter().map(|&joint| shop.gap(joint)).sum::<f32>() / (f32::from(links) * length)
}

fn a_loaded_chain_hangs_without_stretching<D: Space>() {
    for (kind, (index, make)) in
        pins::<D>().flat_map(|kind| CHAINS.into_iter().enumerate().map(move |make| (kind, make)))
    {
        for mut shop in workshops::<D>(GRAVITY).skip(index % 3).take(if index == 0 { 3 } else { 1 }) {
            let (_, joints) = chain(&mut shop, kind, make, -Vec3::Y);
            shop.run(900);
            assert_eq!(shop.awake_count(), 0, "for {make:?}");
            assert_near!(stretch(&shop, &joints, make), 0.0, 0.02, "for {make:?}");
            let weight = GRAVITY * (f32::from(make.0) + make.2);
            assert_near!(shop.read(joints[0]).force, weight * Vec3::Y, 0.02 * weight, "for {make:?}");
        }
    }
}

fn a_loaded_chain_swings_without_stretching_or_gaining_energy<D: Space>() {
    for (kind, (index, make)) in
        pins::<D>().flat_map(|kind| CHAINS.into_iter().enumerate().map(move |make| (kind, make)))
    {
        for mut shop in workshops::<D>(GRAVITY).skip(index % 3).take(if index == 0 { 3 } else { 1 }) {
            let (bodies, joints) = chain(&mut shop, kind, make, Vec3::X);
            let energy = |shop: &Workshop<D>, body| {
                shop.kinetic_energy(body) + shop.mass(body) * GRAVITY * shop.position(body).y
            };
            let longest = shop.peak(600, |shop| {
                assert!(bodies.iter().map(|&body| energy(shop, body)).sum::<f32>() < make.2, "{make:?} gains energy");
                stretch(shop, &joints, make)
            });
            assert_near!(longest, 0.0, 0.04, "for {make:?}");
        }
    }
}

#[test]
fn a_chain_that_whips_out_of_its_plane_stays_whole() {
    for (cone, make) in
        [(false, (40, 0.1, 1.0)), (false, (40, 0.1, 40.0)), (true, (10, 0.25, 300.0)), (true, (20, 0.25, 40.0))]
    {
        let mut shop = workshops::<D3>(GRAVITY).next().unwrap();
        let (bodies, joints) =
            chain(&mut shop, if cone { JointKind::SwingTwist } else { JointKind::Spherical }, make, Vec3::X);
        for &joint in joints.iter().filter(|_| cone) {
            let limited = |joint: &mut JointDef<D3>| {
                (joint.frame_a, joint.frame_b, joint.axis, joint.swing_limits) =
                    (None, None, Some(Vec3::X), Some([1.5; 2]));
            };
            shop.edit_joint(joint, limited).unwrap();
        }
        shop.launch(bodies[bodies.len() - 1], 0.3 * Vec3::Z, Vec3::ZERO);
        assert_near!(shop.peak(400, |shop| stretch(shop, &joints, make)), 0.0, 0.04, "for {make:?}");
    }
}

fn a_rope_of_beads_carries_a_heavy_load<D: Space>() {
    for mut shop in workshops::<D>(GRAVITY) {
        let mut end = shop.ground;
        for i in 1..=20u8 {
            let bead = shop.weight(0.3 * f32::from(i) * Vec3::X, if i < 20 { 1.0 } else { 50.0 });
            shop.join(JointDef::rope(std::mem::replace(&mut end, bead), bead));
        }
        assert_near!(shop.peak(600, |shop| shop.position(end).length()), 6.0, 0.04 * 6.0);
    }
}

fn a_long_welded_boom_stays_straight<D: Space>() {
    for make in [(4, 1.0, 1.0), (9, 0.5, 1.0), (3, 0.5, 30.0)] {
        for mut shop in workshops::<D>(GRAVITY) {
            let (bodies, _) = chain(&mut shop, JointKind::Fixed, make, Vec3::X);
            let reach = shop.position(bodies[bodies.len() - 1]).x;
            assert_near!(
                shop.peak(300, |shop| -shop.position(bodies[bodies.len() - 1]).y / reach),
                0.0,
                0.05,
                "for {make:?}"
            );
        }
    }
}

fn a_taut_bridge_carries_a_heavy_crate_and_substeps_stiffen_it<D: Space>() {
    for mut shop in workshops::<D>(GRAVITY) {
        let (planks, mut joints) = chain(&mut shop, JointKind::Revolute, (15, 0.5, 1.0), Vec3::X);
        joints.push(shop.mount(JointKind::Revolute, planks[15], 8.0 * Vec3::X, |hinge, _| hinge));
        let cargo = shop.block(vec3(1.0, 0.5, 0.2), vec3(4.0, 0.5, 0.0), 20.0);
        shop.run(120);
        assert!(shop.position(cargo).y > -1.0);
        shop.edit_body(planks[0], |plank| plank.substeps = 16).unwrap();
        shop.run(120);
        assert_near!(stretch(&shop, &joints, (16, 0.5, 0.0)), 0.0, 0.01);
    }
}
