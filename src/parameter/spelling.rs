//! Suggestions for misspelt words.

/// The end of a message about a misspelt word: the nearest `known` one, or else a list of them.
#[doc(hidden)]
pub fn suggest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 40;
    let known: Vec<&str> = known.into_iter().collect();
    // Comparing takes time, and a room passes on whatever anyone sends.
    let typed = typed.chars().take(200).collect::<String>().to_lowercase();
    let similarity = |word: &str| strsim::jaro_winkler(&typed, &word.to_lowercase());
    match known.iter().max_by(|a, b| similarity(a).total_cmp(&similarity(b))) {
        None => "there is none to choose from".into(),
        Some(word) if similarity(word) > 0.8 => format!("did you mean `{}`?", word.escape_debug()),
        Some(_) => {
            let listed = known.iter().take(MOST_LISTED).map(|w| format!("`{}`", w.escape_debug()));
            format!("use one of {}", listed.collect::<Vec<_>>().join(", "))
        }
    }
}

/// The end of a message about a misspelt word: the nearest `known` one, or else a list of them.
#[deprecated(note = "an internal helper, whose wording may change; use the `strsim` crate")]
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    suggest(typed, known)
}
