//! Orders formulas so that each comes after all that it reads.
//!
//! The graph has a node for each formula, so two objects may read different numbers of each other.
//! It also has one for each object's space, which keeps it as small as the scene however deep
//! parents go.

use super::bind::{Bound, Source, Space};
use super::names::{Meaning, overlap, path};
use super::syntax::spelt;
use crate::document::index::Index;
use crate::document::{Document, Id, Object};
use crate::parameter::{Invalid, Param};
use std::collections::HashMap;
use std::sync::{Arc, Weak};

const TRANSFORM: [&str; 3] = ["position", "rotation", "scale"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    /// By its index among its object's.
    Formula(Id, usize),
    /// The map from an object's space to the world.
    Frame(Id),
    /// All that the path of a deformer, or else of the shape, depends on.
    Path(Id, Option<usize>),
}

pub(super) enum Step {
    Frame { id: Id, parent: Option<Id> },
    Formula(Bound),
}

/// The steps that evaluate some of a document's formulas.
#[derive(Default)]
pub(crate) struct Plan {
    pub(super) steps: Vec<Step>,
    /// A document has a new index after any edit that could change its plan.
    #[cfg_attr(not(feature = "scene"), allow(dead_code, reason = "only a scene keeps a plan"))]
    index: Weak<Index>,
}

/// What is wrong, and in which object.
pub(in crate::document) type Fault = (Id, Invalid);

impl Plan {
    /// For these nodes and all that they depend on.
    pub(super) fn new(document: &Document, roots: Vec<Node>) -> Result<Self, Fault> {
        Self::of(document, roots, false)
    }

    fn of(document: &Document, roots: Vec<Node>, is_part: bool) -> Result<Self, Fault> {
        let (targets, finished, steps) = Default::default();
        let mut planner = Planner { document, is_part, targets, finished, steps };
        roots.into_iter().try_for_each(|root| planner.walk(root))?;
        Ok(Self { steps: planner.steps, index: Arc::downgrade(&document.index) })
    }

    /// Makes it the plan for all of a document's formulas, unless it already is.
    #[cfg(feature = "scene")]
    pub fn update(&mut self, document: &Document) {
        if self.index.as_ptr() != Arc::as_ptr(&document.index) {
            let roots = document.formulas_at(document.index.with_formulas());
            *self = Self::of(document, roots, true).unwrap_or_default();
            self.index = Arc::downgrade(&document.index);
        }
    }
}

impl Document {
    pub(super) fn formulas_at(&self, places: impl IntoIterator<Item = usize>) -> Vec<Node> {
        let nodes = |place: usize| {
            let (id, object) = &self.objects[place];
            (0..object.all_formulas().count()).map(|index| Node::Formula(*id, index))
        };
        places.into_iter().flat_map(nodes).collect()
    }

    /// Checks the names, the types and the order of every formula. Parents and followers must be
    /// known to be sound.
    pub(in crate::document) fn check_all_formulas(&self) -> Result<(), Fault> {
        Plan::new(self, self.formulas_at(self.index.with_formulas())).map(drop)
    }

    /// Likewise for what a new description at this place may have broken.
    pub(in crate::document) fn check_formulas_around(&self, place: usize) -> Result<(), Invalid> {
        let (id, object) = &self.objects[place];
        let readers = object.name.iter().flat_map(|name| self.index.dependants(name));
        let mut roots = self.formulas_at([place].into_iter().chain(readers));
        roots.push(Node::Frame(*id));
        Plan::new(self, roots).map(drop).map_err(|(other, invalid)| match other == *id {
            true => invalid,
            false => {
                Invalid::new("", format!("with this change, {}", self.of_object(other, invalid)))
            }
        })
    }

    fn of_object(&self, id: Id, invalid: Invalid) -> String {
        match self.get(id).and_then(|object| object.name.as_deref()) {
            Some(name) => format!("in `{}`, {invalid}", name.escape_debug()),
            None => format!("in an unnamed object, {invalid}"),
        }
    }
}

struct Planner<'a> {
    document: &'a Document,
    /// Whether the document is only the part that one viewer sees. A formula that reads an object
    /// outside that part has no step.
    is_part: bool,
    /// Of each object's formulas, in their order.
    targets: HashMap<Id, Vec<Param>>,
    finished: HashMap<Node, bool>,
    steps: Vec<Step>,
}

