//! Seeds for work that is to differ each time.

/// A new number on each call, and in each run of the program.
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub fn random_seed() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one(())
}

/// A new number on each call, and in each instance of the module. The standard library has no source of randomness
/// here, and its hashers would give every instance the same sequence.
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub fn random_seed() -> u64 {
    js_sys::Math::random().to_bits()
}
