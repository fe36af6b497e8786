//! A user's own program: a scene, systems and a command line.

use super::{Error, Export, Join, Launch, Participant, Render, Result, Seat, Simulation};
use super::{log_to_stderr, open_scene, participant::Additions};
use crate::client::{Client, System, Tick};
use crate::document::{Asset, AssetHash, Assets, Document, Object, Settings, Shape};
use crate::files::{self, Opened, Solid};
use crate::geometry::Mesh;
use crate::net::Link;
use crate::scene::Scene;
use clap::Parser;
use std::{path::PathBuf, sync::Arc};

/// A scene and its systems, run as a program.
///
/// ```no_run
/// use lissom::prelude::*;
///
/// fn main() -> lissom::Result {
///     let pencil = Object::model("builtin:pencil").position([0.0, 1.0, -1.0]);
///     App::new().with(pencil.deformed(Bend::default()).handles(true)).run()
/// }
/// ```
///
/// Such a program takes the flags of `lissom run`, and has `join`, `render` and `export` too.
#[derive(Default)]
#[must_use = "nothing happens until it is run"]
pub struct App {
    file: Option<PathBuf>,
    settings: Option<Settings>,
    objects: Vec<(Object, Option<Mesh>)>,
    /// Each with its name, if it is a tool.
    systems: Vec<(System, Option<String>)>,
}

/// A Lissom scene. With no command, it opens in a headset or a window.
#[derive(Parser)]
#[command(args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    launch: Launch,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Joins someone else's room.
    Join(Join),
    /// Draws the scene into a PNG file.
    Render(Render),
    /// Writes the objects, as they are deformed, to a GLB, OBJ, STL or 3MF file.
    Export(Export),
}

impl App {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts from a scene file, a model file or a lesson's name. Saving the file updates the room.
    pub fn open(scene: impl Into<PathBuf>) -> Self {
        Self { file: Some(scene.into()), ..Self::default() }
    }

    /// Adds an object, or a bare shape. The paths in it start from the current folder.
    pub fn with(mut self, object: impl Into<Object>) -> Self {
        self.objects.push((object.into(), None));
        self
    }

    /// Adds an object whose shape is a mesh built in code. Joiners are sent it like any model.
    pub fn with_mesh(mut self, mesh: Mesh, object: Object) -> Self {
        self.objects.push((object, Some(mesh)));
        self
    }

    /// Sets the title, the light and the surroundings.
    pub fn settings(mut self, settings: Settings) -> Self {
        self.settings = Some(settings);
        self
    }

