//! One user's file as a function that our shaders can call, and the mistakes in it.

use super::Mistake;
use super::compiler::{self, Stage};
use super::text::Text;
use crate::document::{Role, ShaderUse};
use crate::parameter::suggest;

/// A user's file, with the parameters that one use gives it.
pub(crate) struct Function {
    pub(super) id: u32,
    pub(super) is_deformer: bool,
    source: String,
    /// Each name with its type, in the order of their rows.
    parameters: Vec<(String, &'static str)>,
}

/// How a function goes into a shader.
pub(super) struct Inclusion {
    /// Declares what the file is given, includes it, and defines `{prefix}0call`, which calls it.
    pub glue: String,
    /// The name that the glue includes, and the text for it.
    pub file: (String, String),
}

impl Function {
    pub fn new(used: ShaderUse<'_>, bytes: &[u8]) -> Self {
        let parameters = used.shader.parameters.types().map(|(name, kind)| (name.into(), kind));
        Self {
            id: used.shader.id(),
            is_deformer: used.role == Role::Deformer,
            source: super::decode(bytes),
            parameters: parameters.collect(),
        }
    }

    /// The text that a [`Mistake`] counts its offset in.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Compiles it alone, where it sees nothing of ours but what it includes.
    pub fn check(&self) -> Result<(), Mistake> {
        let Inclusion { glue, file } = self.inclusion()?;
        let arguments = if self.is_deformer { "vec3(0), vec3(0), vec2(0)" } else { "vec3(0), 0.0" };
        let prefix = self.prefix();
        let main = format!("void main() {{ {prefix}0call(0u, 0.0, {arguments}); }}");
        let unit = format!("#version 450\n{glue}{main}\n");
        match compiler::compile(&unit, Stage::Vertex, &[file]) {
            Ok(_) => Ok(()),
            Err(log) => Err(self.explain(&log)?),
        }
    }

    pub(super) fn prefix(&self) -> String {
        format!("{}{}_", if self.is_deformer { "deformer" } else { "pattern" }, self.id)
    }

    /// The name of the function that the file must define, and the whole of how it starts.
    fn entry(&self) -> (&'static str, &'static str) {
        match self.is_deformer {
            true => ("deform", "`vec3 deform(vec3 position, vec3 normal, vec2 uv)`"),
            false => ("pattern", "`float pattern(vec3 point)` or `vec4 pattern(vec3 point)`"),
        }
    }

    fn given(&self) -> Vec<&str> {
        let ours: &[&str] = if self.is_deformer { &["time"] } else { &["time", "pixel"] };
        self.parameters.iter().map(|(name, _)| name.as_str()).chain(ours.iter().copied()).collect()
    }

    pub(super) fn inclusion(&self) -> Result<Inclusion, Mistake> {
        let (prefix, text, (entry, signature)) =
            (self.prefix(), Text::new(&self.source)?, self.entry());
        let prefixed = text.prefixed(&prefix, &self.given())?;
        if !prefixed.globals.iter().any(|(name, _)| *name == entry) {
            return Err(Mistake::new(0, format!("this file must define {signature}")));
        }
        let (mut variables, mut reads) = (String::new(), String::new());
        for (row, (name, kind)) in (1..).zip(&self.parameters) {
            variables += &format!("{kind} {prefix}{name};\n");
            reads += &format!("{prefix}{name} = {kind}(numbers(row + {row}u));\n");
        }
        let (result, arguments, call) = match self.is_deformer {
            true => (
                "vec3",
                "vec3 position, vec3 normal, vec2 uv",
                format!("return {prefix}deform(position, normal, uv);"),
            ),
            false => {
                variables += &format!("float {prefix}pixel;\n");
                let call = format!("{prefix}pixel = width; return vec4({prefix}pattern(point));");
                ("vec4", "vec3 point, float width", call)
            }
        };
        // No name of the user's can start with a digit.
        let glue = format!(
            "float {prefix}time;\n{variables}#include \"{prefix}\"\n#include \"parameter_rows.glsl\"\n\
             {result} {prefix}0call(uint row, float time, {arguments}) {{\n\
             {reads}{prefix}time = time;\n{call}\n}}\n"
        );
        Ok(Inclusion { glue, file: (prefix, prefixed.text) })
    }

    /// The first of the compiler's complaints, in the user's own names and at their own line.
    fn explain(&self, log: &str) -> Result<Mistake, Mistake> {
        let (prefix, text, (entry, signature)) =
            (self.prefix(), Text::new(&self.source)?, self.entry());
        let (place, said) =
            log.lines().find_map(|line| line.split_once(" error: ")).unwrap_or(("", log));
        let said = said.replace(&prefix, "");
        let quoted = said.strip_prefix('\'').and_then(|said| said.split_once("' :"));
        let (word, cause) = quoted.unwrap_or(("", &said));
        let cause = cause.trim();
        let line = place.strip_prefix(&prefix).and_then(|line| line.trim_matches(':').parse().ok());
        let Some(line) = line else {
            let globals = text.prefixed(&prefix, &self.given())?.globals;
            let offset = globals.iter().find(|(name, _)| *name == entry).map_or(0, |found| found.1);
            let in_glue = place.starts_with(compiler::UNIT) && place.contains(char::is_numeric);
            let problem = if in_glue { format!("this must be {signature}") } else { said.clone() };
            return Ok(Mistake::new(offset, problem));
        };
        let unknown_function = cause.starts_with("no matching overloaded function");
        let problem = match compiler::library_with(word).filter(|_| unknown_function) {
            Some(library) if !self.source.contains(&library) => {
                format!("`{word}` is not declared; add `#include \"{library}\"`")
            }
            _ if unknown_function => format!("there is no function `{word}` for these arguments"),
            _ if cause.starts_with("undeclared identifier") => {
                let hint = suggest(word, text.names().into_iter().chain(self.given()));
                format!("`{word}` is not declared, nor among the shader's `parameters`; {hint}")
            }
            _ if word == "#include" => {
                cause.split(" for header name").next().unwrap_or(cause).into()
            }
            _ if word.is_empty() => cause.into(),
            _ => format!("`{word}`: {cause}"),
        };
        Ok(Mistake::new(text.locate(line, word), problem))
    }
}