impl Planner<'_> {
    /// Depth first, with a list for a stack, because a chain may be as long as the scene.
    fn walk(&mut self, root: Node) -> Result<(), Fault> {
        let mut trail: Vec<(Node, Vec<Node>, Option<Step>)> = Vec::new();
        let mut next = Some(root);
        loop {
            match next.map(|node| (node, self.finished.get(&node))) {
                Some((_, Some(true))) => {}
                Some((node, Some(false))) => {
                    let members = trail.iter().map(|it| it.0).skip_while(|it| *it != node);
                    return Err(self.cycle(members));
                }
                Some((node, None)) => {
                    let mut needs = Vec::new();
                    let step = self.open(node, &mut needs)?;
                    self.finished.insert(node, false);
                    trail.push((node, needs, step));
                }
                None => {
                    if let Some((node, _, step)) = trail.pop() {
                        self.finished.insert(node, true);
                        self.steps.extend(step);
                    }
                }
            }
            let Some((_, needs, _)) = trail.last_mut() else { return Ok(()) };
            next = needs.pop();
        }
    }

    /// A node's step, and the nodes that have to come before it.
    fn open(&mut self, node: Node, needs: &mut Vec<Node>) -> Result<Option<Step>, Fault> {
        match node {
            Node::Frame(id) => {
                let parent = self.document.parent_of(id);
                TRANSFORM.iter().for_each(|&key| self.need(id, &key.into(), needs));
                needs.extend(parent.map(Node::Frame));
                Ok(Some(Step::Frame { id, parent }))
            }
            Node::Path(id, deformer) => {
                let Object { shape, deform, .. } = self.document.bound(id);
                let Some(path) = path(shape, deform, deformer) else { return Ok(None) };
                let owner = deformer.map_or(shape.key().into(), |step| {
                    Param::from("deform").join(step).join(deform[step].kind.key())
                });
                for key in [path.kind.word(), "closed", "start_direction", "end_direction"] {
                    self.need(id, &owner.join(key), needs);
                }
                self.need_space(Space { object: Some(id), deformer }, needs);
                let points = path.points().iter().chain(path.directions());
                needs.extend(points.filter_map(|it| self.frame_of(it.follow.as_deref()?)));
                Ok(None)
            }
            Node::Formula(id, index) if self.is_part && self.reads_absent(id, index) => Ok(None),
            Node::Formula(id, index) => {
                let fault = |problem| {
                    (id, Invalid::new(self.document.bound(id).formula_key(index), problem))
                };
                let mut bound = self.document.bind(id, index).map_err(fault)?;
                bound.space.into_iter().for_each(|space| self.need_space(space, needs));
                bound.sources.iter_mut().for_each(|source| self.need_source(source, needs));
                Ok(Some(Step::Formula(bound)))
            }
        }
    }

    fn reads_absent(&self, id: Id, index: usize) -> bool {
        let formula = self.document.bound(id).all_formulas().nth(index);
        let mut names = formula.iter().flat_map(|it| it.references()).flat_map(|it| &it.object);
        names.any(|name| self.document.named(name).is_none())
    }

    fn frame_of(&self, name: &str) -> Option<Node> {
        self.document.named(name).map(Node::Frame)
    }

    /// Adds the formulas that set any of a parameter.
    fn need(&mut self, id: Id, param: &Param, needs: &mut Vec<Node>) {
        let object = self.document.bound(id);
        let targets = self.targets.entry(id).or_insert_with(|| object.driven().0);
        let setting = targets.iter().enumerate().filter(|(_, target)| overlap(target, param));
        needs.extend(setting.map(|(index, _)| Node::Formula(id, index)));
    }

    fn need_space(&mut self, space: Space, needs: &mut Vec<Node>) {
        needs.extend(space.object.map(Node::Frame));
        if let Some((id, step)) = space.object.zip(space.deformer) {
            for key in TRANSFORM {
                self.need(id, &Param::from("deform").join(step).join(key), needs);
            }
        }
    }

    fn need_source(&mut self, source: &mut Source, needs: &mut Vec<Node>) {
        let (id, before) = (source.id, needs.len());
        source.meaning.param().into_iter().for_each(|param| self.need(id, param, needs));
        match source.meaning {
            Meaning::Number(_) | Meaning::Triple(_) => {}
            Meaning::Held => {
                self.need(id, &"value".into(), needs);
                if let [Node::Formula(_, index)] = needs[before..] {
                    source.formula = Some(index);
                }
            }
            Meaning::Origin(_) => {
                self.need(id, &"position".into(), needs);
                needs.extend(source.parent.map(Node::Frame));
            }
            // Its own space counts even if it follows, as it is left there when its object goes.
            Meaning::Point(_, at) => {
                self.need_space(Space { object: Some(id), deformer: at.deformer }, needs);
                let point = at.get(&self.document.bound(id).shape, &self.document.bound(id).deform);
                needs.extend(point.and_then(|it| self.frame_of(it.follow.as_deref()?)));
            }
            Meaning::Path(deformer) => needs.push(Node::Path(id, deformer)),
        }
    }

    /// Parents make no cycle of their own, so there is a formula among the members.
    fn cycle(&self, members: impl Iterator<Item = Node>) -> Fault {
        const MOST_NAMED: usize = 12;
        let formula = |node| if let Node::Formula(id, at) = node { Some((id, at)) } else { None };
        let members = Vec::from_iter(members.filter_map(formula));
        let name = |&(id, index): &(Id, usize)| {
            let object = self.document.bound(id);
            let owner = object.name.as_deref().map_or("self".into(), spelt);
            let param = object.all_formulas().nth(index).map_or("", |it| it.name.as_str());
            format!("`{}.{param}`", owner.replace(char::is_control, " "))
        };
        let mut names = Vec::from_iter(members.iter().take(MOST_NAMED).map(name));
        if members.len() > MOST_NAMED {
            names.push(format!("{} more", members.len() - MOST_NAMED));
        }
        let (id, index) = members[0];
        let problem =
            format!("makes a cycle: {} -> {}; change one formula", names.join(" -> "), names[0]);
        (id, Invalid::new(self.document.bound(id).formula_key(index), problem))
    }
}
