//! Puts the parser's complaints in words that help someone who is new to TOML.

/// What to do about a syntax error, from the text of its line `before` and `after` it.
pub(super) fn for_syntax(message: &str, before: &str, after: &str) -> &'static str {
    let whole = [before, after].concat();
    let line = whole.trim();
    let value = line.split_once('=').map_or("", |(_, value)| value.trim_start());
    let word = after.split([',', ']', '}', '#']).next().unwrap_or_default().trim();
    let is_number = |word: &str| word.parse::<f64>().is_ok();
    match message {
        _ if line.starts_with("```") => "delete this line, which came with the copied text",
        _ if line.starts_with(['{', '<']) && message.contains("key") => {
            "a scene file is TOML; `lissom new` writes one to start from"
        }
        _ if line.starts_with("//") || after.starts_with("//") || word.contains(" //") => {
            "begin a comment with `#`"
        }
        _ if line.contains(['“', '”', '‘', '’']) => {
            "use straight quotes, not a word processor's curly ones"
        }
        _ if line.contains(['−', '–']) => "write a minus sign as `-`",
        _ if whole.contains('\u{a0}') => "this line has a no-break space; retype it as a plain one",
        _ if before.trim_end().ends_with('=') && after.trim_start().starts_with('#') => {
            "`#` begins a comment, so put a colour in quotes: \"#d9822b\""
        }
        _ if line.ends_with(';') => "end the line without a semicolon",
        _ if message.contains("duplicate key") => {
            "keep one, or begin the next object with `[[object]]`"
        }
        _ if message.contains("escape") => "write a backslash twice, or use single quotes",
        _ if message.contains("boolean") => "write `true` or `false`, in small letters",
        _ if message.contains("missing comma") => "put a comma after the value before this",
        _ if message.contains("expected `=`") => "write `key = value`",
        _ if value.starts_with('(') || word.starts_with('(') => "write a list as [1, 2, 3]",
        _ if word.contains(' ') && word.split_whitespace().all(is_number) => {
            "put commas between the numbers"
        }
        _ if word.trim_start_matches('-').starts_with('.') || message.contains("mantissa") => {
            "write a number with digits on both sides of its point, as in 0.5"
        }
        _ if after.trim_end() == "," => "end the line without a comma",
        _ if after.starts_with(',') => "write a number as in 0.5, and a list as [1, 2, 3]",
        _ if message.contains("invalid float") || message.contains("integer") => {
            "write a plain number such as 0.5, in metres or degrees"
        }
        _ if message.contains("quoted") => "put words in quotes, and write numbers without units",
        _ => "check the brackets, commas and quotes here and just before",
    }
}

/// The problem, if a syntax error lies in or just after a number such as `0,03`.
///
/// The parser takes the comma for a separator, and complains about what follows it.
pub(super) fn for_decimal_comma(before: &str, after: &str) -> Option<String> {
    let line = [before, after].concat();
    let (_, number) = comma_numbers(&line).find(|&(start, number)| {
        let (left, right) = (&line[..start], &line[start + number.len()..]);
        let is_here = (start..=line.len() - right.trim_start().len()).contains(&before.len());
        // Inside a list, `1,5` alone is two sound numbers.
        let has_leading_zero = number.contains(",0") && !number.ends_with(",0");
        is_here && (left.trim_end().ends_with('=') || right.starts_with(';') || has_leading_zero)
    })?;
    Some(format!("`{number:.40}` has a decimal comma; {}", with_a_point(number)))
}

/// A hint for a list of the wrong length such as `[0,5, 1, 2]`, whose commas are of two kinds.
pub(super) fn for_commas_in_list(list: &str) -> Option<String> {
    let (_, number) = comma_numbers(list).next().filter(|_| list.contains(", "))?;
    let is_list = list.starts_with('[') && !list.contains(['=', '"', '\'']);
    is_list.then(|| format!("; if `{number:.40}` has a decimal comma, {}", with_a_point(number)))
}

fn with_a_point(number: &str) -> String {
    format!("write it with a point, as in {:.40}", number.replace(',', "."))
}

/// Each run of digits with one comma inside it, and where it starts.
fn comma_numbers(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let runs = text.split(|c: char| !c.is_ascii_digit() && !matches!(c, ',' | '.' | '-'));
    runs.map(|run| run.trim_matches(',')).filter_map(move |run| {
        let (whole, fraction) = run.trim_start_matches('-').split_once(',')?;
        (is_digits(whole) && is_digits(fraction))
            .then(|| (run.as_ptr().addr() - text.as_ptr().addr(), run))
    })
}

/// serde speaks of Rust's types.
pub(super) fn in_toml_words(message: &str) -> String {
    let Some((found, wanted)) =
        message.strip_prefix("invalid type: ").and_then(|m| m.rsplit_once(", expected "))
    else {
        return message.chars().take(2000).collect();
    };
    let found = match found.split_once(' ').unwrap_or((found, "")) {
        ("map", _) => "a table".into(),
        ("sequence", _) => "a list".into(),
        ("string", text) => format!("the text {}", text.chars().take(60).collect::<String>()),
        ("boolean", flag) => flag.into(),
        ("integer" | "floating", number) => {
            format!("the number {}", number.trim_start_matches("point "))
        }
        _ => found.to_owned(),
    };
    let wanted = match wanted {
        "a sequence" => "a list in [square brackets]",
        "a boolean" => "`true` or `false`",
        "a string" => "text in quotes",
        wanted => wanted,
    };
    format!("{found} does not fit here; write {wanted}")
}
