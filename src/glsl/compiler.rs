//! Runs shaderc on text that includes our embedded GLSL. Nothing is read from a disk.

/// What the compiler's messages call the text that it was given.
pub(super) const UNIT: &str = "unit";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Vertex,
    #[cfg_attr(not(feature = "scene"), allow(dead_code))]
    Fragment,
}

#[cfg(feature = "glsl")]
pub(super) use linked::*;
#[cfg(not(feature = "glsl"))]
pub(super) use unlinked::*;

#[cfg(feature = "glsl")]
mod linked {
    use super::{Stage, UNIT};
    use crate::parameter::suggest;
    use include_dir::{Dir, include_dir};
    use shaderc::{CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, TargetEnv};

    static SHADERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");

    /// One of our files, by its path in `shaders`.
    pub fn builtin(path: &str) -> Option<&'static str> {
        SHADERS.get_file(path)?.contents_utf8()
    }

    /// The names under which users may include our files.
    fn libraries() -> Vec<String> {
        let files = SHADERS.get_dir("lissom").into_iter().flat_map(Dir::files);
        files
            .filter_map(|file| Some(format!("lissom/{}", file.path().file_name()?.display())))
            .collect()
    }

    /// The library that defines a function.
    pub fn library_with(function: &str) -> Option<String> {
        let defines =
            |line: &str| !line.starts_with([' ', '/']) && line.contains(&format!(" {function}("));
        libraries()
            .into_iter()
            .find(|name| builtin(name).is_some_and(|text| text.lines().any(defines)))
    }

    fn resolve(
        name: &str,
        from: &str,
        users: &[(String, String)],
    ) -> Result<ResolvedInclude, String> {
        let user = |name: &str| users.iter().find(|(own, _)| own == name);
        if user(from).is_some() && !libraries().iter().any(|library| library == name) {
            let hint = suggest(name, libraries().iter().map(String::as_str));
            return Err(format!("only Lissom's own files can be included; {hint}"));
        }
        let mut parts: Vec<&str> = from.split('/').collect();
        parts.pop();
        for part in name.split('/') {
            if part == ".." { _ = parts.pop() } else { parts.push(part) }
        }
        let resolved_name = parts.join("/");
        let text = user(name).map(|(_, text)| text.as_str()).or(builtin(&resolved_name));
        Ok(ResolvedInclude { content: text.ok_or("there is no such file")?.into(), resolved_name })
    }

    /// SPIR-V, or the compiler's messages. The `unit` may include `users`' texts by their names.
    ///
    /// Optimising is left to the driver, which does it anyway, so that a save shows sooner.
    pub fn compile(
        unit: &str,
        stage: Stage,
        users: &[(String, String)],
    ) -> Result<Vec<u8>, String> {
        let kind = if stage == Stage::Vertex { ShaderKind::Vertex } else { ShaderKind::Fragment };
        let compiled = CompileOptions::new().and_then(|mut options| {
            options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_1 as u32);
            options.add_macro_definition("USER_SHADERS", None);
            options.set_include_callback(|name, _, from, _| resolve(name, from, users));
            Compiler::new()?.compile_into_spirv(unit, kind, UNIT, "main", Some(&options))
        });
        match compiled {
            Ok(spirv) => Ok(spirv.as_binary_u8().into()),
            Err(shaderc::Error::CompilationError(_, log)) => Err(log),
            Err(error) => Err(error.to_string()),
        }
    }
}

#[cfg(not(feature = "glsl"))]
mod unlinked {
    #[cfg(feature = "scene")]
    pub fn builtin(_path: &str) -> Option<&'static str> {
        None
    }

    pub fn library_with(_function: &str) -> Option<String> {
        None
    }

    pub fn compile(_: &str, _: super::Stage, _: &[(String, String)]) -> Result<Vec<u8>, String> {
        Err("this build lacks the `glsl` feature".into())
    }
}
