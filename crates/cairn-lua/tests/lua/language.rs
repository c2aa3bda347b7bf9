//! Scripts are rewritten before they run. They must still mean the same, and give the same bits everywhere.

use crate::{Game, check};
use cairn_lua::Scripts;
use cairn_scene::App;
use serde_json::json;

/// Run both as they are and rewritten. Each returns a string.
const SAMPLES: &str = include_str!("samples.luau");

#[test]
fn rewritten_scripts_give_what_plain_luau_gives() {
    for sample in SAMPLES.split("\n----\n") {
        let expected: String = mlua::Lua::new().load(sample).call(()).unwrap();
        let files = [("a.lua", "print((require('sample'))) return {}"), ("scripts/sample.lua", sample)];
        assert_eq!(Game::of_scripts(&files).steps(1).log(), [expected], "{sample}");
    }
}

#[test]
fn maths_is_that_of_libm_also_for_constants_and_the_power_operator() {
    type Reference = fn(f64) -> f64;
    let cases: [(&str, Reference); 17] = [
        ("math.sin(X)", libm::sin),
        ("math.cos(X)", libm::cos),
        ("math.tan(X)", libm::tan),
        ("math.asin(X / 64)", |x| libm::asin(x / 64.0)),
        ("math.acos(X / 64)", |x| libm::acos(x / 64.0)),
        ("math.atan(X)", libm::atan),
        ("math.atan2(X, 3)", |x| libm::atan2(x, 3.0)),
        ("math.sinh(X)", libm::sinh),
        ("math.cosh(X)", libm::cosh),
        ("math.tanh(X / 64)", |x| libm::tanh(x / 64.0)),
        ("math.exp(X)", libm::exp),
        ("math.log(X)", libm::log),
        ("math.log10(X)", libm::log10),
        ("math.pow(X, 1.7)", |x| libm::pow(x, 1.7)),
        ("X ^ 1.7", |x| libm::pow(x, 1.7)),
        ("(function(y) y ^= 1.7 return y end)(X)", |x| libm::pow(x, 1.7)),
        ("X ^ 3", |x| x * x * x),
    ];
    // Among this many, the platform's library rounds some the other way.
    let inputs = || (1..300).map(|index| f64::from(index) * 0.137);
    for (expression, reference) in cases {
        let constants =
            inputs().map(|x| format!("assert({} == {:?})\n", expression.replace('X', &x.to_string()), reference(x)));
        let table: String = inputs().map(|x| format!("{{ {x}, {:?} }},", reference(x))).collect();
        let variables =
            format!("for _, case in {{ {table} }} do local X = case[1] assert({expression} == case[2]) end");
        let script = format!("--!optimize 2\n{}{variables} return {{}}", constants.collect::<String>());
        assert_eq!(Game::of_scripts(&[("a.lua", &script)]).steps(1).log(), [""; 0], "{expression}");
    }
}

#[test]
fn the_functions_that_luau_might_fuse_still_work() {
    let test = "local a, b = vector.create(3, 0, 4), vector.create(0, 2, 0)
        same(list(math.lerp(2, 4, 0.25), math.map(1, 0, 4, 10, 30), math.log(8, 2), math.atan(0, -1)), list(2.5, 15, 3, math.pi))
        same(list(vector.magnitude(a), vector.dot(a, b), vector.cross(a, b), vector.normalize(b)), '5 0 -8, 0, 6 0, 1, 0')
        same(list(vector.angle(a, b, -vector.cross(a, b)), vector.lerp(a, b, 0.5)), list(-math.pi / 2, '1.5, 1, 2'))";
    check(json!([]), test);
}

#[test]
fn random_numbers_follow_the_seed_and_fill_their_range() {
    let script = "print(math.random(), math.random(1000000))
        local seen, sum = {}, 0
        for _ = 1, 3000 do seen[math.random(-2, 2)] = true sum += math.random() end
        for key in seen do print(key) end
        math.randomseed(5)
        print(math.abs(sum / 3000 - 0.5) < 0.02, math.random(100))
        return {}";
    let mut game = Game::of_scripts(&[("a.lua", script)]);
    let scene = game.app.scene().clone();
    let first = game.steps(1).log();
    // The first two outputs of SplitMix64 from 0 are e220a8397b1dcdaf and 6e789e6aa1b965f4.
    assert_eq!(first[..6], ["0.8833108082136426\t431528", "1", "2", "-2", "-1", "0"]);
    game.app = App::new(scene);
    game.app.add_system(Scripts::new().with_seed(1));
    let second = game.steps(1).log();
    assert!(second[0] != first[0] && second[6] == first[6] && first[6].starts_with("true"));
}

#[test]
fn keys_come_in_one_order_whatever_the_history_of_their_table() {
    let test = "local keys = { 1, 2, 3, 7.5, 100, -1, 0, 'a', 'ab', 'b', false, true }
        for _ = 1, 30 do
            local mixed, bag = table.clone(keys), {}
            while #mixed > 0 do
                local junk = `junk {math.random(99)}`
                bag[junk] = true
                bag[table.remove(mixed, math.random(#mixed))] = true
                bag[junk] = nil
            end
            local orders = { {}, {}, {}, {} }
            for key in bag do table.insert(orders[1], key) end
            for key in pairs(bag) do table.insert(orders[2], key) end
            for key in next, bag do table.insert(orders[3], key) end
            local key = next(bag)
            while key ~= nil do
                table.insert(orders[4], key)
                bag[key] = nil
                key = next(bag, key)
            end
            for _, order in orders do same(list(unpack(order)), list(unpack(keys))) end
            same(next(bag), nil)
        end
        local set, count = { [{}] = 1, [{}] = 2, [print] = 4, name = 8 }, 0
        for _, value in set do count += value end
        local key, value = next(set)
        while key do count += value key, value = next(set, key) end
        same(count, 30)";
    check(json!([]), test);
}
