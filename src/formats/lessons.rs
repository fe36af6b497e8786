//! The built-in scenes.

/// A scene that is built into the program.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Lesson {
    /// What to type to open it.
    pub name: &'static str,
    /// Its scene file.
    pub text: &'static str,
}

macro_rules! lessons {
    ($($name:literal),*) => {
        &[$(Lesson { name: $name, text: include_str!(concat!("../../assets/lessons/", $name, ".toml")) }),*]
    };
}

/// Every built-in scene, starting with the gallery.
pub const LESSONS: &[Lesson] = lessons![
    "gallery", "bezier", "bend", "hose", "wheel", "ribbons", "bump", "curl", "limbs", "course"
];

impl Lesson {
    /// What it shows, which is the first line of its file.
    pub fn title(&self) -> &'static str {
        self.text.split('"').nth(1).unwrap_or(self.name)
    }

    /// The name and the title of each, as the panel lists them.
    pub(crate) fn list() -> Vec<(&'static str, &'static str)> {
        LESSONS.iter().map(|lesson| (lesson.name, lesson.title())).collect()
    }
}
