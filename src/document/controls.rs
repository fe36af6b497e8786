//! Keeps an object's sliders, animations and formulas on their numbers as it changes.

use super::Object;
use crate::parameter::Param;

impl Object {
    /// Whether `name` means the parameter with this full name.
    pub(crate) fn means(&self, name: &str, param: &Param) -> bool {
        self.controlled(name).is_ok_and(|entry| entry.param == *param)
    }

    /// Keeps each slider, animation and formula on the number that it had in `before`, whose new
    /// full name `moved` gives. One whose number has gone goes too.
    ///
    /// They may name a number by an ending, which a change can make ambiguous.
    pub(crate) fn keep_controls(&mut self, before: &Self, moved: impl Fn(Param) -> Option<Param>) {
        self.keep_formulas(before, &moved);
        let after = self.clone();
        let renamed = |name: &str| {
            let param = moved(before.controlled(name).ok()?.param)?;
            after.means(param.as_str(), &param).then_some(())?;
            Some(if after.means(name, &param) { name.into() } else { param.to_string() })
        };
        self.sliders.0.retain_mut(|slider| {
            let Some(name) = renamed(&slider.parameter) else { return false };
            if name != slider.parameter {
                slider.label.get_or_insert(std::mem::replace(&mut slider.parameter, name));
            }
            true
        });
        self.animate
            .retain_mut(|it| renamed(&it.parameter).map(|name| it.parameter = name).is_some());
    }
}
