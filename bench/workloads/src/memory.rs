//! How much memory the process holds.

/// Resident bytes that no file backs, so code is left out. Only Linux tells.
pub fn resident_bytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("RssAnon:")?.strip_suffix("kB"))?;
    Some(1024.0 * kibibytes.trim().parse::<f64>().ok()?)
}
