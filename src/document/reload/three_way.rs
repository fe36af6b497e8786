//! Merges what an author and the people in a room have each done to one object.

use super::fingerprint::{defaults_for, digest};
use crate::document::{Material, Object, Shape};
use crate::parameter::{Key, Param, Parameters, Value};
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

/// A value that people have changed. A point counts as one value.
#[derive(Clone, Debug)]
pub(super) struct Override {
    param: Param,
    /// What the file said.
    written: Value,
    value: Value,
    /// Whether its item of a list is no longer in the file, so that `param` now names another.
    is_orphan: bool,
}

pub(super) struct Merged {
    pub object: Arc<Object>,
    /// Whether anything that people had done is not in it.
    pub is_lossy: bool,
    /// Changes to values that the file now leaves out. They return with those values.
    pub dormant: Vec<Override>,
}

/// The object that `base` becomes with the changes of both `shown` and `written`. Where both have
/// changed one thing, `written` wins.
pub(super) fn merge(
    base: &Object,
    shown: &Arc<Object>,
    written: &Arc<Object>,
    mut dormant: Vec<Override>,
) -> Merged {
    if base == &**written {
        return Merged { object: shown.clone(), is_lossy: false, dormant };
    }
    if base == &**shown && dormant.is_empty() {
        return Merged { object: written.clone(), is_lossy: false, dormant };
    }
    if let Some((plain, written)) = with_choice_moved(base, shown, written) {
        return merge(base, &plain, &written, dormant);
    }
    let (mut object, mut contested) = by_field(base, shown, written);
    if object.validate().is_err() {
        (object, contested) = (Object::clone(written), Object::clone(shown));
    }
    let (value_in, defaults) = (|of: &Object, it: &Override| value(of, it), defaults_for(written));
    let is_left_out = |it: &Override| {
        value_in(written, it).is_none_or(|now| Some(now) == value_in(&defaults, it))
    };
    dormant.retain(|it| {
        let (before, now) = (value_in(base, it), value_in(written, it));
        if now != before && now == Some(it.written) {
            _ = object.set(&it.param, it.value);
            return false;
        }
        now == before || is_left_out(it)
    });

    let mut is_lossy = !differs_only_in_values(base, &contested);
    for it in overrides(base, &contested, written) {
        let now = value_in(written, &it).filter(|_| !it.is_orphan);
        let is_kept = now == Some(it.value)
            || now == Some(it.written) && object.set(&it.param, it.value).is_ok();
        is_lossy |= !is_kept;
        if !is_kept && (it.is_orphan || is_left_out(&it)) {
            dormant.retain(|earlier| earlier.param != it.param);
            dormant.push(it);
        }
    }
    Merged { object: Arc::new(object), is_lossy, dormant }
}

/// `shown` without the option that people chose, and `written` with it, if the file has not taken
/// it away or chosen another. It is text, and so is not among the values that are merged.
fn with_choice_moved(
    base: &Object,
    shown: &Object,
    written: &Object,
) -> Option<(Arc<Object>, Arc<Object>)> {
    let Shape::Choice(was) = &base.shape else { return None };
    let (mut shown, mut written) = (shown.clone(), written.clone());
    let (Shape::Choice(own), Shape::Choice(new)) = (&mut shown.shape, &mut written.shape) else {
        return None;
    };
    (own.value != was.value && new.value == was.value && new.offers(own.chosen())).then_some(())?;
    new.choose_as(own);
    own.value.clone_from(&was.value);
    Some((shown.into(), written.into()))
}

fn value(object: &Object, it: &Override) -> Option<Value> {
    object.get(&it.param).map(|entry| entry.value)
}

