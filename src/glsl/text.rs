//! Makes a user's text fit to stand in one shader with ours and with other users'.
//!
//! GLSL has one namespace, so every global name of a file gets a prefix. Lines keep their numbers.

use super::Mistake;
use std::collections::BTreeSet;

const QUALIFIERS: [&str; 5] = ["const", "highp", "mediump", "lowp", "precise"];

/// A word, a number or one mark.
#[derive(Clone, Copy)]
struct Token<'a> {
    text: &'a str,
    offset: usize,
    /// Whether it is on a line that starts with `#`.
    in_directive: bool,
}

/// A user's file without its comments.
pub(super) struct Text(String);

/// What a user's file is in a shader.
pub(super) struct Prefixed<'a> {
    pub text: String,
    /// Each global name that it declares, with where that first happens.
    pub globals: Vec<(&'a str, usize)>,
}

fn is_word(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
}

fn blank(text: &mut String, part: &str) {
    text.extend(part.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
}

impl Text {
    /// Blanks the comments, and any `#version`, which editors like a file to have.
    pub fn new(source: &str) -> Result<Self, Mistake> {
        let mut text = String::with_capacity(source.len());
        while let Some(first) = source[text.len()..].chars().next() {
            let (offset, rest) = (text.len(), &source[text.len()..]);
            if rest.starts_with("//") || rest.starts_with("#version") {
                blank(&mut text, rest.split('\n').next().unwrap_or(rest));
            } else if let Some(inside) = rest.strip_prefix("/*") {
                let end = inside.find("*/");
                let end = end.ok_or_else(|| Mistake::new(offset, "this comment never ends"))?;
                blank(&mut text, &rest[..end + 4]);
            } else if first.is_ascii_graphic() || first == '\n' {
                text.push(first);
            } else if first.is_whitespace() {
                blank(&mut text, &rest[..first.len_utf8()]);
            } else if matches!(first, '\0' | char::REPLACEMENT_CHARACTER) {
                let problem = "this is not UTF-8 text; save the file with the UTF-8 encoding";
                return Err(Mistake::new(offset, problem));
            } else {
                let problem = format!("GLSL has no `{}` outside a comment", first.escape_debug());
                return Err(Mistake::new(offset, problem));
            }
        }
        Ok(Self(text))
    }

    fn tokens(&self) -> Vec<Token<'_>> {
        let (mut tokens, mut offset, mut in_directive) = (Vec::<Token>::new(), 0, false);
        while let Some(first) = self.0[offset..].chars().next() {
            let rest = &self.0[offset..];
            let word = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            let text = &rest[..word.unwrap_or(rest.len()).max(1)];
            match first {
                '#' => in_directive = true,
                '\n' => in_directive &= self.0[..offset].ends_with('\\'),
                _ => {}
            }
            if !first.is_whitespace() {
                tokens.push(Token { text, offset, in_directive });
            }
            offset += text.len();
        }
        tokens
    }

    /// Every name that it declares, in a function or not.
    pub fn names(&self) -> BTreeSet<&str> {
        let tokens = self.tokens();
        let declared = tokens.array_windows().filter(|[kind, name]| {
            is_word(kind.text) && is_word(name.text) && !matches!(kind.text, "return" | "else")
        });
        declared.map(|[_, name]| name.text).collect()
    }

    /// Where a word first is on a line, counted from 1, or else where the line's code starts.
    pub fn locate(&self, line: usize, word: &str) -> usize {
        let start: usize = self.0.split_inclusive('\n').take(line.max(1) - 1).map(str::len).sum();
        let end = self.0[start..].find('\n').map_or(self.0.len(), |length| start + length);
        let mut tokens = self.tokens();
        tokens.retain(|token| (start..end).contains(&token.offset));
        let found = tokens.iter().find(|token| token.text == word).or(tokens.first());
        found.map_or(start, |token| token.offset)
    }

    /// The text with a prefix on its own global names, and on the variables that it is `given`.
    pub fn prefixed(&self, prefix: &str, given: &[&str]) -> Result<Prefixed<'_>, Mistake> {
        let tokens = self.tokens();
        check_words(&tokens)?;
        let (globals, members) = declarations(&tokens, given)?;
        let own: BTreeSet<&str> = globals.iter().map(|(name, _)| *name).collect();
        let (mut text, mut copied, mut included_to) = (String::new(), 0, 0);
        for (index, token) in tokens.iter().enumerate() {
            let beside = |index: usize| tokens.get(index).map_or("", |token| token.text);
            let (before, after) = (beside(index.wrapping_sub(1)), beside(index + 1));
            if (before, token.text) == ("#", "include") {
                included_to =
                    token.offset + self.0[token.offset..].lines().next().map_or(0, str::len);
            }
            // A parameter may be called `length`, and the function of that name still works.
            let is_global =
                own.contains(token.text) || (given.contains(&token.text) && after != "(");
            let is_member = before == "." || members.contains(&token.offset);
            if is_global && !is_member && before != "#" && token.offset >= included_to {
                text.extend([&self.0[copied..token.offset], prefix]);
                copied = token.offset;
            }
        }
        text.extend([&self.0[copied..], "\n"]);
        Ok(Prefixed { text, globals })
    }
}

