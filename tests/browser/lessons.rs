//! What a browser draws, against the lessons' golden images and against the Vulkan renderer.

mod calls;
mod difference;
#[path = "../lessons/golden.rs"]
mod golden;
mod posed;
mod studio;
mod targets;
mod text;
mod textured;

use crate::rig::Browser;
use difference::difference;
use image::RgbImage;
use lissom::app::LESSONS;
use lissom::document::View;
use lissom::glam::{Quat, UVec2, Vec3};
use std::path::Path;
use studio::{Shot, Studio, Target, files_in, is_scene, lesson};

/// The greatest [`difference`] of pictures that look the same. A lesson has about 1, and a crowd of
/// fine detail 3. The faults that are tried below give over 15.
const ALIKE: f64 = 4.0;

fn from_golden(picture: &RgbImage, name: &str) -> f64 {
    difference(picture, &image::open(golden::golden(name)).unwrap().into_rgb8(), name)
}

/// Collects the names of pictures that differ, so that one run shows them all.
#[derive(Default)]
struct Unlike(Vec<String>);

impl Unlike {
    fn golden(&mut self, studio: &mut Studio, browser: &str) {
        for lesson in LESSONS {
            let shot = studio.open_lesson(lesson.name);
            let picture =
                studio.shoot(&shot, Target::Canvas, &format!("{browser}-{}", lesson.name));
            self.0.extend((from_golden(&picture, lesson.name) > ALIKE).then(|| lesson.name.into()));
        }
    }

    fn vulkan(&mut self, studio: &mut Studio, shot: &Shot, target: Target, name: &str) {
        let pictures = (studio.shoot(shot, target, name), studio.shoot_with_vulkan(shot, name));
        self.0.extend((difference(&pictures.0, &pictures.1, name) > ALIKE).then(|| name.into()));
    }

    #[track_caller]
    fn assert_none(self) {
        assert_eq!(self.0, [""; 0], "see target/screenshots");
    }
}

#[test]
fn each_lesson_in_chromium_matches_its_golden_image_and_a_flipped_normal_does_not() {
    let (mut studio, mut unlike) = (Studio::chromium(), Unlike::default());
    unlike.golden(&mut studio, "chromium");
    unlike.assert_none();

    for (name, from, to) in [
        ("bump", "bump = { amount = ", "bump = { amount = -"),
        ("curl", "strength = 0.22", "strength = 0"),
    ] {
        let shot = studio.open_lesson(name);
        studio.open_text(&lesson(name).text.replace(from, to));
        assert!(from_golden(&studio.shoot(&shot, Target::Canvas, "reworded"), name) > ALIKE);
    }

    // Only on tubes, which are a small part of the picture.
    studio.attach(
        "const own = gl.shaderSource.bind(gl);
         const flipped = 'v_normal = (FORM_SHAPE == 1u || FORM_SHAPE == 2u ? -1.0 : 1.0) * ';
         gl.shaderSource = (shader, text) => own(shader, text.replace('v_normal = ', flipped));",
    );
    let shot = studio.open_lesson("hose");
    assert!(from_golden(&studio.shoot(&shot, Target::Canvas, "flipped"), "hose") > ALIKE);
}

#[test]
fn firefox_draws_the_same_with_no_multiview_or_clip_control() {
    let (mut studio, mut unlike) = (Studio::new(Browser::firefox(160, 90)), Unlike::default());
    // It has neither today. This keeps their fallbacks tested if it gains them.
    studio.attach("studio.offer(gl, { EXT_clip_control: null, OVR_multiview2: null })");
    unlike.golden(&mut studio, "firefox");
    let shot = Shot { stereo: true, multisample: false, ..studio.open_lesson("gallery") };
    unlike.vulkan(&mut studio, &shot, Target::TextureArray, "firefox-layers");
    let folder = tempfile::tempdir().unwrap();
    let shot = studio.open(&textured::write(folder.path()));
    unlike.vulkan(&mut studio, &shot, Target::Canvas, "firefox-textured");
    let shot = Shot { multisample: false, ..studio.open(&posed::write(folder.path())) };
    unlike.vulkan(&mut studio, &shot, Target::Canvas, "firefox-posed");
    unlike.assert_none();
}

