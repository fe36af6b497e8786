//! Checks on outside data, in the folder that `LISSOM_CORPUS` names.
//!
//! Without it they are reported as ignored, which the usual harness cannot decide as it runs.

#![allow(dead_code, reason = "other suites use the rest of their helpers")]

mod animation;
#[path = "../files/command.rs"]
mod command;
mod elbows;
mod formats;
#[path = "../../examples/mocap_clips/mod.rs"]
mod mocap_clips;
mod models;
mod normal_maps;
#[path = "../files/outside.rs"]
mod outside;
#[path = "../scene/models/reference.rs"]
mod reference;
#[path = "../gpu/stage.rs"]
mod stage;
#[path = "../files/support.rs"]
mod support;

use libtest_mimic::{Arguments, Trial};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

fn main() -> ExitCode {
    let trials = vec![
        trial("animated_exports_match_the_formulas", animation::exports_match_the_formulas),
        system_trial("compressed_twins_move_alike", animation::compressed_twins_move_alike),
        trial("recorded_elbows_are_found_without_pops", elbows::are_found_without_pops),
        trial(
            "every_public_model_exports_with_its_known_count_area_and_box",
            models::export_with_their_known_count_area_and_box,
        ),
        system_trial(
            "every_public_model_passes_the_gltf_validator_when_bent",
            models::pass_the_gltf_validator_when_bent,
        ),
        trial("each_draco_file_gives_its_plain_twin", formats::draco_gives_the_plain_surface),
        system_trial(
            "each_meshopt_file_gives_its_plain_twin",
            formats::meshopt_gives_the_plain_surface,
        ),
        system_trial(
            "public_ply_and_3mf_files_agree_with_trimesh",
            formats::ply_and_3mf_agree_with_trimesh,
        ),
        system_trial("normal_tangent_test_shades_alike_straight_and_bent", |corpus| {
            normal_maps::shade_like_modelled_domes(corpus, "NormalTangentTest")
        }),
        system_trial("normal_tangent_mirror_test_shades_alike_straight_and_bent", |corpus| {
            normal_maps::shade_like_modelled_domes(corpus, "NormalTangentMirrorTest")
        }),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn corpus() -> Option<PathBuf> {
    std::path::absolute(std::env::var_os("LISSOM_CORPUS")?).ok()
}

/// The uncompressed form of one of Khronos's sample models.
fn plain_glb(corpus: &Path, name: &str) -> PathBuf {
    corpus.join(format!("more-models/{name}/glTF-Binary/{name}.glb"))
}

fn trial(name: &str, check: fn(&Path)) -> Trial {
    let run = move || corpus().map(|it| check(&it)).ok_or("LISSOM_CORPUS is not set".into());
    Trial::test(name, run).with_ignored_flag(corpus().is_none())
}

/// One that also needs what `scripts/test` installs.
fn system_trial(name: &str, check: fn(&Path)) -> Trial {
    trial(name, check).with_ignored_flag(corpus().is_none() || !cfg!(feature = "system-tests"))
}
