//! Decides which of the users' shaders may run here, and gives each surface its program.
//!
//! A shader is a program, and a bad one can hang a GPU. So one that arrives from a room runs only
//! if this process has opened the same file itself, or has been told to trust the room.

use super::MeshMaterial;
use super::components::Stack;
use super::surfaces::Surface;
use crate::document::{AssetHash, Assets, Document, ShaderUse, shader_uses};
use crate::glsl::{self, Program};
use hecs::World;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Shaders {
    /// The hash of each shader that this process has read from a file.
    own: HashSet<AssetHash>,
    trusts_room: bool,
    /// The files that may run.
    files: Assets,
    programs: HashMap<u32, Arc<Program>>,
    /// Whether the files must be looked for again, even if the document is the same.
    unsettled: bool,
    /// Whether the document has a shader that may not run, and whether that has been said.
    withheld: bool,
    said: bool,
}

fn hashes(document: &Document) -> impl Iterator<Item = AssetHash> {
    let uses = document.objects().flat_map(|(_, object)| object.shaders());
    uses.filter_map(|used| used.shader.file.hash())
}

impl Shaders {
    pub fn adopt(&mut self, opened: &Document) {
        self.own.extend(hashes(opened));
        self.unsettled = true;
    }

    #[cfg(feature = "core")]
    pub fn trust(&mut self, hash: AssetHash) {
        self.own.insert(hash);
        self.unsettled = true;
    }

    pub fn trust_room(&mut self) {
        (self.trusts_room, self.unsettled) = (true, true);
    }

    /// Keeps the files that the document needs and that may run, and lets go of the rest.
    pub fn sync(&mut self, document: &Document, assets: &Assets, changed: bool) {
        if !std::mem::take(&mut self.unsettled) && !changed {
            return;
        }
        self.files.clear();
        self.withheld = false;
        for hash in hashes(document) {
            let is_own = self.own.contains(&hash);
            // Opening a file has already said that this build cannot compile it.
            self.withheld |= !(is_own || (self.trusts_room && glsl::AVAILABLE));
            if glsl::AVAILABLE && (is_own || self.trusts_room) {
                self.unsettled |= !assets.contains_key(&hash);
                self.files.extend(assets.get(&hash).map(|bytes| (hash, bytes.clone())));
            }
        }
    }

    /// Why the room's shaders are left out, the first time that any is.
    #[cfg_attr(not(feature = "core"), allow(dead_code))]
    pub fn take_notice(&mut self) -> Option<&'static str> {
        let first = self.withheld && !std::mem::replace(&mut self.said, true);
        first.then_some(match glsl::AVAILABLE {
            true => {
                "this room's own shaders are left out; if you trust its host, use --trust-shaders"
            }
            false if cfg!(target_arch = "wasm32") => {
                "this room's own shaders are left out, as they do not run in a browser"
            }
            false => "this room's own shaders are left out, as this build lacks the `glsl` feature",
        })
    }

    pub fn any_may_run(&self) -> bool {
        !self.files.is_empty()
    }

    /// The system that gives a program to each surface whose shaders may all run.
    pub fn link(&mut self, world: &mut World) {
        if self.files.is_empty() && self.programs.is_empty() {
            return;
        }
        let mut linked = HashSet::new();
        for (stack, material, surface) in world.query_mut::<(&Stack, &MeshMaterial, &mut Surface)>()
        {
            let uses = shader_uses(&stack.0, material.base());
            let key = Program::key_of(uses.clone());
            if key != 0 && !self.programs.contains_key(&key) {
                let bytes = |used: &ShaderUse| Some(&**self.files.get(&used.shader.file.hash()?)?);
                self.programs.extend(Program::new(uses, bytes).map(|new| (key, Arc::new(new))));
            }
            surface.program = self.programs.get(&key).cloned();
            linked.insert(key);
        }
        self.programs.retain(|key, _| linked.contains(key));
    }
}
