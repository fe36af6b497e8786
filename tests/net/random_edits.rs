//! An author edits a scene's file at random, while people drag its handles.
//!
//! Each object has a roughness of its own, by which the test knows it. Lissom pairs changed objects
//! by name and geometry, so that can only make it doubt a pair.
//! Each drag goes to an x that no other has.
//!
//! `LISSOM_SEEDS=100..200` runs other seeds.

use crate::folder::{Folder, SAVING, saved};
use crate::{objects, rig::*};
use fastrand::Rng;
use lissom::document::{Document, Object};
use lissom::files;
use lissom::net::{Link, Lock};
use lissom::parameter::{Parameters, Value};
use std::collections::BTreeSet;
use std::time::{Duration, Instant};
use std::{env, thread};

const SAVES: usize = 24;
const ROOMS_AT_ONCE: usize = 8;
const FIRST_DRAG: u32 = 100;

/// The tag of each dragged object, with the drag's x.
type Drags = BTreeSet<(u32, u32)>;

#[derive(Clone)]
struct Written {
    tag: u32,
    name: Option<String>,
    is_tube: bool,
    /// Drawn from so few that many objects look alike.
    place: u8,
    size: u8,
    color: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Change {
    Reorder,
    Rename,
    Insert,
    Paste,
    Recolour,
    Resize,
    Cut,
    Restore,
    PartialWrite,
}

struct Author {
    rng: Rng,
    objects: Vec<Written>,
    cut: Vec<Written>,
    count: u32,
}

impl Written {
    /// Whether cutting this and adding the other gives the same file as a small edit of this does.
    fn passes_for(&self, other: &Self) -> bool {
        (&self.name, self.is_tube) == (&other.name, other.is_tube)
            && (self.place == other.place || self.size == other.size && !self.is_tube)
    }

    fn text(&self) -> String {
        let Self { tag, name, is_tube, place, size, color } = self;
        let name = name.iter().map(|name| format!("name = '{name}'\n")).collect::<String>();
        let points = [0, 1, 2, 3].map(|y| format!("[{place}, {y}, -1]")).join(", ");
        let shape = match is_tube {
            true => format!("tube = {{ bezier = [{points}], radius = 0.{size} }}\nhandles = true"),
            false => format!("sphere = {{ radius = 0.{size} }}\nposition = [{place}, 1, -1]"),
        };
        format!("\n[[object]]\n{name}{shape}\ncolor = '#{color:06x}'\nroughness = 0.{tag:03}\n")
    }
}

impl Author {
    fn new(seed: u64) -> Self {
        let mut author = Self { rng: Rng::with_seed(seed), objects: vec![], cut: vec![], count: 0 };
        (0..6).for_each(|_| author.make(Change::Insert));
        author
    }

    fn choose(&mut self) -> Change {
        use Change::*;
        let all = [Reorder, Rename, Insert, Paste, Recolour, Resize, Cut, Restore, PartialWrite];
        self.rng.choice(all).unwrap()
    }

    fn make(&mut self, change: Change) {
        let Self { rng, objects, cut, count } = self;
        *count += 1;
        let (one, gap) = (rng.usize(..objects.len().max(1)), rng.usize(..=objects.len()));
        let (name, tag) = (rng.bool().then(|| format!("n{count}")), *count);
        let (is_tube, place, size, color) =
            (rng.bool(), rng.u8(..3), rng.u8(1..4), rng.u32(..1 << 24));
        match change {
            Change::Reorder => rng.shuffle(objects),
            Change::Rename => objects[one].name = name,
            Change::Insert => {
                objects.insert(gap, Written { tag, name, is_tube, place, size, color })
            }
            Change::Paste => objects.insert(gap, Written { tag, name, ..objects[one].clone() }),
            Change::Recolour => objects[one].color = color,
            Change::Resize => objects[one].size = size,
            Change::Cut if objects.len() > 2 => cut.push(objects.remove(one)),
            Change::Restore if !cut.is_empty() => objects.insert(gap, cut.remove(0)),
            Change::Cut | Change::Restore | Change::PartialWrite => {}
        }
    }

