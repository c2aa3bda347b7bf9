//! Cairn's own modules. Most tests run in both dimensions.

use crate::{Game, block, check, check_with, floor};
use serde_json::{Value, json};

/// The test has the modules of one dimension. `v(x, y, ...)` puts a Z of 0 in where that is needed, and `spin` and
/// `turn` are about Z.
#[track_caller]
fn in_both(entities: impl Fn(usize) -> Vec<Value>, test: &str) {
    for dimensions in [2, 3] {
        let start = format!(
            "local D = {dimensions} local function own(name) return require(`cairn.{{name}}{{D}}d`) end \
            local body, query, entity, transform = own('body'), own('query'), require('cairn.entity'), require('cairn.transform') \
            local function v(x, y, ...) if D == 2 then return x, y, ... end return x, y, 0, ... end \
            local function spin(z) if D == 2 then return z end return 0, 0, z end \
            local function turn(z, ...) if D == 2 then return z, ... end return 0, 0, math.sin(z / 2), math.cos(z / 2), ... end \
            local function last(...) return (select(-1, ...)) end \
            local ball = {{ shape = if D == 2 then 'circle' else 'sphere', radius = 0.25 }}"
        );
        check(entities(dimensions).into(), &format!("{start} {test}"));
    }
}

fn at(dimensions: usize, x: f64, y: f64) -> Vec<f64> {
    [x, y, 0.0][..dimensions].into()
}

fn cargo(dimensions: usize, x: f64, y: f64) -> Value {
    block("box", &at(dimensions, x, y), json!({}), json!({ "mass": 6 }))
}

#[test]
fn bodies_are_read_moved_and_pushed() {
    let test = "assert(own('world').set_gravity(v(0, 0)))
        same(list(own('world').get_gravity()), list(v(0, 0)))
        assert(body.set_pose('box', v(1e5 + 0.001, 2, turn(0.5))))
        near(body.get_position('box'), 1e5 + 0.001, 1e-6) near(transform.get_angle('box'), 0.5)
        assert(body.set_rotation('box', turn(0)) and body.set_position('box', v(0, 0)))
        same(list(body.get_mass('box'), body.get_center_of_mass('box')), list(6, v(0, 0)))
        near(if D == 2 then body.get_inertia('box') else body.get_inertia('box')[3][3], 1)
        near(body.get_bounds('box'), -0.5, 0.03)
        assert(body.apply_impulse_at('box', v(0, 6, v(1, 0))) and body.apply_angular_impulse('box', spin(-4)))
        near(last(body.get_angular_velocity('box')), 2) near(select(2, body.get_velocity_at('box', v(1, 0))), 3)
        assert(body.set_velocity('box', v(0, 0)) and body.set_angular_velocity('box', spin(0)) and body.apply_force_at('box', v(0, 360, v(1, 0))))
        wait()
        near(body.state('box').velocity[2], 1)
        same(list(unpack(own('world').moved())), 'box')
        assert(body.set_awake('box', false) and body.apply_impulse('box', v(6, 0, false)) and body.state('box').sleeping)
        assert(require('cairn.scene').wake_all() and not body.is_sleeping('box'))
        assert(entity.set_field('box', `Rigidbody{D}D`, 'body_type', 'kinematic') and body.move_kinematic('box', v(3, 0, turn(1))))
        wait()
        near(body.get_position('box'), 3) near(transform.get_angle('box'), 1)
        same(list(body.apply_force('box', v(1, 0))), 'false only a dynamic body that is enabled can be pushed')
        same(last(body.get_velocity('nobody')), 'there is no entity \"nobody\"')
        assert(body.set_sensor('box', true) and entity.get_field('box', `Collider{D}D`, 'sensor'))";
    in_both(|dimensions| vec![cargo(dimensions, 0.0, 0.0)], test);
}

