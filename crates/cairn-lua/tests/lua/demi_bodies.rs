//! DemiEngine's modules for rigidbodies and characters.

use crate::{block, check, floor};
use serde_json::{Value, json};

fn floater(id: &str, position: &[f64]) -> Value {
    block(id, position, json!({}), json!({ "mass": 2, "gravity_scale": 0 }))
}

fn mover(id: &str, position: &[f64]) -> Value {
    block(id, position, json!({}), json!({ "body_type": "kinematic" }))
}

#[test]
fn what_is_missing_or_wrong_gives_false_or_nil_and_never_raises() {
    let test = "local flat, solid = require('demi.physics.rigidbody2d'), require('demi.physics.rigidbody3d')
        local character = require('demi.physics.character_controller3d')
        for _, id in { 'nobody', 'floor', 'test', 5 } do
            same(list(flat.get_velocity(id)), 'nil nil')
            same(list(flat.move_and_slide(id, 1, 1)), 'nil nil')
            same(list(solid.get_velocity(id)), 'nil nil nil')
            same(list(solid.state(id)) .. list(character.state(id)), 'nilnil')
            for _, module in { flat, solid, character } do
                for name, command in module do
                    if name ~= 'get_velocity' and name ~= 'move_and_slide' and name ~= 'state' then
                        same(list(command(id, true)) .. list(command(id, 1, 1, 1, 1, 1, 1, 1)), 'falsefalse')
                    end
                end
            end
        end
        same(list(solid.get_velocity('box')), 'nil nil nil')
        same(list(flat.set_velocity('box', 0 / 0, 1), flat.add_force('box', math.huge, 0), flat.set_velocity('box')), 'false false false')
        same(list(flat.add_force('lift', 1, 0), flat.move_kinematic('box', 1, 0), flat.get_velocity('box')), 'false false 0 0')";
    check(json!([floor(2), floater("box", &[0.0, 5.0]), mover("lift", &[5.0, 5.0])]), test);
}

#[test]
fn the_switches_work_in_both_dimensions() {
    for dimensions in [2, 3] {
        let test = format!(
            "local body, own = require('demi.physics.rigidbody{dimensions}d'), require('cairn.body{dimensions}d')
            local function field(name) return require('cairn.entity').get_field('box', 'Rigidbody{dimensions}D', name) end
            same(list(field('body_type'), field('continuous'), field('linear_damping'), field('angular_damping'), field('report_contacts')), 'dynamic false 0 0 true')
            same(list(field('lock_rotation'), field('mass'), field('friction'), field('restitution'), field('solver_velocity_steps'), field('solver_position_steps')), 'false 0 nil nil 0 0')
            same(list(body.set_awake('box', false), own.is_sleeping('box'), body.set_awake('box', true), own.is_sleeping('box')), 'true true true false')
            same(list(body.set_continuous('box', true), field('continuous'), body.set_report_contacts('box', false), field('report_contacts')), 'true true true false')
            assert(body.set_enabled('box', false))
            wait(5)
            same(select(2, own.get_position('box')), 5)
            assert(body.set_enabled('box', true))
            wait(5)
            assert(select(2, own.get_position('box')) < 5)"
        );
        check(json!([block("box", &[0.0, 5.0, 0.0][..dimensions], json!({}), json!({}))]), &test);
    }
}

#[test]
fn a_2d_body_takes_velocities_forces_and_targets() {
    let test = "local body, own = require('demi.physics.rigidbody2d'), require('cairn.body2d')
        assert(body.set_velocity('box', 1, 2) and body.set_velocity_x('box', 3))
        same(list(body.get_velocity('box')), '3 2')
        assert(body.set_velocity_y('box', -1) and body.add_impulse('box', 2, 4))
        same(list(body.get_velocity('box')), '4 1')
        assert(body.add_force('box', 120, 0) and body.set_angular_velocity('box', 1) and body.add_torque('box', 20))
        wait(2)
        near(body.get_velocity('box'), 5)
        near(own.get_angular_velocity('box'), 2)
        own.set_rotation('lift', 0.5)
        assert(body.move_kinematic('lift', 11, 0))
        wait()
        near(own.get_position('lift'), 11)
        assert(body.move_kinematic('lift', 12, 0, 4 / 60))
        wait(2)
        near(own.get_position('lift'), 11.5)
        wait(5)
        near(own.get_position('lift'), 12)
        near(own.get_rotation('lift'), 0.5)";
    check(json!([floater("box", &[0.0, 0.0]), mover("lift", &[10.0, 0.0])]), test);
}