    fn text(&self, title: &str) -> String {
        format!("title = '{title}'\n{}", String::from_iter(self.objects.iter().map(Written::text)))
    }
}

fn params(object: &Object) -> Vec<String> {
    match object.shape.path() {
        Some(_) => (0..4).map(|point| format!("tube.bezier.{point}")).collect(),
        None => vec!["position".into()],
    }
}

fn tag_of(object: &Object) -> u32 {
    object.material.roughness.map_or(0, |roughness| (roughness * 1000.0).round() as u32)
}

fn drags_in(scene: &Document) -> Drags {
    let mut drags = Drags::new();
    for object in objects(scene) {
        for param in params(object) {
            match object.get(&param.into()).unwrap().value {
                Value::Vector(point) if point.x >= FIRST_DRAG as f32 => {
                    drags.insert((tag_of(object), point.x as u32));
                }
                _ => {}
            }
        }
    }
    drags
}

/// Lets a drag count as a new object's where no reader of the files could say that it is new.
fn follow_lookalikes(before: Drags, old: &[Written], new: &[Written], after: &Drags) -> Drags {
    let added = Vec::from_iter(new.iter().filter(|it| old.iter().all(|old| old.tag != it.tag)));
    let follow = |(tag, x): (u32, u32)| {
        let dragged = old.iter().find(|it| it.tag == tag).unwrap();
        let heir = added.iter().find(|it| dragged.passes_for(it) && after.contains(&(it.tag, x)));
        (heir.filter(|_| !after.contains(&(tag, x))).map_or(tag, |heir| heir.tag), x)
    };
    before.into_iter().map(follow).collect()
}

/// Takes a handle and moves it, and returns once the room has seen that.
fn begin_drag(ada: &mut Link, ben: &mut Link, rng: &mut Rng, x: u32) -> Lock {
    let (id, object) = rng.choice(Vec::from_iter(ada.confirmed().objects())).unwrap();
    let lock = Lock::new(id, rng.choice(params(object)).unwrap());
    until([ada, ben], |[ada, ben]| {
        ada.request(&lock);
        ada.drag(&lock, &lock.param, at(x as f32));
        drags_in(ben.document()).iter().any(|drag| drag.1 == x)
    });
    lock
}

/// How many saves kept every drag on its object, and how many needed their backup.
fn lesson(seed: u64) -> [usize; 2] {
    let (folder, mut author) = (Folder::new(), Author::new(seed));
    folder.write("hose.toml", &author.text("first"));
    let server = folder.serve(SAVING);
    let address = server.invitation().0;
    let (mut ada, mut ben) = (join(&address, "Ada"), join(&address, "Ben"));
    let (mut of_cut_objects, mut tally) = (Drags::new(), [0, 0]);

    for save in 0..SAVES {
        let held = begin_drag(&mut ada, &mut ben, &mut author.rng, FIRST_DRAG + save as u32);
        let before = drags_in(ada.document());
        let count = author.rng.choice([1, 1, 2, 3]).unwrap();
        let changes = Vec::from_iter((0..count).map(|_| author.choose()));
        let (old, old_text, told) =
            (author.objects.clone(), author.text(""), server.backups().len());
        changes.iter().for_each(|change| author.make(*change));
        // One that comes back with another shape is a new object, whose drags stay in the backup.
        for cut in &mut author.cut {
            cut.size = old.iter().find(|it| it.tag == cut.tag).unwrap_or(cut).size;
        }
        let mut written = String::new();
        if changes.contains(&Change::PartialWrite) {
            written = author.text("partial");
            written.truncate(author.rng.usize(..written.len()));
            // Half of them end with a line, and so are scenes that open.
            written
                .truncate(written.rfind('\n').filter(|_| author.rng.bool()).unwrap_or(usize::MAX));
            folder.write("hose.toml", &written);
            carry_on([&mut ada, &mut ben], Duration::from_millis(500));
        }
        let title = Some(save.to_string());
        folder.write("hose.toml", &author.text(&save.to_string()));
        until([&mut ada, &mut ben], |_| saved(&folder).settings().title == title);
        ada.release(&held);
        until([&mut ada, &mut ben], |[ada, ben]| {
            ada.is_settled()
                && ada.holders().count() + ben.holders().count() == 0
                && objects(ada.confirmed()) == objects(&saved(&folder))
        });

        let story = format!(
            "seed {seed}, save {save}, {changes:?}\n{old_text}\n{written}\n{}\n{}",
            author.text(""),
            folder.read("out.toml")
        );
        let mut tags = Vec::from_iter(author.objects.iter().map(|it| it.tag));
        let mut shown = Vec::from_iter(objects(ada.confirmed()).into_iter().map(tag_of));
        tags.sort_unstable();
        shown.sort_unstable();
        assert_eq!(shown, tags, "{story}");

        let after = drags_in(ada.confirmed());
        let before = follow_lookalikes(before, &old, &author.objects, &after);
        let (due, gone): (Drags, Drags) =
            before.union(&of_cut_objects).copied().partition(|(tag, _)| tags.contains(tag));
        let is_kept = after == due;
        // A new object that is just like a cut one may be taken for it, so drags may be gained.
        let is_safe = due.is_subset(&after) || changes.len() > 1;
        assert!(is_safe, "one change takes no drag from its object: {due:?}, {story}");

        // What was on a cut object has been in a backup since the cut.
        let (lost, moved) = (&before - &after, &after - &due);
        let is_accounted_for = || {
            let names = server.backups().split_off(told);
            let open = |name: &String| drags_in(&files::open(folder.path(name)).unwrap().document);
            lost.is_subset(&names.iter().flat_map(open).collect())
                && (moved.is_empty() || !names.is_empty())
        };
        let deadline = Instant::now() + PATIENCE / 10;
        until([&mut ada, &mut ben], |_| is_accounted_for() || Instant::now() > deadline);
        assert!(is_accounted_for(), "lost {lost:?} and moved {moved:?} in silence: {story}");
        tally[usize::from(!is_kept)] += 1;
        of_cut_objects = gone;
    }
    tally
}

#[test]
fn no_drag_is_lost_or_lands_on_another_object_without_a_message_and_a_backup() {
    let seeds = env::var("LISSOM_SEEDS").unwrap_or("88..104".into());
    let (first, end) = seeds.split_once("..").expect("a range, such as 100..200");
    let seeds = Vec::from_iter(first.parse::<u64>().unwrap()..end.parse().unwrap());
    let mut tallies = Vec::new();
    for seeds in seeds.chunks(ROOMS_AT_ONCE) {
        let rooms = Vec::from_iter(seeds.iter().map(|&seed| thread::spawn(move || lesson(seed))));
        tallies.extend(rooms.into_iter().map(|room| room.join().unwrap()));
    }
    let [kept, doubtful] = [0, 1].map(|at| tallies.iter().map(|tally| tally[at]).sum::<usize>());
    println!("{kept} saves kept every drag in place, and {doubtful} needed their backup");
    assert!(doubtful * 20 < kept, "a backup is for the rare case");
}
