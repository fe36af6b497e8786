//! Recompiles the shaders whose GLSL has changed into `shaders/spirv`:
//!
//! ```text
//! cargo run --example spirv --no-default-features --features glsl
//! ```

#[path = "../tests/spirv/sources.rs"]
mod sources;

use std::fs;
use std::process::ExitCode;

fn main() -> ExitCode {
    let mut outcome = ExitCode::SUCCESS;
    for (shader, compiled) in sources::shaders() {
        if sources::is_fresh(&shader, &fs::read(&compiled).unwrap_or_default()) {
            continue;
        }
        let spirv = sources::compile(&shader).map_err(|error| error.to_string());
        match spirv.and_then(|spirv| fs::write(&compiled, spirv).map_err(|it| it.to_string())) {
            Ok(()) => println!("{}", compiled.display()),
            Err(error) => {
                eprintln!("{}: {error}", shader.display());
                outcome = ExitCode::FAILURE;
            }
        }
    }
    outcome
}
