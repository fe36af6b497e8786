//! Runs the outside programs that read what Lissom writes.

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;

const VALIDATE: &str = "
const { validateBytes } = require('gltf-validator');
const check = path => validateBytes(new Uint8Array(require('fs').readFileSync(path)));
Promise.all(process.argv.slice(1).map(check)).then(reports => console.log(JSON.stringify(
    reports.map(report => report.issues.messages.filter(message => message.severity < 2)))));
";

/// The errors and warnings that Khronos's validator has for each file.
pub fn validate(paths: &[PathBuf]) -> Vec<Value> {
    report(Command::new("node").args(["-e", VALIDATE]), paths)
}

pub fn python(script: &str) -> Command {
    let program = if cfg!(windows) { "venv/Scripts/python" } else { "venv/bin/python" };
    let mut command = Command::new(readers().join(program));
    command.args(["-c", script]);
    command
}

/// Compresses a model with meshoptimizer's own program.
#[allow(dead_code, reason = "only the checks on outside data use it")]
pub fn gltfpack(from: &Path, to: &Path, flags: &str) {
    let mut command = Command::new("node");
    command.arg(readers().join("node_modules/gltfpack/cli.js")).args(flags.split(' '));
    let output = command.arg("-i").arg(from).arg("-o").arg(to).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn readers() -> PathBuf {
    let folder = std::env::var_os("LISSOM_READERS");
    folder.expect("LISSOM_READERS names the folder of outside readers; scripts/test sets it").into()
}

pub fn report(command: &mut Command, paths: &[PathBuf]) -> Vec<Value> {
    let output = command.args(paths).current_dir(readers()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let reports: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(reports.len(), paths.len());
    reports
}
