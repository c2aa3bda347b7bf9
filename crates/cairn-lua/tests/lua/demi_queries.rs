//! DemiEngine's queries.

use crate::{block, check, floor};
use serde_json::{Value, json};

/// Along X: a sensor at 2, an enemy at 4 and a wall at 6.
fn row(dimensions: usize) -> Value {
    let parts =
        [("zone", json!({ "sensor": true })), ("orc", json!({ "layer": "enemy", "id": "torso" })), ("wall", json!({}))];
    let place = |((id, collider), x)| block(id, &[x, 0.0, 0.0][..dimensions], collider, Value::Null);
    parts.into_iter().zip([2.0, 4.0, 6.0]).map(place).collect()
}

const IDS: &str = "local function ids(hits) local all = {} for i, hit in hits do all[i] = hit.entity_id or hit end return list(unpack(all)) end";

#[test]
fn queries_in_2d_see_sensors_and_obey_layers_and_ignored_ids() {
    let test = "local query = require('demi.physics.query2d')
        local hit = query.raycast(0, 0, 5, 0, 10)
        same(list(hit.entity_id, hit.layer, hit.distance, #hit.point, hit.point[1], hit.normal[1]), 'zone default 1.5 2 1.5 -1')
        near(hit.fraction, 0.15)
        same(ids({ query.raycast(0, 0, 1, 0, 10, 'enemy'), query.raycast(0, 0, 1, 0, math.huge, '', 'zone'), query.raycast(0, 0, 1, 0, 9, nil, 'nobody') }), 'orc orc zone')
        same(list(query.raycast(0, 0, 1, 0, 1), query.raycast(0, 0, 0, 0, 9), query.raycast(0, 0, 1, 0, 9, 'unknown')), 'nil nil nil')
        same(list(query.overlap_box(2, 0, 1, 1), query.overlap_box(2, 0, 3.1, 1), query.overlap_box(2, 0, 2.9, 1), query.overlap_box(4, 0, 1, 1, 'orc')), 'false true false false')
        same(ids(query.overlap_box_all(4, 0, 3.1, 1)), 'zone orc wall')
        same(ids(query.overlap_box_all(4, 0, 9, 1, 'default', 'wall')), 'zone')
        same(list(unpack(query.overlap_circle(3, 0, 0.6))), 'zone orc')
        same(ids(query.overlap_circle(3, 0, 9, 'enemy')) .. ids(query.overlap_circle_all(3, 0, 9, nil, 'orc')), 'orczone wall')
        hit = query.overlap_circle_all(3, 0, 0.6, 'enemy')[1]
        same(list(hit.layer, hit.point[1], hit.normal[1], hit.distance, hit.fraction), 'enemy 3.5 -1 0.5 0')
        same(#query.overlap_circle(50, 0, 1) + #query.overlap_circle_all(50, 0, 1) + #query.overlap_box_all(0 / 0, 0, 1, 1), 0)";
    check(row(2), &format!("{IDS} {test}"));
}

#[test]
fn queries_in_3d_also_tell_triggers_and_parts() {
    let test = "local query = require('demi.physics.query3d')
        local hit = query.raycast(0, 0, 0, 2, 0, 0, 10)
        same(list(hit.entity_id, hit.is_trigger, hit.collider_part_id, hit.distance, #hit.point, hit.normal[1]), 'zone true nil 1.5 3 -1')
        hit = query.raycast(0, 0, 0, 1, 0, 0, 10, 'zone')
        same(list(hit.entity_id, hit.is_trigger, hit.collider_part_id, hit.layer), 'orc false torso enemy')
        near(query.sphere_cast(0, 0, 0, 0.25, 1, 0, 0, 10).distance, 1.25, 0.01)
        same(ids({ query.sphere_cast(0, 0, 0, 0.25, 1, 0, 0, 10, nil, nil, false), query.sphere_cast(0, 0, 0, 0.25, 1, 0, 0, 10, 'default', 'zone', true) }), 'orc wall')
        same(list(query.sphere_cast(0, 5, 0, 0.25, 1, 0, 0, 10), query.raycast(0, 5, 0, 1, 0, 0, 10)), 'nil nil')
        same(list(unpack(query.overlap_sphere(3, 0, 0, 0.6))) .. ids(query.overlap_sphere(3, 0, 0, 0.6, 'zone')), 'zone orcorc')
        same(ids(query.overlap_sphere_all(3, 0, 0, 9, 'default', 'wall')), 'zone')
        same(ids(query.overlap_box_all(4, 0, 1, 3.1, 1, 1.1)), 'zone orc wall')
        same(#query.overlap_box_all(4, 0, 1, 3.1, 1, 0.9) + #query.overlap_sphere(0, 9, 0, 1), 0)";
    check(row(3), &format!("{IDS} {test}"));
}

#[test]
fn contacts_tell_each_phase_and_can_be_filtered() {
    let test = "local query = require('demi.physics.query2d')
        repeat wait() until query.has_contact('box')
        local function phases(id) local all = '' for _, it in query.contacts(id) do all ..= `{it.other_entity_id} {it.phase} {it.is_trigger},` end return all end
        assert(phases('box'):find('floor enter false') and phases('box'):find('zone stay true'), phases('box'))
        wait(20)
        same(phases('floor'), 'box stay false,')
        local contact = query.contacts('floor')[1]
        same(list(contact.entity_id, contact.other_layer, contact.normal_x, contact.normal_y), 'floor default 0 -1')
        near(contact.point[2], 0, 0.01) near(contact.normal_impulse, 9.81 / 60, 0.01)
        local function has(filter) return query.has_contact('box', filter) end
        assert(has({ layer = 'ground', normal_y_min = 0.7, normal_x_min = -0.1, normal_x_max = 0.1 }) and has({ layer = '' }))
        assert(not (has({ normal_y_max = 0.5 }) or has({ normal_x_min = 0.5 }) or has({ normal_x_max = -0.5 }) or has({ layer = 'enemy' })))
        assert(has({ layer = 'enemy', include_triggers = true }) and not query.has_contact('nobody'))
        require('cairn.entity').remove('box')
        wait()
        same(phases('floor'), 'box exit false,')
        wait()
        same(phases('floor') .. phases('nobody'), '')";
    let zone = block("zone", &[0.0, 1.0], json!({ "sensor": true, "layer": "enemy" }), Value::Null);
    check(json!([floor(2), zone, block("box", &[0.0, 1.0], json!({}), json!({}))]), test);
}
