//! What a formula sets, and what each name in it stands for.

use super::{functions::Amount, syntax::Reference};
use crate::document::{Object, Shape};
use crate::geometry::{Deformer, Path, Point};
use crate::parameter::{Entry, Key, Param, Parameters, Part, Value, part_at};

/// One of an object's points that is a place in space, and not just three numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct PointAt {
    /// The deformer whose path it is in, unless it is the shape's.
    pub deformer: Option<usize>,
    /// Of a limb, the target comes first and then the pole.
    index: usize,
}

impl PointAt {
    fn of(object: &Object, param: &Param) -> Option<Self> {
        let (deformer, list, index) = match Vec::from_iter(param.keys())[..] {
            ["limb", "target", ..] => return Some(Self { deformer: None, index: 0 }),
            ["limb", "pole", ..] => return Some(Self { deformer: None, index: 1 }),
            ["deform", step, _, list, index, ..] => (Some(step.parse().ok()?), list, index),
            [_, list, index, ..] => (None, list, index),
            _ => return None,
        };
        let is_of_path = path(&object.shape, &object.deform, deformer)?.kind.word() == list;
        Some(Self { deformer, index: index.parse().ok().filter(|_| is_of_path)? })
    }

    pub fn get<'a>(self, shape: &'a Shape, stack: &'a [Deformer]) -> Option<&'a Point> {
        match shape {
            Shape::Limb(limb) => Some(if self.index == 0 { &limb.target } else { &limb.pole }),
            _ => path(shape, stack, self.deformer)?.points().get(self.index),
        }
    }
}

/// That of a deformer, or else of the shape.
pub(super) fn path<'a>(
    shape: &'a Shape,
    stack: &'a [Deformer],
    deformer: Option<usize>,
) -> Option<&'a Path> {
    deformer.map_or_else(|| shape.path(), |step| stack.get(step)?.path())
}

/// What a formula sets.
#[derive(Clone, Debug)]
pub(super) enum Target {
    /// A number or a flag.
    Number(Entry),
    /// Three numbers that are no place, such as a scale. One number will do for all three.
    Triple(Entry),
    Position(Entry),
    Point(Entry, PointAt),
    /// The number of a `value` object.
    Held,
}

impl Target {
    pub fn of(object: &Object, name: &Param) -> Result<Self, String> {
        if matches!(object.shape, Shape::Value(_)) && name.as_str() == "value" {
            let wrong = || "needs a number to stand in for, such as `value = 0`".into();
            return held(&object.shape).map(|_| Self::Held).ok_or_else(wrong);
        }
        let entry = find(object, name).ok_or_else(|| Unfit::Missing.explain(object, name))?;
        let point = PointAt::of(object, &entry.param);
        let follows = |at: PointAt| at.get(&object.shape, &object.deform)?.follow.as_ref();
        if object.shape.holds_value_at(&entry.param) {
            return Err("is for people to set; show a formula in a `value` or a label".into());
        }
        if point.and_then(follows).is_some() {
            return Err("is of a point that follows an object; write it as `[x, y, z]`".into());
        }
        Ok(match (entry.value, point) {
            (Value::Choice(_), _) => return Err("is a word, and a formula gives numbers".into()),
            (Value::Vector(_), Some(at)) => Self::Point(entry, at),
            (Value::Vector(_), _) if entry.param.as_str() == "position" => Self::Position(entry),
            (Value::Vector(_), _) => Self::Triple(entry),
            _ => Self::Number(entry),
        })
    }

    pub fn entry(&self) -> Option<&Entry> {
        match self {
            Self::Number(it) | Self::Triple(it) | Self::Position(it) | Self::Point(it, _) => {
                Some(it)
            }
            Self::Held => None,
        }
    }

    pub fn param(&self) -> Param {
        self.entry().map_or_else(|| "value".into(), |entry| entry.param.clone())
    }
}

/// What a reference reads of its object.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Meaning {
    /// What a slider, a toggle, a choice or a `value` holds.
    Held,
    Number(Param),
    Triple(Param),
    /// Where it stands, or one coordinate of that.
    Origin(Option<usize>),
    Point(Param, PointAt),
    /// The path of this deformer, or else of the shape.
    Path(Option<usize>),
}

impl Meaning {
    pub fn of(object: &Object, reference: &Reference) -> Result<Self, Unfit> {
        if reference.along_at.is_none() {
            return Self::of_param(object, &reference.param);
        }
        let in_stack = || object.deform.iter().position(|it| it.path().is_some()).map(Some);
        let found = object.shape.path().map(|_| None).or_else(in_stack);
        found.filter(|_| reference.param.is_whole()).map(Self::Path).ok_or(Unfit::NoPath)
    }

