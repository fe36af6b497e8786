//! The renderer answers bad arguments with an error, and never hands them to the driver.

use crate::stage::*;
use lissom::document::Image as Pixels;
use lissom::geometry::{Form, Mesh, Source, Sphere};
use lissom::glam::{Affine3A, UVec2, Vec3, Vec4};
use lissom::gpu::vk::{Format, ImageUsageFlags as Usage};
use lissom::gpu::{Image, ImageDesc};
use lissom::render::Target;
use lissom::scene::{Item, Line, Style, Text};
use std::sync::Arc;

const SIZE: UVec2 = UVec2::splat(16);
const ODD: [f32; 6] = [f32::NAN, f32::INFINITY, f32::MAX, -1.0, 0.0, 1e-44];

fn desc(format: Format, usage: Usage, change: fn(&mut ImageDesc)) -> ImageDesc {
    let mut desc = ImageDesc::new(SIZE, format, usage);
    change(&mut desc);
    desc
}

#[test]
fn a_picture_needs_one_or_two_eyes_and_a_size() {
    let mut stage = Stage::new();
    let eyes = [stage.eye(); 3];
    let Stage { renderer, list, .. } = &mut stage;
    for count in [0, 3] {
        assert!(renderer.picture(list, &eyes[..count], SIZE).is_err());
    }
    for size in [UVec2::ZERO, UVec2::X, UVec2::MAX] {
        assert!(renderer.picture(list, &eyes[..1], size).is_err());
    }
    assert!(renderer.offscreen(SIZE, u32::MAX).is_err());
    assert!(renderer.picture(list, &eyes[..2], SIZE).is_ok());
}

#[test]
fn an_image_that_the_gpu_cannot_make_is_refused() {
    let stage = Stage::new();
    let changes: [fn(&mut ImageDesc); 12] = [
        |it| it.layers = 0,
        |it| it.layers = u32::MAX,
        |it| it.levels = 0,
        |it| it.levels = 6,
        |it| it.samples = 0,
        |it| it.samples = 3,
        |it| it.samples = 64,
        |it| (it.samples, it.levels) = (4, 2),
        |it| it.format = Format::UNDEFINED,
        |it| it.format = Format::D32_SFLOAT,
        |it| it.usage = Usage::empty(),
        |it| it.usage = Usage::TRANSIENT_ATTACHMENT | Usage::SAMPLED,
    ];
    for desc in changes.map(|it| desc(Format::R8G8B8A8_SRGB, Usage::COLOR_ATTACHMENT, it)) {
        assert!(Image::new(stage.renderer.gpu(), desc).is_err(), "{desc:?}");
    }
}

#[test]
fn an_image_that_cannot_be_drawn_into_or_read_is_refused() {
    let (mut stage, other) = (Stage::new(), Stage::new());
    let (eyes, gpu) = ([stage.eye()], stage.renderer.gpu().clone());
    let image = |format, usage, change| Image::new(&gpu, desc(format, usage, change)).unwrap();
    let (rgba, drawn) = (Format::R8G8B8A8_SRGB, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC);
    let depth = |change| image(Format::D32_SFLOAT, Usage::DEPTH_STENCIL_ATTACHMENT, change);
    let Stage { renderer, list, .. } = &mut stage;
    for unfit in [
        image(rgba, Usage::TRANSFER_DST, |_| ()),
        image(rgba, drawn, |it| it.samples = 4),
        depth(|_| ()),
        other.renderer.offscreen(SIZE, 1).unwrap(),
    ] {
        assert!(renderer.draw(list, &eyes, &unfit).is_err() && renderer.read(&unfit).is_err());
    }
    assert!(renderer.draw(list, &eyes, &image(rgba, drawn, |it| it.layers = 2)).is_err());
    assert!(renderer.draw(list, &eyes, &image(rgba, drawn, |it| it.levels = 2)).is_err());
    for format in [Format::R8_UNORM, Format::R16G16B16A16_SFLOAT, Format::R16G16_SFLOAT] {
        assert!(renderer.read(&image(format, drawn, |_| ())).is_err());
    }
    let color = image(rgba, drawn, |_| ());
    for unfit in [color.clone(), depth(|it| it.size.x = 8), depth(|it| it.layers = 2)] {
        let mut target = Target::from(&color);
        target.depth = Some(&unfit);
        assert!(renderer.draw(list, &eyes, target).is_err());
    }
    assert!(renderer.draw(list, &eyes, &color).is_ok() && renderer.read(&color).is_ok());
}

#[test]
fn odd_numbers_in_a_frame_still_give_a_picture() {
    let changes: [fn(&mut Stage, f32); 16] = [
        |stage, odd| stage.camera.fov = odd,
        |stage, odd| stage.camera.eye.x = odd,
        |stage, odd| stage.renderer.options.near = odd,
        |stage, odd| stage.renderer.options.quality.resolution = odd,
        |stage, odd| stage.renderer.options.quality.tolerance = odd,
        |stage, odd| stage.renderer.options.budget = Some(odd as u64),
        |stage, odd| stage.list.time = odd.into(),
        |stage, odd| stage.settings().sun.direction = Vec3::splat(odd),
        |stage, odd| stage.list.items[0].world_from_object = Affine3A::from_scale(Vec3::splat(odd)),
        |stage, odd| stage.list.items[0].tint = Vec4::splat(odd),
        |stage, odd| stage.list.texts[0].size = odd,
        |stage, odd| stage.list.texts[0].width = Some(odd),
        |stage, odd| stage.list.texts[0].world_from_text.translation.x = odd,
        |stage, odd| stage.list.lines.push(Line::new([Vec3::splat(odd); 2], Vec4::splat(odd))),
        |stage, odd| {
            let mut mesh = Mesh::surface([12, 12], |u, v| [u, v, 0.0]).unwrap();
            (mesh.vertices[0].position.x, mesh.triangles[0][0]) = (odd, u32::MAX);
            let form = Form::new(Source::mesh(&mesh), &[], 0.0).into();
            let mut item = Item::new(form, Affine3A::IDENTITY, Arc::default());
            item.mesh = Some(mesh.into());
            stage.add(item.clone());
            stage.add(item.clone()).style = Style::Wireframe;
            stage.add(item.clone()).mesh = Some(Arc::default());
            stage.add(item).mesh = None;
        },
        |stage, odd| {
            let image = Pixels { width: odd as u32, height: 2, rgba: vec![0; 4] };
            Arc::make_mut(&mut stage.list.items[0].appearance).color_texture =
                Some(Arc::new(image).into());
        },
    ];
    let mut stage = Stage::outdoors(Vec3::new(0.0, 1.0, 2.0), Vec3::ZERO);
    stage.add(shape(&Sphere::default(), &[], Vec3::Y * 0.5, unlit(Vec3::ONE)));
    stage.list.texts.push(Text::new("odd numbers".into(), Vec3::Y, 0.2));
    let sound = (stage.list.clone(), stage.camera, stage.renderer.options);
    for (change, odd) in changes.into_iter().flat_map(|change| ODD.map(|odd| (change, odd))) {
        (stage.list, stage.camera, stage.renderer.options) = sound.clone();
        change(&mut stage, odd);
        let eyes = stage.eye().pair();
        assert_eq!(stage.renderer.picture(&stage.list, &eyes, SIZE).unwrap().width, 32);
    }
}

#[cfg(feature = "app")]
#[test]
fn a_still_needs_a_size() {
    let mut still = lissom::app::Still::default();
    for size in [UVec2::ZERO, UVec2::MAX] {
        still.size = size;
        assert!(still.of(&lissom::scene::Scene::new()).is_err());
    }
}
