//! Where the glyphs of aligned text and of markup come to lie.

use super::layout::{Fonts, Layout, Request};
use crate::document::Align;
use crate::document::markup::{CELL, CODE_SCALE, LINE};
use glam::Vec2;
use std::sync::Arc;

struct Page(Fonts);

impl Page {
    fn new() -> Self {
        Self(Fonts::new(|| panic!("the system's fonts were asked for")))
    }

    fn set(&self, text: &str, width: Option<f32>, align: Align, is_markup: bool) -> Layout {
        let width = width.map(f32::to_bits);
        self.0.lay_out(&Request { text: text.into(), width, align, is_markup })
    }

    fn markup(&self, text: &str, width: Option<f32>) -> Layout {
        self.set(text, width, Align::Left, true)
    }

    /// The middle of each glyph that is the one that the markup `glyph` gives, from the top left.
    fn find(&self, glyph: &str, layout: &Layout) -> Vec<Vec2> {
        let field = self.markup(glyph, None).marks.remove(0).field;
        let alike = layout.marks.iter().filter(|mark| Arc::ptr_eq(&mark.field, &field));
        alike.map(|mark| mark.corner + mark.size / 2.0 + layout.size / 2.0).collect()
    }
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 0.02, "{found} is not {expected}");
}

#[test]
fn lines_are_aligned_within_their_width() {
    let page = Page::new();
    for is_markup in [false, true] {
        let xs = |align| {
            let layout = page.set("H\nHHH", Some(10.0), align, is_markup);
            let found = page.find("H", &layout);
            ([0, 1, 2, 3].map(|index| found[index].x), layout.size.x)
        };
        let [(left, width), (center, _), (right, _)] =
            [Align::Left, Align::Center, Align::Right].map(xs);
        assert_near(left[0], left[1]);
        assert_near(center[0], center[2]);
        assert_near(right[0], right[3]);
        assert_near(left[0], 10.0 - right[0]);
        assert_eq!(width, 10.0);
    }
}

#[test]
fn plain_text_shows_every_sign_of_markup() {
    let (page, text) = (Page::new(), "# $5 or $x^2$\n- **a** `b` {x} \\$");
    let shown = text.chars().filter(|it| !it.is_whitespace()).count();
    assert_eq!(page.set(text, None, Align::Center, false).marks.len(), shown);
}

#[test]
fn markup_shows_only_the_signs_that_mean_nothing() {
    let page = Page::new();
    for (text, shown) in [
        ("**ab** *c* ***d***", "abcd"),
        ("a*b*c and 2 * 3 * 4, **x", "a*b*cand2*3*4,**x"),
        (r"\$5 \*a\* C:\x", r"$5*a*C:\x"),
        ("`$a*` ``b`c``", "$a*b`c"),
        ("#1 -x\r\n1984. a\r\n", "#1-x1984.a"),
        (r"a \(x\) \[y\] b", "axyb"),
        // No room has checked what a program writes.
        (r"$\fraq$", r"$\fraq$"),
    ] {
        assert_eq!(page.markup(text, None).marks.len(), shown.len(), "{text}");
    }
}

#[test]
fn an_item_hangs_and_an_inner_list_is_indented_further() {
    let page = Page::new();
    let layout = page.markup("  - HHHH HHHH\n    H\n  \t1. H\n  \t1. H\n  - H\nH", Some(5.0));
    let found = page.find("H", &layout);
    let [first, wrapped, continued, inner, _, outer, after] =
        [0, 4, 8, 9, 10, 11, 12].map(|it| found[it]);
    assert_near(wrapped.y, first.y + LINE);
    [wrapped, continued, outer].iter().for_each(|it| assert_near(it.x, first.x));
    assert!(after.x + 1.0 < first.x && first.x + 1.0 < inner.x);
    assert_eq!(["1", "2", "•"].map(|it| page.find(it, &layout).len()), [1, 1, 2]);
}

