//! Links from paints, bumps and displacements to the objects that are named patterns.

use super::{Document, Material, Object, Shape};
use crate::geometry::pattern::Pattern;
use crate::geometry::{Deformer, DeformerKind};
use crate::parameter::{Invalid, Param, suggest};
use std::sync::Arc;

/// What a pattern is used for.
#[derive(Clone, Copy)]
pub(crate) enum Use {
    /// By its place in the stack.
    Displace(usize),
    Paint,
    Bump,
}

impl Use {
    /// The pattern's name within its object.
    pub fn param(self) -> Param {
        match self {
            Self::Displace(step) => format!("deform.{step}.displace.pattern").into(),
            Self::Paint => "paint.pattern".into(),
            Self::Bump => "bump.pattern".into(),
        }
    }
}

pub(crate) fn patterns_in_stack(stack: &[Deformer]) -> impl Iterator<Item = (Use, &Pattern)> {
    stack.iter().enumerate().filter_map(|(step, deformer)| match &deformer.kind {
        DeformerKind::Displace(displace) => Some((Use::Displace(step), &displace.pattern)),
        _ => None,
    })
}

pub(crate) fn patterns_in_stack_mut(stack: &mut [Deformer]) -> impl Iterator<Item = &mut Pattern> {
    stack.iter_mut().filter_map(|deformer| match &mut deformer.kind {
        DeformerKind::Displace(displace) => Some(&mut displace.pattern),
        _ => None,
    })
}

impl Material {
    pub(crate) fn patterns(&self) -> impl Iterator<Item = (Use, &Pattern)> {
        let paint = self.paint.iter().map(|paint| (Use::Paint, &paint.pattern));
        paint.chain(self.bump.iter().map(|bump| (Use::Bump, &bump.pattern)))
    }

    pub(crate) fn patterns_mut(&mut self) -> impl Iterator<Item = &mut Pattern> {
        let paint = self.paint.iter_mut().map(|paint| &mut paint.pattern);
        paint.chain(self.bump.iter_mut().map(|bump| &mut bump.pattern))
    }
}

impl Shape {
    pub(crate) fn pattern(&self) -> Option<&Pattern> {
        if let Shape::Pattern(pattern) = self { Some(pattern) } else { None }
    }
}

impl Object {
    /// Those that it uses, which its shape is not.
    pub(crate) fn patterns(&self) -> impl Iterator<Item = (Use, &Pattern)> {
        patterns_in_stack(&self.deform).chain(self.material.patterns())
    }

    /// The names of the patterns that it links to.
    pub(crate) fn pattern_links(&self) -> impl Iterator<Item = &str> {
        self.patterns().filter_map(|(_, pattern)| pattern.link())
    }

    /// Whether both link to the same patterns, and both or neither can be linked to as one.
    pub(super) fn has_pattern_links_of(&self, other: &Self) -> bool {
        self.shape.pattern().is_some() == other.shape.pattern().is_some()
            && self.pattern_links().eq(other.pattern_links())
    }

    pub(super) fn check_patterns(&self) -> Result<(), Invalid> {
        if self.shape.pattern().is_some_and(|own| own.link().is_some()) {
            let problem =
                "needs a table of settings here; a name goes in a `paint`, `bump` or `displace`";
            return Err(Invalid::new("pattern", problem));
        }
        for (used, pattern) in self.patterns().filter(|(_, pattern)| pattern.link().is_some()) {
            let problem = if self.shape.pattern().is_some() {
                "is of no use on a named pattern, which draws nothing"
            } else if !pattern.has_settings_of(&Pattern::default()) {
                "names a pattern, so it takes no settings; give them to the named one"
            } else {
                continue;
            };
            return Err(Invalid::new(used.param(), problem));
        }
        Ok(())
    }

    fn links_to(&mut self, name: &str) -> impl Iterator<Item = &mut Pattern> {
        let all = patterns_in_stack_mut(&mut self.deform).chain(self.material.patterns_mut());
        all.filter(move |pattern| pattern.link() == Some(name))
    }

    /// The same, without the settings that a scene has copied into its links.
    #[cfg(feature = "core")]
    pub(crate) fn with_bare_links(mut self) -> Self {
        for pattern in patterns_in_stack_mut(&mut self.deform).chain(self.material.patterns_mut()) {
            if let Some(bare) = pattern.link().map(Pattern::from) {
                *pattern = bare;
            }
        }
        self
    }

    pub(super) fn rename_pattern(&mut self, from: &str, to: &str) {
        self.links_to(from).for_each(|pattern| *pattern = to.into());
    }

    /// Puts a copy in place of each link to a named pattern. It stays valid, and looks the same.
    pub(super) fn copy_pattern(&mut self, name: &str, named: &Pattern) {
        let before = self.clone();
        self.links_to(name).for_each(|pattern| pattern.clone_from(named));
        self.material.bump.iter_mut().for_each(|bump| bump.fit_bumpiness());
        // The copy has settings, so a name such as `frequency` may no longer be enough.
        self.keep_controls(&before, Some);
    }
}

impl Document {
    /// The pattern that has this name.
    pub(crate) fn pattern(&self, name: &str) -> Option<&Pattern> {
        self.get(self.named(name)?)?.shape.pattern()
    }

    /// The names of its named patterns.
    pub(crate) fn pattern_names(&self) -> impl Iterator<Item = &str> {
        let patterns = self.objects().filter(|(_, object)| object.shape.pattern().is_some());
        patterns.filter_map(|(_, object)| object.name.as_deref())
    }

    /// No circle is possible, since a named pattern links to no other.
    pub(super) fn check_pattern_links(&self, object: &Object) -> Result<(), Invalid> {
        let mut links = object.patterns().filter_map(|(used, it)| Some((used, it.link()?)));
        let Some((used, name)) = links.find(|(_, name)| self.pattern(name).is_none()) else {
            return Ok(());
        };
        let (shown, hint) = (name.escape_debug(), suggest(name, self.pattern_names()));
        let problem = match (self.named(name), self.pattern_names().next()) {
            (Some(_), _) => format!("names `{shown}`, but that object is not a `pattern`"),
            (None, Some(_)) => format!("names `{shown}`, but no pattern has that name; {hint}"),
            (None, None) => format!(
                "names `{shown}`, but no pattern has a name; add an object with that `name` and a \
                 `pattern`, or write a table of settings here"
            ),
        };
        Err(Invalid::new(used.param(), problem))
    }

    /// Leaves each user of this object a copy, if it is a named pattern.
    pub(super) fn hand_out_pattern(&mut self, object: &Object) {
        let Some((name, pattern)) = object.name.as_deref().zip(object.shape.pattern()) else {
            return;
        };
        for place in self.index.dependants(name) {
            if self.objects[place].1.pattern_links().any(|link| link == name) {
                let mut user = Object::clone(&self.objects[place].1);
                user.copy_pattern(name, pattern);
                self.mend_readers(place, &user);
                self.swap(place, Arc::new(user));
            }
        }
    }
}
