//! DemiEngine's events.

use crate::{block, check, floor};
use serde_json::{Value, json};

#[test]
fn handlers_are_called_in_order_until_they_unsubscribe() {
    let test = "local events, heard = require('demi.events'), ''
        local second
        local first = events.subscribe('go', function(payload) heard ..= `a{payload.n}` if payload.n == 2 then events.unsubscribe(second) end end)
        second = events.subscribe('go', function(payload) heard ..= `b{payload.n}` end)
        same(list(first, second, events.emit('go', { n = 1 }), events.emit('go'), events.emit('go', { n = 2 }), events.emit('other')), '1 2 2 2 1 0')
        same(list(heard, events.unsubscribe(first), events.unsubscribe(first), events.unsubscribe(nil), events.emit('go')), 'a1b1anilbnila2 true false false 0')";
    check(json!([]), test);
}

/// A box that lands on the floor, inside a sensor. `prefix` starts its events' names, and `body` is its module.
fn landing(dimensions: usize, test: &str) {
    let place = &[0.0, 0.6, 0.0][..dimensions];
    let entities = json!([
        floor(dimensions),
        block("box", place, json!({}), json!({})),
        block("zone", place, json!({ "sensor": true }), Value::Null)
    ]);
    let prefix = if dimensions == 2 { "physics" } else { "physics3d" };
    let start = format!(
        "local events, physics, dimensions, prefix = require('demi.events'), require('demi.physics'), {dimensions}, '{prefix}' \
        local body = require('demi.physics.rigidbody{dimensions}d')"
    );
    check(entities, &format!("{start} {test}"));
}

#[test]
fn each_phase_fires_once_from_each_side_with_the_normal_toward_that_side() {
    let test = "local seen = {}
        for _, kind in { 'collision', 'trigger' } do
            for _, phase in { 'enter', 'stay', 'exit' } do
                local all = {}
                seen[`{kind}_{phase}`] = all
                events.subscribe(`{prefix}_{kind}_{phase}`, function(event)
                    same(list(event.phase, event.is_trigger), list(phase, kind == 'trigger'))
                    table.insert(all, event)
                end)
                events.subscribe(`{if dimensions == 2 then 'physics3d' else 'physics'}_{kind}_{phase}`, error)
            end
        end
        wait(25)
        same(list(#seen.collision_enter, #seen.trigger_enter, #seen.trigger_stay, #seen.collision_exit), '2 2 48 0')
        local floor, box = seen.collision_stay[#seen.collision_stay - 1], seen.collision_stay[#seen.collision_stay]
        same(list(floor.entity_id, floor.other_entity_id, floor.other_layer, box.entity_id, box.other_layer), 'floor box default box ground')
        near(box.normal_y, 1) near(floor.normal_y, -1) near(box.normal_x, 0) near(box.point_x, 0, 0.5) near(box.point_y, 0, 0.01)
        near(seen.collision_enter[2].normal_y, 1)
        if dimensions == 2 then near(box.normal_impulse, 9.81 / 60, 0.01) else near(box.point_z, 0, 0.5) near(box.normal_z, 0) near(box.penetration, 0, 0.01) end
        local zone = seen.trigger_enter[1]
        same(list(zone.entity_id, zone.point_x, zone.point_y, zone.normal_x, zone.normal_y, zone.normal_impulse), 'zone 0 0 0 0 0')
        require('cairn.entity').remove('box')
        wait()
        same(list(#seen.collision_exit, #seen.trigger_exit, seen.collision_exit[1].other_entity_id, seen.collision_exit[2].entity_id), '2 2 box box')";
    [2, 3].into_iter().for_each(|dimensions| landing(dimensions, test));
}

#[test]
fn the_contact_event_follows_each_phase_event_while_a_body_reports() {
    let test = "local order = ''
        events.subscribe(`{prefix}_contact`, function(event) if event.is_trigger then order ..= `contact:{event.entity_id}:{event.phase} ` end end)
        events.subscribe(`{prefix}_trigger_enter`, function(event) order ..= `enter:{event.entity_id} ` end)
        events.subscribe(`{prefix}_trigger_exit`, function(event) order ..= `exit:{event.entity_id} ` end)
        wait(2)
        same(order, 'enter:zone contact:zone:enter enter:box contact:box:enter contact:zone:stay contact:box:stay ')
        order = ''
        body.set_report_contacts('box', false)
        body.set_velocity('box', 0, 30, 0)
        wait(10)
        same(order, 'exit:zone exit:box ')";
    [2, 3].into_iter().for_each(|dimensions| landing(dimensions, test));
}

#[test]
fn an_entitys_enters_can_be_subscribed_to_and_a_handler_can_change_the_scene() {
    let test = "local heard = {}
        local flat, solid = physics.on_collision('box', function(event)
            table.insert(heard, `{event.entity_id} hit {event.other_entity_id}`)
            assert(require('cairn.entity').remove('floor'))
        end)
        physics.on_trigger('box', function(event) table.insert(heard, `{event.entity_id} in {event.other_entity_id}`) end)
        local dropped = { physics.on_trigger('zone', error) }
        assert(flat ~= solid and events.unsubscribe(dropped[1]) and events.unsubscribe(dropped[2]))
        wait(60)
        same(list(unpack(heard)), 'box in zone box hit floor')";
    [2, 3].into_iter().for_each(|dimensions| landing(dimensions, test));
}

#[test]
fn pausing_stops_the_simulation_and_its_events_but_not_the_hooks() {
    let test = "local stays = 0
        events.subscribe('physics_trigger_stay', function() stays += 1 end)
        wait(2)
        assert(physics.enabled() and physics.set_enabled(false) and not physics.enabled())
        local before = list(stays, body.get_velocity('box'))
        wait(5)
        same(list(stays, body.get_velocity('box')), before)
        physics.set_enabled(true)
        wait()
        assert(list(stays, body.get_velocity('box')) ~= before)";
    landing(2, test);
}

#[test]
fn a_body_that_reports_no_contacts_reports_none_when_it_is_removed() {
    let test = "body.set_report_contacts('box', false)
        events.subscribe(`{prefix}_contact`, error)
        wait(25)
        require('cairn.entity').remove('box')
        wait(2)";
    [2, 3].into_iter().for_each(|dimensions| landing(dimensions, test));
}
