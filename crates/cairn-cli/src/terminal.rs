//! Text for people. Ids, paths and arguments pass through here, so none of them can steer the terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::{self, Write};

/// Prints a line to standard output.
pub fn print(line: &str) -> io::Result<()> {
    writeln!(io::stdout(), "{}", printable(line))
}

/// Prints a line to standard error. If that fails, there is nowhere left to say so.
pub fn print_error(line: &str) {
    _ = writeln!(io::stderr(), "{}", printable(line));
}

/// Prints help with status 0, or what is wrong with the call with status 2.
pub fn exit_with_usage(error: &clap::Error) -> ! {
    if !error.use_stderr() {
        error.exit();
    }
    error.to_string().lines().for_each(print_error);
    std::process::exit(error.exit_code())
}

/// A bar on standard error, if that is a terminal.
pub fn progress(steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent}% {eta} left").expect("the template is well formed");
    ProgressBar::new(steps).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Such as "1 body" or "2 bodies".
pub fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}