/// `written` with the fields that only `shown` changes, and `base` with those that both do.
fn by_field(base: &Object, shown: &Object, written: &Object) -> (Object, Object) {
    let (mut merged, mut contested) = (written.clone(), base.clone());
    macro_rules! field {
        ($($path:ident).+) => {
            if written.$($path).+ == base.$($path).+ {
                merged.$($path).+.clone_from(&shown.$($path).+);
            } else if written.$($path).+ != shown.$($path).+ {
                contested.$($path).+.clone_from(&shown.$($path).+);
            }
        };
    }
    // The patterns make the compiler ask for any field that is added.
    macro_rules! fields {
        ($($own:ident)*; $($look:ident)*) => {
            let Object { $($own: _,)* material: Material { $($look: _),* } } = base;
            $(field!($own);)*
            $(field!(material.$look);)*
        };
    }
    fields!(
        name parent deform handles movable sliders animate show subdivide fit up play ik drawn_by
        private edit owner steps each copy formulas fields shape transform;
        color unlit shading metallic roughness emission emission_strength opacity cutout two_sided
        texture tiling texture_offset normal_map normal_strength paint bump
    );
    (merged, contested)
}

fn differs_only_in_values(base: &Object, shown: &Object) -> bool {
    let mut rebuilt = base.clone();
    overrides(base, shown, base).iter().for_each(|it| _ = rebuilt.set(&it.param, it.value));
    rebuilt == *shown
}

/// The values that differ from `base` to `shown`, under the names that they have in `written`.
fn overrides(base: &Object, shown: &Object, written: &Object) -> Vec<Override> {
    let mut found = Vec::new();
    collect([base, shown], Some(written), &Param::whole(), false, &mut found);
    found
}

type Parts<'a> = Vec<(Key<'a>, &'a dyn Parameters)>;

fn collect(
    [base, shown]: [&dyn Parameters; 2],
    written: Option<&dyn Parameters>,
    param: &Param,
    is_orphan: bool,
    found: &mut Vec<Override>,
) {
    if let Some(was) = base.value() {
        let changed = shown.value().filter(|value| *value != was);
        let param = param.clone();
        return found.extend(changed.map(|value| Override {
            param,
            written: was,
            value,
            is_orphan,
        }));
    }
    let (base, shown, written) =
        (parts(base), parts(shown), written.map(parts).unwrap_or_default());
    if !base.iter().map(|(key, _)| key).eq(shown.iter().map(|(key, _)| key)) {
        return;
    }
    let is_list = matches!(base.first(), Some((Key::Index(_), _)));
    let places = match is_list {
        true => align(&base, &written),
        false => base.iter().map(|(key, _)| written.iter().position(|it| it.0 == *key)).collect(),
    };
    for (((key, base), (_, shown)), place) in base.into_iter().zip(shown).zip(places) {
        let (key, part) = place.map_or((key, None), |at| (written[at].0, Some(written[at].1)));
        let is_orphan = is_orphan || is_list && part.is_none();
        collect([base, shown], part, &param.join(key), is_orphan, found);
    }
}

fn parts(node: &dyn Parameters) -> Parts<'_> {
    let mut parts = Vec::new();
    node.parts(&mut |key, part, _| parts.push((key, part)));
    parts
}

/// Where each item of a list is, after points or deformers have been inserted, removed or moved.
fn align(before: &Parts, after: &Parts) -> Vec<Option<usize>> {
    let digests = |list: &Parts| Vec::from_iter(list.iter().map(|(_, item)| digest(*item)));
    let (old, new) = (digests(before), digests(after));
    let stays = |at: usize| old.len() == new.len() && old[at] == new[at];
    let mut places: Vec<_> = (0..old.len()).map(|at| stays(at).then_some(at)).collect();

    let mut equal: HashMap<u64, VecDeque<usize>> = HashMap::new();
    for at in (0..new.len()).filter(|&at| !stays(at)) {
        equal.entry(new[at]).or_default().push_back(at);
    }
    for (place, digest) in places.iter_mut().zip(&old).filter(|(place, _)| place.is_none()) {
        *place = equal.get_mut(digest).and_then(VecDeque::pop_front);
    }

    // What is left has been changed, and goes in order to an item with the same keys.
    let mut changed: Vec<_> = equal.into_values().flatten().collect();
    changed.sort_unstable_by(|a, b| b.cmp(a));
    let keys = |item| Vec::from_iter(parts(item).into_iter().map(|(key, _)| key));
    for (place, (_, item)) in places.iter_mut().zip(before).filter(|(place, _)| place.is_none()) {
        let next = changed.iter().rposition(|&at| keys(after[at].1) == keys(*item));
        *place = next.map(|next| changed.remove(next));
    }
    places
}
