//! What a window really shows, read back from the X server.

use super::{screenshots, tool};
use lissom::document::Image;
use lissom::files;
use lissom::glam::Vec2;

pub struct Picture(pub Image);

impl Picture {
    /// `window` is how `xwd` is to find it.
    pub fn of_window(display: &str, window: &[&str]) -> Self {
        let dump = tool("xwd", &[&["-silent", "-display", display], window].concat());
        let field = |index: usize| u32::from_be_bytes(dump[4 * index..][..4].try_into().unwrap());
        let (header, width, height, row, colours) =
            (field(0), field(4), field(5), field(12), field(19));
        assert_eq!((field(7), field(11), field(14)), (0, 32, 0xff0000), "the pixels are not BGRX");
        let rows = dump[(header + 12 * colours) as usize..].chunks(row as usize);
        let pixels = rows.flat_map(|row| row.chunks(4).take(width as usize));
        Self(Image { width, height, rgba: pixels.flat_map(|p| [p[2], p[1], p[0], 255]).collect() })
    }

    pub fn of_png(path: &str) -> Self {
        Self(files::decode_image(&std::fs::read(path).unwrap()).unwrap())
    }

    /// The pixel at a fraction of the width and of the height, from the top left.
    pub fn at(&self, x: f32, y: f32) -> [u8; 3] {
        let (x, y) = ((x * self.0.width as f32) as usize, (y * self.0.height as f32) as usize);
        self.0.rgba[4 * (y * self.0.width as usize + x)..][..3].try_into().unwrap()
    }

    /// Where the pixels that pass a test are, as fractions.
    pub fn find(&self, test: impl Fn([u8; 3]) -> bool) -> Vec<Vec2> {
        let (width, height) = (self.0.width, self.0.height);
        let passed = (0..).zip(self.0.rgba.chunks(4)).filter(|(_, p)| test([p[0], p[1], p[2]]));
        let centre = |index: u32| Vec2::new((index % width) as f32, (index / width) as f32) + 0.5;
        passed.map(|(index, _)| centre(index) / Vec2::new(width as f32, height as f32)).collect()
    }

    /// The pixels of something orange, lit or not.
    pub fn orange(&self) -> Vec<Vec2> {
        self.find(|[r, g, b]| {
            r > 150 && (60..170).contains(&g) && r.saturating_sub(g) > 50 && b < 70
        })
    }

    pub fn save(&self, name: &str) {
        files::write_png(&self.0, screenshots().join(name).with_extension("png")).unwrap();
    }
}
