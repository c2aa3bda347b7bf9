//! Writes a WebAssembly module to a folder, with the JavaScript that loads it in a browser or in Node.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, host, module, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: bind web|node MODULE.wasm FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.web(host == "web")?.nodejs(host == "node")?.typescript(true).omit_default_module_path(false);
    Ok(bindgen.input_path(module).generate(folder)?)
}