#[test]
fn queries_take_a_filter_and_shapes_as_tables() {
    let test = "local function first(filter) local hit = query.cast_ray(v(0, 5, v(0, -1, 9, filter))) return hit and hit.entity_id end
        same(list(first(), first({ sensors = true }), first({ layers = { 'ground', 'enemy' } }), first({ ignore = 'box' })), 'box zone floor floor')
        same(list(first({ among = 'static' }), first({ only = 'floor' }), first({ only = 'box', only_shape = 1 }), first({ only = 'nobody' })), 'floor floor nil nil')
        same(last(query.cast_ray(v(0, 5, v(0, -1, 9, { layers = 'grund' })))), 'there is no layer \"grund\"')
        same(#query.cast_ray_all(v(0, 5, v(0, -1, 9))) + #query.cast_shape_all(ball, v(0, 5, v(0, -1, 9))), 4)
        near(query.cast_ball(0.25, v(0, 5, v(0, -1, 9))).distance, 3.75, 0.01) near(query.cast_shape(ball, v(0, 5, v(0, -1, 9))).point[2], 1, 0.01)
        same(list(query.overlap_point(v(0, 0.5))[1], #query.overlap_ball(1, v(0, 0.5)), query.overlap_shape(ball, v(5, 0.1))[1], #query.overlap_bounds(v(-1, 0.5, v(1, 9)))), 'box 2 floor 1')
        near(query.closest_to_point(v(5, 2, 9)).distance, 2) near(query.closest_to_shape(ball, v(5, 2, 9)).distance, 1.75)
        same(#query.near_shape(ball, v(0, 2, 5)), 2)
        body.set_position('box', v(0, 1.5))
        near(query.distance_between('box', 'floor').distance, 1)
        body.set_position('box', v(0, 0.5))
        near(query.distance(ball, v(0, 0, ball, v(2, 0))).distance, 1.5)
        wait(5)
        assert(query.are_touching('box', 'floor') and #query.contacts() == 1 and own('world').counters().bodies == 3)
        near(query.contacts_of('box')[1].normal[2], 1)
        same(list(body.ground_by_contacts('box').entity_id, body.ground_by_ray('box', 0.1).entity_id), 'floor floor')
        assert(query.explain('box', 'zone'):find('sensor') and last(query.explain('box', 'floor')))
        assert(#own('world').debug_lines() >= 12)
        same(#own('world').explode(v(-2, 0.5, 5, 10, nil, { ignore = 'box' })), 0)
        local blast = own('world').explode(v(-2, 0.5, 5, 10))[1]
        near(body.get_velocity('box'), blast.impulse[1] / 6) assert(blast.entity_id == 'box' and blast.impulse[1] > 1)";
    let zone = |dimensions| block("zone", &at(dimensions, 0.0, 3.0), json!({ "sensor": true }), Value::Null);
    in_both(|dimensions| vec![floor(dimensions), cargo(dimensions, 0.0, 0.5), zone(dimensions)], test);
}

#[test]
fn a_hit_names_its_tile() {
    let map = block("map", &[0.0, 0.0], json!({ "shape": "tilemap", "tiles": ["..#", "###"] }), Value::Null);
    check(
        json!([map]),
        "local part = require('cairn.query2d').cast_ray(1.5, 5, 0, -1, 9).part same(list(part.kind, part.column, part.row), 'tile 1 1')",
    );
}

#[test]
fn characters_walk_jump_move_and_crouch() {
    let test = "local character = own('character')
        wait(2)
        assert(character.state('hero').ground.entity_id == 'floor' and character.walk('hero', v(6, 0)) and character.drop_through('hero'))
        wait()
        near(body.get_position('hero'), 0.1)
        near(character.slide(ball, v(0, 0.5, v(9, 0, { ignore = 'hero' }, 'hero'))).position[1], 2.23, 0.01)
        local moved = character.move('hero', v(9, 0))
        local bumped = {}
        for _, bump in moved.bumps do bumped[bump.entity_id] = bump.normal end
        assert(moved.grounded) near(bumped.wall[1], -1) near(moved.position[1], 2.18, 0.01)
        assert(character.jump('hero', 3))
        assert(character.move_by_axes('hero', v(1, 0, 0.1)).on_wall)
        assert(character.resize('hero', ball))
        same(character.walk('wall', v(1, 0)), false)";
    let hero = |dimensions| json!({ "id": "hero", "components": { "Transform": { "position": [0, 0.92] }, format!("CharacterController{dimensions}D"): {} } });
    let wall = |dimensions| block("wall", &at(dimensions, 3.0, 0.7), json!({}), Value::Null);
    in_both(|dimensions| vec![floor(dimensions), hero(dimensions), wall(dimensions)], test);
}

#[test]
fn joints_are_made_driven_read_and_heard_to_break() {
    let test = "local joint, name, broken = own('joint'), `Joint{D}D`, nil
        assert(entity.set_component('box', name, { type = 'revolute', body_a = 'floor', body_b = 'box', pivot = { v(0, 3) } }))
        assert(joint.set_motor_speed('box', 2))
        wait(30)
        near(joint.state('box').position, 1, 0.05) near(math.abs(joint.state('box').force[2]), 6 * 9.81, 0.5)
        assert(joint.set_motor_position('box', -1, 500) and joint.set_limits('box', -0.5, 2))
        wait(90)
        near(joint.state('box').position, -0.5, 0.02)
        assert(joint.stop_motor('box') and not joint.set_limits('box', 1, 0) and entity.set_field('box', name, 'break_force', 1))
        require('cairn.events').subscribe('joint_broken', function(event) broken = event end, 'box')
        wait(2)
        assert(broken.force > 1 and not joint.state('box'))
        assert(entity.set_component('box', name, { type = 'mouse', body_a = 'floor', body_b = 'box', anchor_b = { v(0, 0) } }) and joint.set_target('box', v(4, 5)))
        wait(90)
        near(body.get_position('box'), 4, 0.05)";
    in_both(|dimensions| vec![floor(dimensions), cargo(dimensions, 0.0, 3.0)], test);
}

#[test]
fn hits_and_sleep_are_events() {
    let test = "local events, speed, sleeper = require('cairn.events'), nil, nil
        entity.set_field('box', `Collider{D}D`, 'hit_events', true)
        events.subscribe(if D == 2 then 'physics_hit' else 'physics3d_hit', function(hit) speed = hit.speed * hit.normal[2] end, 'box')
        events.subscribe('sleep_changed', function(event) sleeper = event.sleeping and event.entity_id end)
        wait(120)
        near(speed, math.sqrt(2 * 9.81), 0.2) same(sleeper, 'box')";
    in_both(|dimensions| vec![floor(dimensions), cargo(dimensions, 0.0, 1.5)], test);
}

#[test]
fn a_vehicle_is_driven_and_its_wheels_are_read() {
    let mut car = block("car", &[0.0, 0.8, 0.0], json!({ "half_extents": [0.9, 0.25, 2.1] }), json!({ "mass": 1000 }));
    car["components"]["Vehicle"] = json!({});
    let test = "local vehicle = require('cairn.vehicle')
        assert(vehicle.drive('car', 0.5, 0) and not vehicle.drive('floor', 1, 0) and not vehicle.drive('car', 0 / 0, 0))
        wait(90)
        local wheels, speed = vehicle.wheels('car'), vehicle.get_speed('car')
        same(list(speed > 1, #wheels, wheels[1].contact.entity_id, (vehicle.get_speed('floor'))), 'true 4 floor nil')
        near(wheels[1].spin * wheels[1].radius, speed, 0.2)
        assert(vehicle.drive('car', 0, 1, 1))
        wait(90)
        near(vehicle.get_speed('car'), 0, 0.05) assert(vehicle.wheels('car')[1].steering > 0.1)";
    check(json!([floor(3), car]), test);
}

#[test]
fn water_is_read() {
    let test = "local water = own('water')
        entity.spawn({ id = 'sea', components = { Water = { wave_height = 0 } } })
        entity.set_field('box', `Rigidbody{D}D`, 'buoyancy', 2)
        wait(60)
        near(water.submerged_fraction('box'), 0.5, 0.02) near(water.surface('sea', v(3, -2)).depth, 2) near(water.wave_time(), 1)
        same(list(water.at(v(0, -1)), water.at(v(99, -1)), water.is_excluded(v(0, 0))), 'sea nil false')";
    in_both(|dimensions| vec![cargo(dimensions, 0.0, 0.0)], test);
}

#[test]
fn entities_components_and_transforms_are_read_and_written() {
    let test = "local entity, transform, rotation = require('cairn.entity'), require('cairn.transform'), require('cairn.rotation')
        same(entity.spawn({ id = 'arm', components = { Transform = { position = { 1, 0, 5 } }, Health = { points = 3, tags = { 'a' } } } }), 'arm')
        same(list(entity.spawn({ id = 'arm' })):sub(1, 3), 'nil')
        assert(select(2, entity.spawn({ components = { Rigidbody2D = { mas = 1 } } })):find('mass'))
        local hand = entity.spawn({ components = { Transform = { position = vector.create(1, 0, 0) } } })
        assert(entity.set_parent(hand, 'arm') and not entity.set_parent('arm', hand))
        same(list(entity.get_parent(hand), entity.children('arm')[1], #entity.all(), entity.all('Health')[1], unpack(entity.components('arm'))), `arm {hand} 3 arm Transform Health`)
        assert(entity.set_field('arm', 'Health', 'points', 2) and entity.get_component('arm', 'Health').points == 2)
        assert(entity.remove_component('arm', 'Health') and not entity.get_component('arm', 'Health'))
        assert(transform.set_position('arm', 2, 0) and transform.set_scale('arm', 3, 3, 3) and transform.set_angle('arm', math.pi / 2))
        same(list(transform.get_position('arm')) .. list(transform.get_world_scale(hand)) .. list(transform.get_scale(hand)), '2 0 53 3 31 1 1')
        near(select(2, transform.get_world_position(hand)), 3) near(select(2, transform.get_drawn_position(hand)), 3)
        near(transform.point_to_local('arm', transform.point_to_world('arm', 7, 8, 9)), 7) near(transform.vector_to_local('arm', 0, 1, 0), 1)
        assert(transform.set_rotation('arm', rotation.looking_along(1, 0, 0)) and not transform.set_position('arm', 0 / 0, 0))
        near(transform.vector_to_world(hand, 0, 0, -1), 1)
        for _, get in { transform.get_rotation, transform.get_world_rotation, transform.get_drawn_rotation } do
            local x, y, z, w = get('arm')
            near(rotation.rotate(x, y, z, w, 0, 0, -1), 1)
        end
        local x, y, z, w = rotation.multiply(0, 0, 1, 0, rotation.from_euler(0, 0, math.pi / 2))
        near(select(3, rotation.from_axis_angle(0, 0, 2, math.pi)), 1)
        near(select(2, rotation.rotate(x, y, z, w, 1, 0, 0)), -1)
        assert(entity.set_active('arm', false) and entity.is_active('arm') == false and entity.is_active(hand))";
    check(json!([]), test);
}

#[test]
fn scenes_are_instanced_loaded_queried_and_left() {
    let room = json!({ "entities": [block("box", &[0.0, 0.0], json!({}), Value::Null)] }).to_string();
    let test = "local scene, scenes, entity, time = require('cairn.scene'), require('cairn.scenes'), require('cairn.entity'), require('cairn.time')
        local copy = scene.instantiate('room.json', 'east_')[1]
        require('cairn.transform').set_position(copy, 5, 0)
        assert(copy == 'east_box' and scenes.load('cellar', 'room.json') and not scenes.load('cellar', 'room.json'))
        same(list(scenes.current(), unpack(scenes.all())), 'main main cellar')
        local hit = scenes.cast_ray({ 'main', 'cellar' }, 'bodies_2d', -9, 0, 0, 1, 0, 0, 99)
        same(list(hit.scene, hit.entity_id, hit.distance, scene.cast_ray('bodies_2d', -9, 0, 0, 1, 0, 0, 99).entity_id), 'cellar box 8.5 east_box')
        assert(scenes.transfer(copy, 'cellar') and not entity.exists(copy))
        same(scenes.cast_ray({ 'cellar' }, 'bodies_2d', -9, 0, 0, 1, 0, 0, 99, { ignore = 'box' }).entity_id, copy)
        assert(scenes.detach('cellar') and not scenes.is_attached('cellar') and scenes.attach('cellar') and scenes.unload('cellar'))
        assert(scene.set_settings({ fixed_timestep = 0.125 }) and not scene.set_settings({ substeps = 0 }))
        wait(4)
        same(list(#scenes.all(), #scene.problems(), #scene.state_hash(), scene.get_settings().layers[1], scene.is_paused()), '1 0 16 ground false')
        same(list(time.fixed_dt(), time.step_count(), time.elapsed(), time.dropped_time(), time.step_fraction() <= 1), '0.125 4 0.5 0 true')";
    check_with(json!([]), &[("room.json", &room)], test);
}

#[test]
fn rays_come_from_cameras_and_meet_bounds_and_plain_shapes() {
    let test = "local ray, scene, entity = require('cairn.ray'), require('cairn.scene'), require('cairn.entity')
        entity.spawn({ id = 'eye', components = { Transform = { position = { 0, 0, 10 } }, Camera = { projection = 'orthographic', height = 4 } } })
        entity.spawn({ id = 'sprite', components = { Transform = { position = { 0, 2, 0 } }, Bounds = {} } })
        local x, y, z, dx, dy, dz = ray.from_camera(require('cairn.input').viewport() / 2, 0)
        same(list(scene.camera(), x, y, z, dz, scene.cast_ray('bounds', x, y, z, dx, dy, dz, 99).entity_id), 'eye 0 2 10 -1 sprite')
        near(ray.cast_at_plane(x, y, z, dx, dy, dz, 99, 0, 0, 1, 0, 0, 1).distance, 9)
        near(ray.cast_at_sphere(x, y, z, dx, dy, dz, 99, 0, 2, 0, 2).distance, 8)
        near(ray.cast_at_bounds(x, y, z, dx, dy, dz, 99, -3, -3, -3, 3, 3, 3).distance, 7)
        near(ray.cast_at_box(x, y, z, dx, dy, dz, 99, 0, 0, 0, 4, 4, 4, 0, 0, 0, 1).distance, 6)";
    check(json!([]), test);
}

#[test]
fn a_short_press_waits_for_the_next_step() {
    let script = "local input, log = require('cairn.input'), require('cairn.log')
        return { on_fixed_update = function() log.info(input.was_pressed('space'), input.was_released('space'), input.is_down('a'), input.pointer()) end }";
    let mut game = Game::of_scripts(&[("a.lua", script)]);
    game.app.start().unwrap();
    let input = &mut game.app.context_mut().input;
    input.press("space");
    input.release("space");
    input.press("a");
    input.set_pointer([3.0, 4.0]);
    for frame_time in [0.001, 0.04] {
        game.app.frame(frame_time).unwrap();
    }
    assert_eq!(game.log(), ["true\ttrue\ttrue\t3\t4", "false\tfalse\ttrue\t3\t4"]);
}
