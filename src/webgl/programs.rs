//! Links each program when it is first needed, in the background where the browser can.

use super::buffers::{PASS_BLOCK, ROWS_UNIT, UNIFORMS_BLOCK};
use super::context::{Context, Owned};
use super::extensions::COMPLETION_STATUS;
use super::shadow_map::SHADOW_UNIT;
use super::{Error, Gl};
use crate::plan::pipeline::{PipelineKey, ShaderVariant, Technique, webgl::defines};
use crate::plan::state::{Fragment, Shaders};
use crate::plan::textures::SAMPLER_NAMES;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use web_sys::WebGlProgram;

macro_rules! essl {
    ($name:literal) => {
        include_str!(concat!("../../shaders/essl/", $name))
    };
}

/// Where linking blocks, a frame starts no more links after this many milliseconds of them.
const LINKING_TIME: f64 = 100.0;

pub(super) type Program = Owned<WebGlProgram>;

enum Stage {
    Wanted,
    Linking(Program),
    Ready(Rc<Program>),
    Failed,
}

#[derive(Default)]
pub(super) struct Programs {
    /// The flag is whether it draws two views at once.
    all: FxHashMap<(PipelineKey, bool), Stage>,
    /// Those that are wanted or linking, in the order in which they were asked for.
    unfinished: Vec<(PipelineKey, bool)>,
    /// Those to link ahead of need.
    likely: Vec<PipelineKey>,
}

impl Programs {
    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn request(&mut self, key: PipelineKey, multiview: bool) {
        let name = (key.for_webgl(), multiview);
        self.all.entry(name).or_insert_with(|| {
            self.unfinished.push(name);
            Stage::Wanted
        });
    }

    /// Notes some that are likely to be wanted. All so far are asked for once `multiview` is given,
    /// which a frame does when it lacks nothing.
    pub fn warm_up(&mut self, likely: &[PipelineKey], multiview: Option<bool>) {
        self.likely.extend(likely);
        let Some(multiview) = multiview else { return };
        while let Some(key) = self.likely.pop() {
            self.request(key, multiview && key.technique != Technique::Shadow);
        }
    }

    /// Starts every link that has been asked for, and waits for none.
    pub fn start_all(&mut self, gl: &Context) -> Result<(), Error> {
        for name in &self.unfinished {
            if let Some(stage @ Stage::Wanted) = self.all.get_mut(name) {
                *stage = Stage::Linking(start(gl, *name)?);
            }
        }
        Ok(())
    }

    /// Starts the links that have been asked for, and takes those that have ended. A running
    /// program goes on without one that the driver refuses.
    pub fn advance(&mut self, gl: &Context, wait: bool) -> Result<(), Error> {
        let parallel = gl.extensions().parallel_compile;
        // A software driver takes longer over a frame that lacks some than over all the links.
        if parallel || wait || gl.extensions().software {
            self.start_all(gl)?;
        }
        let is_done =
            |program: &Program| gl.get_program_parameter(program, COMPLETION_STATUS).is_truthy();
        // The first link also waits for the last frame, so it is not timed.
        let (mut began, mut outcome) = (None, Ok(()));
        self.unfinished.retain(|name| {
            let Some(stage) = self.all.get_mut(name) else { return false };
            let put_off = !wait
                && match stage {
                    Stage::Linking(program) => parallel && !is_done(program),
                    _ => began.is_some_and(|began| gl.now() - began > LINKING_TIME),
                };
            if put_off {
                return true;
            }
            let program = match std::mem::replace(stage, Stage::Failed) {
                Stage::Linking(program) => Ok(program),
                _ => start(gl, *name),
            };
            match program.and_then(|program| finish(gl, program)) {
                Ok(program) => *stage = Stage::Ready(Rc::new(program)),
                Err(error) if wait || gl.is_lost() => outcome = Err(error),
                Err(error) => log::error!("something cannot be drawn: {error}"),
            }
            began.get_or_insert_with(|| gl.now());
            false
        });
        outcome
    }

    /// The program, or else the most similar that is ready, so that a surface does not blink when
    /// its material or its stack changes. The flag is whether the right one is still to come.
    pub fn get(&self, key: PipelineKey, multiview: bool) -> (Option<Rc<Program>>, bool) {
        let wanted = key.for_webgl();
        let is_coming = match self.all.get(&(wanted, multiview)) {
            Some(Stage::Ready(program)) => return (Some(program.clone()), false),
            stage => !matches!(stage, Some(Stage::Failed)),
        };
        let ready = self.all.iter().filter_map(|(&(key, views), stage)| match stage {
            Stage::Ready(program) if views == multiview => {
                Some(((key.as_fallback_for(wanted)?, key), program))
            }
            _ => None,
        });
        (ready.min_by_key(|&(rank, _)| rank).map(|(_, program)| program.clone()), is_coming)
    }
}

