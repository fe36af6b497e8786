//! The surface shaders with the users' functions that one object needs.

use super::compiler::{self, Stage};
use super::function::{Function, Inclusion};
use crate::document::{Role, ShaderUse};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::OnceLock;

/// A pair of shaders that is compiled when a pipeline first asks, on that pipeline's thread.
pub(crate) struct Program {
    key: u32,
    functions: Vec<Function>,
    /// Whether any pattern's slope is wanted, which takes several calls for each sample.
    slopes: bool,
    /// Whether any pattern may be needed for each pixel.
    colors_pixels: bool,
    /// For each of [`Self::FILES`].
    spirv: [OnceLock<Option<Vec<u8>>>; 3],
}

impl Program {
    /// Tells one program from another within this process. It is zero only if there is no use.
    pub fn key_of<'a>(uses: impl Iterator<Item = ShaderUse<'a>>) -> u32 {
        let mut hasher = DefaultHasher::new();
        let count = uses.inspect(|used| (used.shader.id(), used.role).hash(&mut hasher)).count();
        if count == 0 { 0 } else { (hasher.finish() as u32).max(1) }
    }

    /// The program for these uses, if `bytes` has the file of each.
    pub fn new<'a, 'b>(
        uses: impl Iterator<Item = ShaderUse<'a>> + Clone,
        bytes: impl Fn(&ShaderUse<'a>) -> Option<&'b [u8]>,
    ) -> Option<Self> {
        let function = |used| Some(Function::new(used, bytes(&used)?));
        let mut functions = uses.clone().map(function).collect::<Option<Vec<_>>>()?;
        functions.sort_by_key(Function::prefix);
        functions.dedup_by_key(|function| function.prefix());
        Some(Self {
            key: Self::key_of(uses.clone()),
            functions,
            slopes: uses.clone().any(|used| matches!(used.role, Role::Displace | Role::Bump)),
            colors_pixels: uses.clone().any(|used| !used.shapes()),
            spirv: Default::default(),
        })
    }

    pub fn key(&self) -> u32 {
        self.key
    }
}

#[cfg_attr(not(feature = "render"), allow(dead_code, reason = "only a back end compiles"))]
impl Program {
    const FILES: [(&str, Stage); 3] = [
        ("surface.vert", Stage::Vertex),
        ("auxiliary.vert", Stage::Vertex),
        ("surface.frag", Stage::Fragment),
    ];

    /// What stands in for `surface.vert` or `auxiliary.vert`, unless it cannot be compiled.
    pub fn vertex(&self, has_auxiliary: bool) -> Option<&[u8]> {
        self.spirv(has_auxiliary.into())
    }

    /// What stands in for `surface.frag`, unless that will do or this cannot be compiled.
    pub fn fragment(&self) -> Option<&[u8]> {
        self.colors_pixels.then(|| self.spirv(2))?
    }

    fn spirv(&self, file: usize) -> Option<&[u8]> {
        let warn = |log: &String| {
            let first = log.lines().next().unwrap_or_default().escape_debug();
            log::warn!("an object is drawn without its shaders, which do not compile: {first}");
        };
        self.spirv[file]
            .get_or_init(|| self.compile(Self::FILES[file]).inspect_err(warn).ok())
            .as_deref()
    }

    fn compile(&self, (name, stage): (&str, Stage)) -> Result<Vec<u8>, String> {
        let mut unit = compiler::builtin(name).unwrap_or_default().to_owned();
        let (mut files, mut deformers, mut patterns) = (Vec::new(), String::new(), String::new());
        for function in self.functions.iter().filter(|it| stage == Stage::Vertex || !it.is_deformer)
        {
            let Inclusion { glue, file } =
                function.inclusion().map_err(|mistake| mistake.problem)?;
            let (id, prefix) = (function.id, function.prefix());
            let list = if function.is_deformer { &mut deformers } else { &mut patterns };
            *list += &format!(" CALL({id}u, {prefix}0call)");
            unit += &glue;
            files.push(file);
        }
        unit += &format!("#define USER_DEFORMERS{deformers}\n#define USER_PATTERNS{patterns}\n");
        unit +=
            &format!("const bool USER_SLOPES = {};\n#include \"user/pattern.glsl\"\n", self.slopes);
        if stage == Stage::Vertex {
            unit += "#include \"user/deformer.glsl\"\n";
        }
        compiler::compile(&unit, stage, &files)
    }
}

impl std::fmt::Debug for Program {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Program({})", self.key)
    }
}
