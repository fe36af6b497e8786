//! Carrying a picture from one device to another, as the mirror does.

use crate::stage::*;
use lissom::glam::{UVec2, Vec3};
use lissom::gpu::present::{Blit, Capturer, Receiver};
use lissom::gpu::{Image, SharingId};

/// Draws a square of this colour, and gives its image.
fn drawn(stage: &mut Stage, color: Vec3) -> Image {
    stage.list.items = vec![square(1.0, Vec3::new(0.3, 0.2, 0.0), unlit(color))];
    let image = stage.renderer.offscreen(stage.size, 1).unwrap();
    stage.renderer.draw(&stage.list, &[stage.eye()], &image).unwrap();
    image
}

fn whole(image: &Image) -> [Blit; 1] {
    [Blit { from: image.layer(0), to: image.layer(0) }]
}

/// Carries pictures of changing colours and sizes, and says whether they stayed on the GPU.
fn carry(reader: fn(&Receiver) -> Option<SharingId>) -> bool {
    let (mut headset, window) = (Stage::new(), Stage::new());
    let mut capturer = Capturer::new(headset.renderer.gpu()).unwrap();
    let mut receiver = Receiver::new(window.renderer.gpu()).unwrap();
    for (color, size) in [(Vec3::X, [64, 48]), (Vec3::Y, [64, 48]), (Vec3::Z, [33, 70])] {
        headset.size = UVec2::from(size);
        let source = drawn(&mut headset, color);
        let mut start =
            || capturer.start(&source, &whole(&source), source.size(), reader(&receiver)).unwrap();
        let capture = start().expect("the last one has been received");
        assert!(start().is_none(), "a capture must not be written over before it is received");
        let copy = window.renderer.offscreen(capture.size(), 1).unwrap();
        receiver.receive(capture, &copy).unwrap();
        let sent = headset.renderer.read(&source).unwrap().rgba;
        assert!(sent.chunks(4).any(|pixel| pixel[..3].contains(&255)));
        assert!(window.renderer.read(&copy).unwrap().rgba == sent);
    }
    receiver.shares_memory()
}

#[test]
fn a_picture_crosses_in_shared_memory_on_one_gpu_and_through_the_host_between_two() {
    assert!(carry(Receiver::sharing_id));
    assert!(!carry(|_| None));
}

#[test]
fn a_capture_that_outlives_its_capturer_is_black_and_holds_no_memory() {
    let (mut headset, window) = (Stage::new(), Stage::new());
    let mut capturer = Capturer::new(headset.renderer.gpu()).unwrap();
    let mut receiver = Receiver::new(window.renderer.gpu()).unwrap();
    let source = drawn(&mut headset, Vec3::ONE);
    let capture = capturer.start(&source, &whole(&source), source.size(), receiver.sharing_id());
    let copy = window.renderer.offscreen(source.size(), 1).unwrap();
    drop((capturer, source, headset));
    receiver.receive(capture.unwrap().unwrap(), &copy).unwrap();
    assert!(window.renderer.read(&copy).unwrap().rgba.chunks(4).all(|it| it == [0, 0, 0, 255]));
}