#[test]
fn code_keeps_its_columns_in_any_alignment() {
    let page = Page::new();
    let text = "  ```c\n  x\n  \t  x\n      x\n  iiiix\n  WWWWx $ **\n  ```";
    for &align in Align::ALL {
        let found = page.find("`x`", &page.set(text, Some(20.0), align, true));
        assert_eq!(found.len(), 5);
        found[1..].iter().for_each(|it| assert_near(it.x, found[0].x + 4.0 * CELL * CODE_SCALE));
    }
    let wrapped = page.find("`x`", &page.markup("```\n\txaaaaa xaaaaa\n```", Some(9.0)));
    assert_near(wrapped[1].x - wrapped[0].x, 2.0 * CELL * CODE_SCALE);
    assert_near(wrapped[1].y - wrapped[0].y, LINE * CODE_SCALE);
}

#[test]
fn a_fraction_stacks_about_its_rule_and_moves_the_next_line_down() {
    let page = Page::new();
    let layout = page.markup("H $\\dfrac{a}{c}$\nH", None);
    let [a, c] = ["$a$", "$c$"].map(|it| page.find(it, &layout)[0]);
    let rule = layout.marks.iter().find(|mark| mark.field.size.x == 1).unwrap();
    let middle = rule.corner + rule.size / 2.0 + layout.size / 2.0;
    assert!(a.y + 0.5 < middle.y && middle.y + 0.5 < c.y && (a.x - middle.x).abs() < 0.05);
    assert!(page.find("H", &layout)[1].y > c.y + 0.8);
}

#[test]
fn limits_stand_over_a_displayed_sum_and_beside_one_in_a_line() {
    let page = Page::new();
    let offset = |text| {
        let layout = page.markup(text, None);
        page.find("$n$", &layout)[0].x - layout.size.x / 2.0
    };
    assert!(offset(r"$$\sum^n$$").abs() < 0.05 && offset(r"$\sum^n$") > 0.5);
}

#[test]
fn a_value_that_was_filled_in_is_one_argument_and_its_marks_take_no_room() {
    let page = Page::new();
    let filled =
        page.markup("\u{2068}0.5\u{2069} $\\frac\u{2068}0.25\u{2069}\u{2068}10\u{2069}$", None);
    let written = page.markup(r"0.5 $\frac{0.25}{10}$", None);
    assert_eq!((filled.size, filled.marks.len()), (written.size, written.marks.len()));
}

#[test]
fn maths_that_is_too_wide_shrinks_to_fit() {
    for text in ["$$a+b+c+d+e+f+g$$", "$a+b+c+d+e+f+g$"] {
        let layout = Page::new().markup(text, Some(4.0));
        assert_eq!(layout.marks.len(), 13);
        let reach = layout.marks.iter().map(|it| (it.corner.x + it.size.x / 2.0).abs());
        assert!((1.7..2.0).contains(&reach.fold(0.0, f32::max)));
    }
}

#[test]
fn each_face_for_maths_is_bundled_and_is_its_own() {
    let text = r"$\mathrm{R}\mathbf{R}\textit{R}R\boldsymbol{R}\mathbb{R}\mathcal{R}\mathscr{R}\mathfrak{R}\mathsf{R}\mathtt{R}(\big(\Big(\bigg(\Bigg($";
    let marks = Page::new().markup(text, None).marks;
    let shapes: std::collections::HashSet<_> = marks.iter().map(|it| &it.field.texels).collect();
    assert_eq!(shapes.len(), 16);
    assert!(marks[11..].array_windows().all(|[a, b]| a.size.y < b.size.y));
}

#[test]
fn any_mixture_of_signs_is_laid_out_at_any_width() {
    #[rustfmt::skip]
    const PARTS: &[&str] = &[
        "$", "$$", "*", "**", "`", "\n```\n", "\n", "\r", "\t", " ", "- ", "1. ", "# ", "\\", "é", "a",
        "\u{301}", "\u{a0}", "\u{2028}", "\u{202e}", "\u{200d}", "א", "$x$", "$ $", r"$\cancel{}$",
        r"$\vec v$", r"$\kern-9em$", r"$\smash{\cancel{\rule{99999999em}{99999999em}}}$",
    ];
    let (page, mut random) = (Page(Fonts::new(Default::default)), fastrand::Rng::with_seed(1));
    for _ in 0..3000 {
        let text: String = (0..10).map(|_| PARTS[random.usize(..PARTS.len())]).collect();
        let layout = page.markup(&text, [None, Some(0.001), Some(3.0)][random.usize(..3)]);
        assert!(layout.marks.iter().all(|it| (it.corner + it.size).is_finite()), "{text:?}");
    }
}
