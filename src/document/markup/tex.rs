//! Typesets TeX with RaTeX, a port of KaTeX, within limits that any label can be held to.

use super::{BASELINE, LINE, VALUE_MARKS};
use crate::parameter::suggest;
use ratex_layout::{LayoutOptions, layout, to_display_list, validate_layout};
use ratex_types::color::Color;
use ratex_types::display_item::{DisplayItem, DisplayList};
use ratex_types::math_style::MathStyle;

/// In a whole label.
const MOST_SYMBOLS: usize = 2000;
/// Each has a distance field of its own.
const MOST_PATHS: usize = 64;
/// In ems.
const LARGEST: f64 = 200.0;
/// With these, a short text can ask for work that doubles at each step.
#[rustfmt::skip]
const REFUSED: &[&str] = &[
    "def", "gdef", "edef", "xdef", "let", "futurelet", "newcommand", "renewcommand",
    "providecommand", "pmb",
];
/// It leaves out `alignat`, which makes as many columns as its argument says, however many.
#[rustfmt::skip]
const ENVIRONMENTS: &[&str] = &[
    "matrix", "pmatrix", "bmatrix", "Bmatrix", "vmatrix", "Vmatrix", "smallmatrix", "array", "subarray",
    "cases", "dcases", "rcases", "aligned", "align", "gathered", "gather", "split", "equation",
];
/// The letters that a backslash in a TOML string's double quotes turns into control characters.
const ESCAPES: [(char, char); 5] =
    [('\u{8}', 'b'), ('\t', 't'), ('\u{c}', 'f'), ('\r', 'r'), ('\u{1b}', 'e')];

/// What a label's formulas have used so far.
#[derive(Default)]
pub struct Budget {
    symbols: usize,
    paths: usize,
}

/// Typeset maths. Its own lengths are in ems of the text around it.
pub struct Formula {
    pub width: f32,
    /// Above the baseline.
    pub height: f32,
    pub depth: f32,
    /// From its top left corner with y down, in ems that are [`Self::SCALE`] times as large.
    pub items: Vec<DisplayItem>,
}

impl Formula {
    /// TeX's small letters are lower than those of the text, so it is set larger to match.
    pub const SCALE: f32 = 1.2;
    /// Stands for the label's own colour.
    pub const INK: Color = Color::new(0.0, 0.0, 0.0, -1.0);

    pub fn new(source: &str, is_display: bool, budget: &mut Budget) -> Result<Self, String> {
        check_escapes(source)?;
        let quoted = |problem| format!("in `{}`, {problem}", shortened(source.trim(), 60));
        check_commands(source).map_err(quoted)?;
        // A browser cannot catch a panic, so a host must refuse whatever causes one.
        let list = std::panic::catch_unwind(|| typeset(source, is_display));
        let list = list.unwrap_or_else(|_| Err("the TeX cannot be typeset".into()));
        let DisplayList { items, width, height, depth } = list.map_err(quoted)?;
        if ![width, height, depth].iter().all(|length| length.abs() <= LARGEST) {
            return Err(quoted(format!("the maths is larger than {LARGEST} times its font")));
        }
        budget.symbols += items.len();
        budget.paths += items.iter().filter(|it| matches!(it, DisplayItem::Path { .. })).count();
        if budget.symbols > MOST_SYMBOLS || budget.paths > MOST_PATHS {
            return Err(format!(
                "a label's maths may have {MOST_SYMBOLS} symbols, of which {MOST_PATHS} may be \
                 stretched brackets, arrows or accents; use two labels"
            ));
        }
        let [width, height, depth] =
            [width, height, depth].map(|it| it.max(0.0) as f32 * Self::SCALE);
        Ok(Self { width, height, depth, items })
    }

    /// The scale at which it is no wider than `room`.
    pub fn fit(&self, room: f32) -> f32 {
        if self.width > room { room / self.width } else { 1.0 }
    }

    /// How far its line reaches above the baseline and below it, when it is set at this scale.
    pub fn line(&self, scale: f32) -> [f32; 2] {
        const GAP: f32 = 0.1;
        [BASELINE.max(self.height * scale + GAP), (LINE - BASELINE).max(self.depth * scale + GAP)]
    }
}

fn typeset(source: &str, is_display: bool) -> Result<DisplayList, String> {
    let source = source.replace(VALUE_MARKS[0], "{").replace(VALUE_MARKS[1], "}");
    let nodes = ratex_parser::parse(&source).map_err(|error| reworded(&error.message))?;
    let style = if is_display { MathStyle::Display } else { MathStyle::Text };
    let boxes =
        layout(&nodes, &LayoutOptions::default().with_style(style).with_color(Formula::INK));
    validate_layout(&boxes).map_err(|_| "the maths has too many parts")?;
    Ok(to_display_list(&boxes))
}

/// The commonest of the parser's messages, in plainer words.
fn reworded(message: &str) -> String {
    if let Some(command) = message.strip_prefix("Undefined control sequence: ") {
        return format!("`{}` is not a known command", shortened(command, 60));
    }
    match message {
        "Unexpected end of input in a macro argument" | "Expected '}', got 'EOF'" => {
            "a `}` or an argument is missing".into()
        }
        "Expected 'EOF', got '}'" => "a `}` has no `{`".into(),
        r"Expected '\right', got 'EOF'" => r"a `\left` has no `\right`".into(),
        "Recursion limit exceeded" => "the maths is nested too deeply".into(),
        _ => format!("TeX says: {}", shortened(message, 120)),
    }
}

/// Finds `"\theta"`, which TOML reads as a tab and `heta`.
fn check_escapes(source: &str) -> Result<(), String> {
    // Only the later lines can be indented.
    let lines = source.lines().enumerate();
    for line in lines
        .map(|(index, line)| if index > 0 { line.trim_start_matches([' ', '\t']) } else { line })
    {
        for (control, letter) in ESCAPES {
            if let Some(word) = line.split(control).skip(1).map(letters).find(|it| !it.is_empty()) {
                let word = shortened(word, 20);
                return Err(format!(
                    "`\\{letter}{word}` has lost its backslash; put the text in single quotes, \
                     or write each backslash twice"
                ));
            }
        }
    }
    Ok(())
}

fn check_commands(source: &str) -> Result<(), String> {
    for after in source.split('\\').skip(1) {
        let command = letters(after);
        if REFUSED.contains(&command) {
            return Err(format!("`\\{command}` cannot be used in a label"));
        }
        let name = after[command.len()..].trim_start().strip_prefix('{');
        let name = name.and_then(|it| it.split_once('}')).unwrap_or_default().0;
        if command == "begin" && !ENVIRONMENTS.contains(&name.trim_end_matches('*')) {
            let hint = suggest(name, ENVIRONMENTS.iter().copied());
            return Err(format!("`{}` is not a known environment; {hint}", shortened(name, 20)));
        }
    }
    Ok(())
}

/// Those that a text starts with.
fn letters(text: &str) -> &str {
    text.split(|it: char| !it.is_ascii_alphabetic()).next().unwrap_or_default()
}

/// On one line, for a message.
fn shortened(text: &str, most: usize) -> String {
    let shown = text.chars().take(most).map(|it| if it.is_control() { ' ' } else { it });
    shown.chain(text.chars().nth(most).map(|_| '…')).collect()
}
