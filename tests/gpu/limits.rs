//! GPUs that offer no more than Vulkan demands, played by the real driver with its limits lowered.

use crate::stage::{logged::warnings, *};
use crate::steady::assert_steady_frames_allocate_nothing;
use lissom::geometry::{Cuboid, Path, Sphere, Tube};
use lissom::glam::{UVec2, Vec3};
use lissom::gpu::vk::PhysicalDeviceLimits;
use lissom::scene::{DrawList, Scene, Text};

const LEAST_TEXELS: fn(&mut PhysicalDeviceLimits) = |it| it.max_texel_buffer_elements = 65_536;

/// The picture and the number of draws, on the GPU as it is and then with the least texel buffer.
fn on_both(list: &DrawList, name: &str) -> [(Shot, usize); 2] {
    [|_: &mut _| (), LEAST_TEXELS].map(|limits| {
        let mut stage = Stage::limited(limits);
        stage.camera = stage.camera.eye(Vec3::new(0.0, 1.5, 2.5)).look_at(Vec3::Y * 0.4);
        stage.list = list.clone();
        let shot = stage.shoot(name);
        assert_steady_frames_allocate_nothing(&mut stage);
        (shot, stage.statistics.draws)
    })
}

#[test]
fn more_rows_than_a_texel_buffer_holds_give_the_same_picture() {
    let object = |index: i32| {
        let at = Vec3::new((index % 40) as f32 - 19.5, 3.0, 9.0 - (index / 40) as f32) / 20.0;
        let (shape, size) = (["sphere", "torus"][index as usize % 2], 0.03 + index as f32 * 1e-5);
        let material = match index % 3 {
            0 => {
                format!("paint = {{ pattern = {{ seed = {index}, frequency = 3, octaves = 10 }} }}")
            }
            1 => "opacity = 0.6\ncolor = '#f40'".into(),
            _ => format!("metallic = 1\nroughness = {}", (index % 7) as f32 / 7.0),
        };
        let stack = "{ lattice = { resolution = [4, 4, 4] } }, { twist = {} }";
        let place = format!("position = {at}\nscale = {size}");
        format!("[[object]]\n{shape} = {{}}\n{place}\n{material}\ndeform = [{stack}]\n")
    };
    let opened = lissom::files::parse(&(0..1000).map(object).collect::<String>(), "test", ".");
    let opened = opened.unwrap();
    let mut spawned = Scene::new();
    opened.document.objects().for_each(|(_, object)| _ = spawned.spawn((**object).clone()));
    spawned.update(0.0);
    for (scene, name) in [(Scene::at(&opened, 0.0), "pages"), (spawned, "pages-spawned")] {
        let mut list = DrawList::default();
        scene.draw(&[], &mut list);
        list.texts.push(Text::new("pages".into(), Vec3::Y, 0.2));
        let [(whole, draws), (paged, more_draws)] = on_both(&list, name);
        assert!(more_draws > draws, "it fits in one page, so this shows nothing");
        assert_eq!((paged.difference(&whole), warnings()), (0.0, vec![]));
    }
}

#[test]
fn one_shape_that_no_page_can_hold_is_left_out_with_a_warning() {
    let winding = (0..10_000).map(|it| Vec3::new(it as f32 * 1e-4, 0.1 * (it as f32).sin(), 0.0));
    let tube = Tube::along(Path::through(winding)).radii(vec![0.02; 10_000]).sides(3).segments(50);
    let mut stage = Stage::limited(LEAST_TEXELS);
    stage.add(shape(&Sphere::default().radius(0.2), &[], Vec3::NEG_X * 0.5, unlit(Vec3::ONE)));
    let without = stage.shoot("oversized");
    let rows =
        stage.add(shape(&tube, &[], Vec3::ZERO, unlit(Vec3::ONE))).form.parameter_rows().len();
    assert!(rows > 65_536, "{rows}");
    (0..2).for_each(|_| assert_eq!(stage.shoot("oversized").difference(&without), 0.0));
    let said = warnings();
    assert!(said.len() == 1 && said[0].contains("is left out, as this GPU"), "{said:?}");
}

#[test]
fn nothing_is_culled_between_samples_whose_places_are_unknown() {
    let gpus: [fn(&mut PhysicalDeviceLimits); 3] =
        [|_| (), |it| it.standard_sample_locations = 0, |it| it.sub_pixel_precision_bits = 4];
    let visible = gpus.map(|limits| {
        let mut stage = Stage::limited(limits);
        stage.size = UVec2::splat(16);
        let speck = |index| Vec3::new(0.013, 0.007, 0.0) * (index as f32 - 50.0);
        let cube = Cuboid::default().size(0.001);
        stage.list.items =
            (0..100).map(|it| shape(&cube, &[], speck(it), unlit(Vec3::ONE))).collect();
        stage.shoot("unknown-samples");
        stage.statistics.visible
    });
    assert!(visible[0] < 20 && visible[1..] == [100, 100], "{visible:?}");
}