/// With several samples, rasterisers differ in where they shade a pixel on an edge, and a pattern
/// may have another colour there. So the many scenes of the manual are drawn with one.
#[test]
fn every_shape_deformer_pattern_and_material_is_drawn_as_vulkan_draws_it() {
    let (mut studio, mut unlike) = (Studio::chromium(), Unlike::default());
    for scene in files_in(Path::new("docs/scenes")).into_iter().filter(|file| is_scene(file)) {
        let text = std::fs::read_to_string(&scene).unwrap();
        let mut size = text.split_once("--size ").unwrap().1.split(['x', ' ', '\n']);
        let size = UVec2::from([(); 2].map(|()| size.next().unwrap().parse().unwrap()));
        let shot = Shot { size: size * 3 / 4, multisample: false, ..studio.open(&scene) };
        let name = format!("scene-{}", scene.file_stem().unwrap().display());
        unlike.vulkan(&mut studio, &shot, Target::Canvas, &name);
    }
    unlike.assert_none();
}

#[test]
fn images_teaching_views_and_avatars_are_drawn_as_vulkan_draws_them() {
    let (mut studio, mut unlike) = (Studio::chromium(), Unlike::default());
    let shot = studio.open_lesson("gallery");
    let close = Shot { view: shot.view.fov(40.0), multisample: false, ..shot };
    // The manual's scenes have wireframes. These would be so dense as to be mere noise.
    for show in [&[View::Polygon, View::Frames][..], &[View::Uv, View::Normals, View::Rest]] {
        let shot = Shot { show: show.into(), ..close.clone() };
        unlike.vulkan(&mut studio, &shot, Target::Canvas, &format!("view-{:?}", show[0]));
    }
    // Their parameter rows fill several lines of the texture.
    let people = (0..30).map(person).collect();
    let shot = Shot { people, ..studio.open_lesson("hose") };
    unlike.vulkan(&mut studio, &shot, Target::Canvas, "avatars");

    let folder = tempfile::tempdir().unwrap();
    let shot = studio.open(&textured::write(folder.path()));
    unlike.vulkan(
        &mut studio,
        &Shot { multisample: false, ..shot.clone() },
        Target::Canvas,
        "textured-jagged",
    );
    unlike.vulkan(&mut studio, &shot, Target::Canvas, "textured");
    // As a GPU that is not known to be software, and whose textures are small.
    studio.attach(
        "studio.offer(gl, { WEBGL_debug_renderer_info: null });
         const own = gl.getParameter.bind(gl);
         gl.getParameter = (name) => (name === gl.MAX_TEXTURE_SIZE ? 256 : own(name));
         studio.count(gl)",
    );
    unlike.vulkan(&mut studio, &shot, Target::Canvas, "textured-anisotropic");
    assert!(studio.browser.evaluate::<bool>("studio.calls.samplerParameterf > 0"));
    unlike.assert_none();
}

#[test]
fn posed_models_layers_and_an_environment_are_drawn_as_vulkan_draws_them() {
    let (mut studio, mut unlike) = (Studio::chromium(), Unlike::default());
    let folder = tempfile::tempdir().unwrap();
    let shot = Shot { multisample: false, ..studio.open(&posed::write(folder.path())) };
    unlike.vulkan(&mut studio, &shot, Target::Canvas, "posed");
    unlike.assert_none();
}

/// One of a class that faces the lessons' viewpoint, with a hand raised.
fn person(number: u32) -> (String, [(Vec3, Quat); 3]) {
    let head = Vec3::new((number % 6) as f32 - 2.5, 1.6, -1.8 - (number / 6) as f32);
    let places = [head, head + Vec3::new(0.25, -0.5, 0.3), head + Vec3::new(-0.3, -0.1, 0.3)];
    (format!("Student {number}"), places.map(|place| (place, Quat::from_rotation_y(3.0))))
}