    pub fn of_param(object: &Object, name: &Param) -> Result<Self, Unfit> {
        match (name.as_str(), &object.shape) {
            ("" | "value", shape) if held(shape).is_some() => return Ok(Self::Held),
            ("" | "value", Shape::Value(data)) => return Err(Unfit::Holds(data.type_name())),
            ("" | "position", _) => return Ok(Self::Origin(None)),
            ("x", _) => return Ok(Self::Origin(Some(0))),
            ("y", _) => return Ok(Self::Origin(Some(1))),
            ("z", _) => return Ok(Self::Origin(Some(2))),
            _ => {}
        }
        let Entry { param, value, .. } = find(object, name).ok_or(Unfit::Missing)?;
        Ok(match (value, PointAt::of(object, &param)) {
            (Value::Vector(_), Some(at)) => Self::Point(param, at),
            (Value::Vector(_), None) => Self::Triple(param),
            _ => Self::Number(param),
        })
    }

    pub fn is_point(&self) -> bool {
        !matches!(self, Self::Held | Self::Number(_) | Self::Origin(Some(_)))
    }

    /// Any value of its type.
    pub fn zero(&self) -> Amount {
        if self.is_point() { Amount::Point(Default::default()) } else { Amount::Number(0.0) }
    }

    /// Whether its value depends on the space that it is measured in.
    pub fn is_place(&self) -> bool {
        matches!(self, Self::Origin(_) | Self::Point(..) | Self::Path(_))
    }

    pub fn param(&self) -> Option<&Param> {
        match self {
            Self::Number(param) | Self::Triple(param) | Self::Point(param, _) => Some(param),
            _ => None,
        }
    }
}

/// The number that a widget or a `value` holds. A choice holds the index of its option.
pub(super) fn held(shape: &Shape) -> Option<f64> {
    match shape {
        Shape::Slider(slider) => Some(slider.value.into()),
        Shape::Toggle(toggle) => Some(toggle.value.into()),
        Shape::Choice(it) => Some(it.options.iter().position(|own| own == it.chosen())? as f64),
        Shape::Value(data) => data.json().as_f64().or(data.json().as_bool().map(f64::from)),
        _ => None,
    }
}

/// Whether changing one could change the other, given that a profile's numbers have two names.
pub(super) fn overlap(a: &Param, b: &Param) -> bool {
    let in_profile = |column: &Param, pair: &Param| {
        let column = column.as_str();
        let index =
            column.strip_prefix("revolve.radii.").or(column.strip_prefix("revolve.heights."));
        index.is_some() && index == pair.as_str().strip_prefix("revolve.profile.")
    };
    a.overlaps(b) || in_profile(a, b) || in_profile(b, a)
}

/// Like [`Parameters::find`], but without listing all of an object's names, since one edit
/// may ask hundreds of times about a path of thousands of points.
fn find(object: &Object, name: &Param) -> Option<Entry> {
    fn search<'a>(part: Part<'a>, name: &Param, way: &mut Vec<Key<'a>>, found: &mut Vec<Param>) {
        if part_at(part.node, name).is_some_and(|it| it.node.value().is_some()) {
            found.push(way.iter().fold(Param::whole(), |outer, key| outer.join(key)).join(name));
        }
        part.each(|inner| {
            // The later items of a long list have the same keys as the first.
            if !matches!(inner.key, Key::Index(Deformer::MOST..)) {
                way.push(inner.key);
                search(inner, name, way, found);
                way.pop();
            }
        });
    }
    let by_ending = || {
        let mut found = Vec::new();
        search(Part::root(object), name, &mut Vec::new(), &mut found);
        object.get(found.first().filter(|_| found.len() == 1)?)
    };
    object.get(name).or_else(by_ending)
}

/// Why a name has no meaning.
pub(super) enum Unfit {
    Missing,
    NoPath,
    Holds(&'static str),
}

impl Unfit {
    /// Worded to follow the name.
    pub fn explain(self, object: &Object, name: &Param) -> String {
        match self {
            Self::Missing => match object.resolve(name) {
                Ok(full) => format!("has no number; give `{full}` one, or name a number inside it"),
                Err(invalid) => invalid.problem,
            },
            Self::NoPath => "is not an object with a path, as `along` needs".into(),
            Self::Holds(other) => format!("holds {other}, and not a number"),
        }
    }
}
