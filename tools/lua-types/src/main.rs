//! `lua-types DEFINITIONS SCRIPT...` prints each type error and lint, and fails if there is any.

use luau_analyze::Checker;
use std::error::Error;
use std::fs::read_to_string;
use std::process::ExitCode;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut paths = std::env::args().skip(1);
    let mut checker = Checker::new()?;
    checker.add_definitions(&read_to_string(paths.next().ok_or("no definitions are named")?)?)?;
    let mut status = ExitCode::SUCCESS;
    for path in paths {
        for fault in checker.check(&read_to_string(&path)?)?.diagnostics {
            eprintln!("{path}:{}: {}", fault.line + 1, fault.message);
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}