/// The program of `shaders/overlay.*`. It is small, so it is awaited.
pub(super) fn overlay(gl: &Context) -> Result<Program, Error> {
    let any = PipelineKey::plain(Technique::Unlit, 0);
    finish(gl, link(gl, [essl!("overlay.vert"), essl!("overlay.frag")], any, false)?)
}

fn start(gl: &Context, (key, multiview): (PipelineKey, bool)) -> Result<Program, Error> {
    link(gl, stages(key.state().shaders), key, multiview)
}

/// It asks for no status, which would wait for the compiler.
fn link(
    gl: &Context,
    stages: [&str; 2],
    key: PipelineKey,
    multiview: bool,
) -> Result<Program, Error> {
    let program: Program = gl.create()?;
    let defines = defines(key, multiview, gl.extensions().clip_control);
    for (kind, text) in [Gl::VERTEX_SHADER, Gl::FRAGMENT_SHADER].into_iter().zip(stages) {
        let views = match (multiview, kind) {
            (false, _) => "",
            (true, Gl::FRAGMENT_SHADER) => "#extension GL_OVR_multiview2 : require\n",
            (true, _) => "#extension GL_OVR_multiview2 : require\nlayout(num_views = 2) in;\n",
        };
        let Some(shader) = gl.create_shader(kind) else { continue };
        gl.shader_source(&shader, &["#version 300 es\n", views, &defines, text].concat());
        gl.compile_shader(&shader);
        gl.attach_shader(&program, &shader);
        // It lasts as long as the program.
        gl.delete_shader(Some(&shader));
    }
    gl.link_program(&program);
    Ok(program)
}

/// Waits for a link, and gives the program its bindings, which GLSL ES 3.00 cannot state.
fn finish(gl: &Context, program: Program) -> Result<Program, Error> {
    if !gl.get_program_parameter(&program, Gl::LINK_STATUS).is_truthy() {
        let shaders = gl.get_attached_shaders(&program).into_iter().flatten();
        let logs = shaders.filter_map(|shader| gl.get_shader_info_log(&shader.into()));
        let log: String = logs.chain(gl.get_program_info_log(&program)).collect();
        return Err(Error(format!("the driver refused a shader: {}", log.trim())));
    }
    gl.use_program(Some(&program));
    for (name, binding) in [("Frame", UNIFORMS_BLOCK), ("Pass", PASS_BLOCK)] {
        let index = gl.get_uniform_block_index(&program, name);
        if index != Gl::INVALID_INDEX {
            gl.uniform_block_binding(&program, index, binding);
        }
    }
    let of_frame = [("parameter_rows", ROWS_UNIT), ("shadow_map", SHADOW_UNIT)];
    for (name, unit) in SAMPLER_NAMES.into_iter().zip(0..).chain(of_frame) {
        gl.uniform1i(gl.get_uniform_location(&program, name).as_ref(), unit as i32);
    }
    Ok(program)
}

/// The text of the vertex shader and of the fragment shader.
fn stages(shaders: Shaders) -> [&'static str; 2] {
    match shaders {
        Shaders::Surface(variant, fragment) => {
            let [vertex, own] = match variant {
                ShaderVariant::Bare => [essl!("bare.vert"), essl!("bare.frag")],
                ShaderVariant::Plain => [essl!("plain.vert"), essl!("plain.frag")],
                ShaderVariant::Full => [essl!("surface.vert"), essl!("surface.frag")],
                ShaderVariant::Auxiliary => [essl!("auxiliary.vert"), essl!("surface.frag")],
            };
            let fragment = match fragment {
                Fragment::Own => own,
                Fragment::Cutout => essl!("cutout.frag"),
                Fragment::None | Fragment::Probe => "void main() {}",
            };
            [vertex, fragment]
        }
        Shaders::Backdrop => [essl!("backdrop.vert"), essl!("backdrop.frag")],
        Shaders::Line => [essl!("line.vert"), essl!("line.frag")],
        Shaders::Text => [essl!("text.vert"), essl!("text.frag")],
    }
}