#[test]
fn move_and_slide_goes_along_x_then_y_and_only_static_solids_block_it() {
    let test = "local body = require('demi.physics.rigidbody2d')
        local x, y = body.move_and_slide('hero', 10, -10)
        near(x, 5, 0.02) near(y, -1.5, 0.02)
        near(require('cairn.transform').get_position('hero'), x)
        same(list(body.move_and_slide('box', 1, 0)), 'nil nil')";
    let [wall, zone] = [("wall", 6.0, false), ("zone", 4.0, true)]
        .map(|(id, x, sensor)| block(id, &[x, 2.0], json!({ "sensor": sensor }), Value::Null));
    check(json!([floor(2), wall, zone, mover("hero", &[0.0, 2.0]), floater("box", &[2.0, 2.0])]), test);
}

#[test]
fn a_3d_body_takes_velocities_forces_and_targets_and_tells_its_state() {
    let test = "local body, own = require('demi.physics.rigidbody3d'), require('cairn.body3d')
        assert(body.set_velocity('box', 1, 2, 3) and body.add_impulse('box', 2, 0, 0))
        same(list(body.get_velocity('box')), '2 2 3')
        assert(body.add_force('box', 0, 0, 120) and body.add_torque('box', 0, 20, 0))
        assert(body.move_kinematic('lift', 11, 1, 2, math.pi / 2, math.pi / 2, 0, 10 / 60))
        wait(12)
        local state = body.state('box')
        same(list(state.body_type, state.mass, state.use_gravity, state.enabled, #state.velocity, state.velocity.x), 'dynamic 2 false true 3 2')
        near(state.velocity[3], 4) near(state.velocity.z, 4) near(state.angular_velocity.y, 1) near(state.angular_velocity[2], 1)
        same(list(body.state('lift').body_type, body.state('plain').mass, body.state('plain').use_gravity), 'kinematic 1 true')
        near(select(3, own.get_position('lift')), 2)
        -- About X takes Y to Z, and about Y then takes that to X.
        near(require('cairn.transform').vector_to_world('lift', 0, 1, 0), 1)";
    let plain = block("plain", &[-9.0, 0.0, 0.0], json!({}), json!({}));
    check(json!([floater("box", &[0.0; 3]), mover("lift", &[10.0, 0.0, 0.0]), plain]), test);
}

#[test]
fn a_character_walks_for_one_step_and_jumps_only_from_the_ground() {
    let test = "local character, own = require('demi.physics.character_controller3d'), require('cairn.body3d')
        same(list(character.state('hero').grounded, character.state('hero').ground_entity, character.jump('hero', 5)), 'false  false')
        wait(40)
        same(list(character.state('hero').grounded, character.state('hero').ground_entity), 'true floor')
        assert(character.set_velocity('hero', 6, 99, 0))
        wait()
        near(character.state('hero').velocity[1], 6, 1e-3)
        wait(3)
        near(own.get_position('hero'), 0.1)
        assert(character.state('hero').grounded and character.jump('hero', 5))
        wait(2)
        assert(not character.state('hero').grounded and character.state('hero').velocity[2] > 4)
        same(require('demi.physics.rigidbody3d').get_velocity('hero'), nil)";
    let hero =
        json!({ "id": "hero", "components": { "Transform": { "position": [0, 2, 0] }, "CharacterController3D": {} } });
    check(json!([floor(3), hero]), test);
}

#[test]
fn a_static_body_takes_no_velocity_and_an_idle_switch_wakes_nothing() {
    let test = "local body = require('demi.physics.rigidbody2d')
        same(list(body.set_velocity('wall', 1, 0), body.set_velocity_x('wall', 1), body.set_angular_velocity('wall', 1)), 'false false false')
        same(list(body.set_awake('box', false), body.set_enabled('box', true), require('cairn.body2d').is_sleeping('box')), 'true true true')";
    let wall = block("wall", &[5.0, 5.0], json!({}), json!({ "body_type": "static" }));
    check(json!([wall, floater("box", &[0.0, 5.0])]), test);
}
