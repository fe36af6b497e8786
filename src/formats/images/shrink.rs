//! Shrinks an image that is too large for a GPU, with a box filter.

use crate::document::Image;
use glam::UVec2;

/// The pixels of a smaller copy, each the mean of those that it covers.
pub(crate) fn shrink_image(image: &Image, size: UVec2) -> Vec<u8> {
    let covered = |at: u32, old: u32, new: u32| {
        let edge = |at: u32| (u64::from(at) * u64::from(old) / u64::from(new)) as usize;
        edge(at)..edge(at + 1)
    };
    let rows: Vec<&[[u8; 4]]> = image.rgba.as_chunks().0.chunks(image.width as usize).collect();
    let mean = |x: u32, y: u32| {
        let (across, down) = (covered(x, image.width, size.x), covered(y, image.height, size.y));
        let count = across.len() * down.len();
        let pixels = rows[down].iter().flat_map(|row| &row[across.clone()]);
        let sum = |channel: usize| pixels.clone().map(|it| usize::from(it[channel])).sum::<usize>();
        std::array::from_fn::<_, 4, _>(|channel| ((sum(channel) + count / 2) / count) as u8)
    };
    (0..size.y).flat_map(|y| (0..size.x).flat_map(move |x| mean(x, y))).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn shrinking_averages_the_pixels_that_merge() {
        let greys = [0, 10, 21, 100, 110, 121];
        let image = super::Image { width: 3, height: 2, rgba: greys.map(|it| [it; 4]).concat() };
        assert_eq!(
            super::shrink_image(&image, glam::UVec2::new(2, 1)),
            [[50; 4], [66; 4]].concat()
        );
    }
}