/// Refuses what would compile alone, but not fit our pipelines.
fn check_words(tokens: &[Token]) -> Result<(), Mistake> {
    for (index, token) in tokens.iter().enumerate() {
        let is_directive = index > 0 && tokens[index - 1].text == "#";
        let problem = match token.text {
            "uniform" | "layout" | "buffer" | "shared" => {
                "is not for a shader here; name its inputs among its `parameters` in the scene"
            }
            "extension" | "pragma" | "line" if is_directive => {
                "is not allowed here; remove the line"
            }
            word if word.starts_with("gl_") => "belongs to one stage; use the function's arguments",
            word if word == "double" || word.starts_with("dvec") || word.starts_with("dmat") => {
                "needs double precision, which many GPUs lack; use `float` or `vec`"
            }
            _ => continue,
        };
        return Err(Mistake::new(token.offset, format!("`{}` {problem}", token.text)));
    }
    Ok(())
}

type Declarations<'a> = (Vec<(&'a str, usize)>, BTreeSet<usize>);

/// The global names with their offsets, and the offsets of the names of structs' members.
fn declarations<'a>(tokens: &[Token<'a>], given: &[&str]) -> Result<Declarations<'a>, Mistake> {
    let defined = tokens.array_windows().filter(|[a, b, _]| (a.text, b.text) == ("#", "define"));
    let mut globals: Vec<_> = defined.map(|[.., name]| (name.text, name.offset)).collect();
    let code: Vec<_> = tokens.iter().filter(|token| !token.in_directive).collect();
    let (mut members, mut open) = (BTreeSet::new(), Vec::<(&Token, bool)>::new());
    let (mut statement, mut assigning) = ("", false);
    for (index, token) in code.iter().enumerate() {
        let beside = |index: usize| code.get(index).map_or("", |token| token.text);
        let (before, after) = (beside(index.wrapping_sub(1)), beside(index + 1));
        if open.is_empty() && matches!(before, "" | ";" | "}") {
            (statement, assigning) = (token.text, false);
        }
        let follows_type =
            (is_word(before) && !QUALIFIERS.contains(&before)) || matches!(before, "," | "]" | "}");
        match token.text {
            "(" | "[" | "{" => open.push((token, beside(index.wrapping_sub(2)) == "struct")),
            ")" | "]" | "}" if open.pop().is_none() => {
                return Err(Mistake::new(
                    token.offset,
                    format!("this `{}` closes nothing", token.text),
                ));
            }
            "=" => assigning |= open.is_empty(),
            word if !is_word(word) || before == "." => {}
            word if assigning && given.contains(&word) && after != "(" => {
                let problem =
                    format!("`{word}` has a value only inside a function; move this there");
                return Err(Mistake::new(token.offset, problem));
            }
            _ if !follows_type || !matches!(after, "(" | "=" | ";" | "," | "[" | "{") => {}
            word if open.is_empty() && statement != "precision" => {
                globals.push((word, token.offset))
            }
            _ if open.last().is_some_and(|(_, is_struct)| *is_struct) => {
                _ = members.insert(token.offset)
            }
            _ => {}
        }
    }
    match open.first() {
        Some((token, _)) => {
            Err(Mistake::new(token.offset, format!("this `{}` is never closed", token.text)))
        }
        None => Ok((globals, members)),
    }
}
