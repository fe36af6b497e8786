//! What the panel costs a frame, by counting.

use super::*;
use lissom::scene::Style;
use std::sync::Arc;

/// The addresses of its meshes and its atlas. A back end uploads only what is at a new one.
fn uploads(ada: &Wearer) -> Vec<usize> {
    let items = ada.frame.draw_list.items.iter().filter(|item| item.style == Style::Layered);
    let parts = items.flat_map(|item| {
        let atlas = item.appearance.color_texture.iter().map(|it| Arc::as_ptr(&it.image).addr());
        item.mesh.iter().map(|mesh| Arc::as_ptr(mesh).addr()).chain(atlas)
    });
    parts.collect()
}

/// How many of a hundred frames have a pass.
fn passes(ada: &mut Wearer) -> usize {
    (0..100).filter(|_| ada.run(1).client.panel_is_due()).count()
}

/// Those of the client's own step, which runs a pass if one is due. Any pass makes hundreds.
fn allocations(ada: &mut Wearer) -> u64 {
    let frames = (0..50).map(|_| {
        ada.room.advance(FRAME);
        let step = || ada.frame = ada.client.step(ada.room.now(), &ada.input);
        allocation_counter::measure(step).count_total
    });
    frames.sum()
}

#[test]
fn a_closed_panel_has_no_pass_no_draw_and_no_upload() {
    let mut ada = Wearer::hosting(&format!("interface.hints = false\n{BENCH}"));
    ada.lower(LEFT).run(60);
    let (before, items) = (allocations(&mut ada), ada.frame.draw_list.items.len());
    assert_eq!((passes(&mut ada), uploads(&ada)), (0, vec![]));

    ada.look_at_wrist().tap("View").run(5);
    assert!(uploads(&ada).len() == 3 && allocations(&mut ada) > before + 1000);

    ada.lower(LEFT).lower(RIGHT).run(60);
    assert_eq!((passes(&mut ada), uploads(&ada)), (0, vec![]));
    assert_eq!(ada.frame.draw_list.items.len(), items);
    assert!(allocations(&mut ada) <= before);
}

#[test]
fn an_open_panel_that_is_left_alone_uploads_nothing_and_is_seldom_laid_out() {
    let mut ada = Wearer::at_bench();
    ada.tap("Objects").tap("hose").lower(RIGHT).run(30);
    // Holding the list keeps its addresses from being used again.
    let (_list, before) = (ada.frame.draw_list.clone(), uploads(&ada));
    assert!((1..=40).contains(&passes(&mut ada)));
    assert_eq!(uploads(&ada), before);
}
