//! The modules' types, for editors.

use super::replies::Records;
use super::{contact_events, filter, modules};

const HEADER: &str =
    "-- The types of Cairn's Lua modules, for luau-lsp with the new solver. `cairn types` writes this file.\n";

/// The empty string makes the solver infer the very name, and not `string`.
const REQUIRE: &str = "\ndeclare function require<Name>(name: Name | \"\"): index<Modules, Name>\n";

/// A Luau definitions file for every module of this build, with a line of documentation for each function.
pub fn type_definitions() -> String {
    let (mut records, mut types, mut by_name) = (Records::new(), String::new(), String::new());
    records.insert("Filter", filter::FILTER_TYPE.into());
    contact_events::describe_payloads(&mut records);
    let mut modules = modules();
    modules.sort_by(|a, b| a.name.cmp(&b.name));
    for module in modules {
        let capitalize = |word: &str| word[..1].to_uppercase() + &word[1..];
        let name: String = module.name.split(['.', '_']).map(capitalize).collect();
        types += &format!("\n-- require({:?})\nexport type {name} = {{\n", module.name);
        for function in &module.functions {
            let parameters = function.parameters().join(", ").replace("...: any", "...any");
            let results = match &(function.results)(&mut records)[..] {
                [one] => one.clone(),
                several => format!("({})", several.join(", ")),
            };
            types += &format!("\t--- {}\n\t{}: ({parameters}) -> {results},\n", function.summary, function.name());
        }
        types += "}\n";
        by_name += &format!("\t[{:?}]: {name},\n", module.name);
    }
    let records: String = records.iter().map(|(name, fields)| format!("\nexport type {name} = {fields}\n")).collect();
    format!("{HEADER}{records}{types}\nexport type Modules = {{\n{by_name}\t[string]: any,\n}}\n{REQUIRE}")
}
