//! The class as a spreadsheet: a row for each student, with attendance, hand-ins and answers.

use crate::document::{Document, Shape};
use crate::room::Attendee;
use std::borrow::Cow;

/// CSV in UTF-8. `stems` are those of each student's files.
pub(super) fn of(students: &[Attendee], stems: &[String], scene: &Document) -> Vec<u8> {
    let set = scene.exercises().into_iter().map(|exercise| exercise.name);
    let exercises = distinct(set.chain(scene.copies().map(|(_, copy)| copy.of.clone())));
    let asked = scene.objects().filter_map(|(_, object)| match &object.shape {
        Shape::Poll(poll) => Some(poll.question.clone()),
        _ => None,
    });
    let questions =
        distinct(asked.chain(students.iter().flat_map(|it| it.answers.keys().cloned())));

    let mut headings = ["name", "file", "arrived (UTC)", "last seen (UTC)", "minutes", "group"]
        .map(String::from)
        .to_vec();
    headings.extend(
        exercises
            .iter()
            .flat_map(|it| [format!("handed in: {it}"), format!("handed in at (UTC): {it}")]),
    );
    headings.extend(questions.iter().cloned());
    let row = |(student, stem): (&Attendee, &String)| {
        let own =
            || scene.copies().map(|(_, copy)| copy).filter(|copy| copy.is_owned_by(&student.name));
        let group = student.group.or_else(|| own().find_map(|copy| copy.group));
        let minutes =
            (student.arrived > 0).then(|| format!("{:.1}", student.seconds as f64 / 60.0));
        let mut row = vec![as_text(&student.name).into(), as_text(&format!("{stem}.toml")).into()];
        row.extend([date(student.arrived), date(student.last_seen), minutes.unwrap_or_default()]);
        row.push(group.map(|group| group.to_string()).unwrap_or_default());
        for exercise in &exercises {
            let is_in = own().any(|copy| copy.of == *exercise && copy.handed_in);
            let when = student.handed_in.get(exercise).filter(|_| is_in);
            row.extend([if is_in { "yes" } else { "no" }.into(), date(when.copied().unwrap_or(0))]);
        }
        let answer = |question| student.answers.get(question).map(|it| as_text(it).into());
        row.extend(questions.iter().map(|question| answer(question).unwrap_or_default()));
        row
    };
    // Without a byte-order mark, Excel reads UTF-8 as another encoding.
    let mut table = csv::Writer::from_writer(Vec::from("\u{feff}"));
    let headings = headings.iter().map(|heading| as_text(heading).into()).collect();
    for row in [headings].into_iter().chain(students.iter().zip(stems).map(row)) {
        table.write_record::<Vec<String>, _>(row).expect("rows of one length fit in memory");
    }
    table.into_inner().expect("memory takes what is written to it")
}

fn distinct(all: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    all.filter(|item| seen.insert(item.clone())).collect()
}

/// With `'` before what a spreadsheet would run as a formula, or show as another number or a date.
fn as_text(text: &str) -> Cow<'_, str> {
    let is_plain_number = text.len() < 12
        && text.parse::<f64>().is_ok_and(|number| number.is_finite() && number.to_string() == text);
    let is_numeric = text.contains(|it: char| it.is_ascii_digit())
        && text.chars().all(|it| it.is_ascii_digit() || " .,:/-%$()eE".contains(it));
    // Where lists are separated by semicolons, a cell may begin after one.
    let is_formula =
        |part: &str| part.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_plain_number || !is_numeric && !text.split(';').any(is_formula) {
        return text.into();
    }
    let guard = |(at, part)| {
        if is_formula(part) || at == 0 && is_numeric {
            format!("'{part}")
        } else {
            String::from(part)
        }
    };
    text.split(';').enumerate().map(guard).collect::<Vec<_>>().join(";").into()
}

/// As spreadsheets read it, or nothing for 0.
fn date(seconds: u64) -> String {
    let known = i64::try_from(seconds).ok().filter(|seconds| *seconds > 0);
    let Some(at) = known.and_then(|it| time::OffsetDateTime::from_unix_timestamp(it).ok()) else {
        return String::new();
    };
    format!("{} {:02}:{:02}:{:02}", at.date(), at.hour(), at.minute(), at.second())
}