    /// Calls a function in every frame, after any that were added before.
    pub fn system(mut self, system: impl FnMut(&mut Tick<'_>) + Send + 'static) -> Self {
        self.systems.push((Box::new(system), None));
        self
    }

    /// Like [`system`](Self::system), but not after joining. Edits that nobody in particular makes
    /// belong here, so that they are made once and not by everyone.
    pub fn host_system(self, mut system: impl FnMut(&mut Tick<'_>) + Send + 'static) -> Self {
        self.system(move |tick| {
            if tick.is_host() {
                system(tick);
            }
        })
    }

    /// Adds a tool to the toolbar: a system that runs while it is in hand. The
    /// first is in hand at the start. What a tool changes through its [`Tick`] during one press of
    /// the trigger is one step to undo.
    pub fn tool(mut self, name: &str, system: impl FnMut(&mut Tick<'_>) + Send + 'static) -> Self {
        self.systems.push((Box::new(system), Some(name.into())));
        self
    }

    /// Does what the command line says, and by default takes part until the window is closed or
    /// Ctrl-C is pressed. Call it on the main thread, and only once.
    pub fn run(mut self) -> Result {
        let Arguments { command, launch } = Arguments::parse();
        log_to_stderr();
        let Some(command) = command else { return self.launch(&launch) };
        let code = Self { systems: std::mem::take(&mut self.systems), ..Self::default() };
        let open = || self.opened();
        match command {
            Command::Render(render) => {
                render.run(open, |opened, time| code.run_until(opened, time))
            }
            Command::Export(export) => {
                export.run(open, |opened, time| code.run_until(opened, time))
            }
            Command::Join(join) => code.take_part(&join.seat, join.enter()?),
        }
    }

    /// Like [`run`](Self::run), for a program with a command line of its own.
    pub fn launch(self, launch: &Launch) -> Result {
        let base = self.base()?;
        let mut opened = self.added_to(base.as_ref())?;
        // Only the file's part of the scene can be read again.
        opened.files = base.as_ref().map(|base| base.files.clone()).unwrap_or_default();
        let added = opened.document.objects().skip(base.map_or(0, |base| base.document.len()));
        let objects = added.map(|(_, object)| Object::clone(object)).collect();
        let mut participant = launch.enter(opened)?;
        participant.keep_on_reload(Additions { settings: self.settings.clone(), objects });
        self.take_part(&launch.seat, participant)
    }

    /// Hosts it in memory and in virtual time, for a test.
    pub fn simulate(self) -> Result<Simulation> {
        Ok(Simulation::new(&self.opened()?, self))
    }

    /// The scene at one moment, after one call of each system: for a [`Still`](super::Still) or
    /// for [`files::export`].
    pub fn scene_at(self, time: f64) -> Result<Scene> {
        let (opened, time) = (self.opened()?, finite(time)?);
        Ok(self.replay(&opened, [time]))
    }

    /// The scene once its systems have run from 0 to this time, as `render --time` shows it. They
    /// run 60 times a second, or past ten minutes, 36,000 times in all.
    pub fn scene_after(self, time: f64) -> Result<Scene> {
        let (opened, time) = (self.opened()?, finite(time)?);
        Ok(self.run_until(&opened, time))
    }

    fn run_until(self, opened: &Opened, time: f64) -> Scene {
        let frames = if self.systems.is_empty() { 0.0 } else { (time * 60.0).ceil().min(36_000.0) };
        let earlier = (0..frames as u32).map(|frame| time * f64::from(frame) / frames);
        self.replay(opened, earlier.chain([time]))
    }

    fn replay(self, opened: &Opened, times: impl IntoIterator<Item = f64>) -> Scene {
        let mut times = times.into_iter().peekable();
        let scene = Scene::at(opened, times.peek().copied().unwrap_or_default());
        let link = Link::alone(opened.document.clone(), opened.assets.clone(), "");
        let mut client = Client::with_scene(link, scene);
        self.install(&mut client);
        client.replay(times)
    }

    pub(super) fn install(self, client: &mut Client) {
        for (system, tool) in self.systems {
            match tool {
                Some(name) => client.add_tool(&name, system),
                None => client.add_system(system),
            }
        }
    }

    fn take_part(self, seat: &Seat, mut participant: Participant) -> Result {
        self.install(participant.client_mut());
        seat.take(participant)
    }

    fn opened(&self) -> Result<Opened> {
        self.added_to(self.base()?.as_ref())
    }

    fn base(&self) -> files::Result<Option<Opened>> {
        self.file.as_deref().map(|file| open_scene(Some(file))).transpose()
    }

    fn added_to(&self, base: Option<&Opened>) -> Result<Opened> {
        let mut meshes = Assets::new();
        let mut added = Vec::new();
        for (object, mesh) in &self.objects {
            let mut object = object.clone();
            if let Some(mesh) = mesh {
                let (hash, blob) = pack(mesh)?;
                object.shape = Shape::Model(Asset::Hash(hash));
                meshes.insert(hash, blob);
            }
            added.push(object);
        }
        let written = base.iter().flat_map(|base| base.document.objects());
        let objects = written.map(|(_, object)| Object::clone(object)).chain(added);
        let settings = base.map(|base| Settings::clone(base.document.settings()));
        let settings = self.settings.clone().or(settings).unwrap_or_default();
        let mut opened = files::load_assets(&Document::new(settings, objects)?, ".")?;
        opened.warnings.iter().for_each(|warning| log::warn!("{warning}"));
        opened.assets.extend(meshes);
        if let Some(base) = base.cloned() {
            opened.assets.extend(base.assets);
            opened.models.extend(base.models);
            opened.images.extend(base.images);
            let added = std::mem::replace(&mut opened.source, base.source);
            opened.source.include_paths(&added);
            opened.files.splice(..0, base.files);
        }
        Ok(opened)
    }
}

fn pack(mesh: &Mesh) -> files::Result<(AssetHash, Arc<[u8]>)> {
    let solid = Solid::new("mesh", mesh.clone(), Arc::default());
    let blob = files::encode_glb(&[solid])?;
    Ok((AssetHash::of(&blob), blob.into()))
}

fn finite(time: f64) -> Result<f64> {
    let problem = || Error::Arguments(format!("{time} is not a time; give a number of seconds"));
    time.is_finite().then_some(time).ok_or_else(problem)
}
