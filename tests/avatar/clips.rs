//! The CSV files that the motion capture examples read and write.

use crate::mocap_clips::{self, Frame, INPUTS, columns};
use lissom::avatar::{Body, Presence};

const ROW: &str = "0,0,1.6,0,0,0,0,1,-0.2,1.2,-0.3,0,0,0,1,0.2,1.2,-0.3,0,0,0,1";

fn header() -> String {
    columns()[..INPUTS].join(",")
}

fn read(text: &str) -> Result<Vec<Presence>, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let frames = mocap_clips::read(file.path(), INPUTS).map_err(|error| format!("{error:#}"))?;
    Ok(frames.iter().map(|frame: &Frame| frame.presence).collect())
}

#[test]
fn a_clip_reads_the_same_however_it_was_saved() {
    let (header, spaced) = (header(), ROW.replace(',', " , "));
    let clean = read(&format!("{header}\n{ROW}\n{ROW}\n")).unwrap();
    assert_eq!(clean.len(), 2);
    assert_eq!(clean[0].hands[1].unwrap().wrist.position.to_array(), [0.2, 1.2, -0.3]);
    for text in [
        format!("\u{feff}{header}\r\n{ROW}\r\n{ROW}"),
        format!("\n{header}\n\n{ROW}\n  \n{spaced}\n,,,\n\n"),
        format!("\"{}\",note\n{ROW},not a number\n{ROW},,\n", header.replace(',', "\",\"")),
        format!("\u{feff}{ROW}\r{ROW}\r"),
    ] {
        assert_eq!(read(&text).as_ref(), Ok(&clean), "{text:?}");
    }
}

#[test]
fn the_output_has_a_row_a_frame_and_a_later_frame_changes_no_earlier_one() {
    let output = |text: &str| {
        let (file, mut out) = (tempfile::NamedTempFile::new().unwrap(), Vec::new());
        std::fs::write(&file, text).unwrap();
        let frames = mocap_clips::read(file.path(), INPUTS).unwrap();
        mocap_clips::write(&mut out, Body::new(), &frames).unwrap();
        String::from_utf8(out).unwrap()
    };
    let later = ROW.replacen('0', "0.1", 1).replace("1.2", "1.4");
    let (short, long) = (output(ROW), output(&format!("{ROW}\n{later}")));
    let rows: Vec<&str> = long.lines().collect();
    assert_eq!(
        rows[0],
        "lshoulder_x,lshoulder_y,lshoulder_z,rshoulder_x,rshoulder_y,rshoulder_z,\
         lelbow_x,lelbow_y,lelbow_z,relbow_x,relbow_y,relbow_z"
    );
    assert!(rows.len() == 3 && rows[1] != rows[2] && long.starts_with(&short));
    let cells: Vec<f32> = rows[1].split(',').map(|cell| cell.parse().unwrap()).collect();
    assert!(cells.len() == 12 && cells[0] < 0.0 && cells[3] > 0.0 && cells[7] < cells[1]);
}

#[test]
fn an_empty_wrist_is_one_that_is_not_tracked() {
    let frames = read(&ROW.replace("-0.2,1.2,-0.3,0,0,0,1", ",,,,,,")).unwrap();
    assert!(frames[0].hands[0].is_none() && frames[0].hands[1].is_some());
}

#[test]
fn a_bad_clip_is_refused_by_line_and_column() {
    let header = header();
    for (text, expected) in [
        (String::new(), "is empty"),
        (format!("{header}\r\n\r\n{}", ROW.replace("1.6", "tall")), ":3: `head_y` is `tall`"),
        (format!("{header}\n{ROW}\n{}", ROW.replace("1.6", "nan")), ":3: `head_y` is `nan`"),
        (format!("{header}\n0,1,2\n"), ":2: found 3 columns, but a row needs 22"),
        (header.replace(',', ";"), "with commas between"),
        (header.replace("head_qx", "head_qw"), ":1: column 5 is `head_qw`, but must be `head_qx`"),
        (ROW.replacen("0,0,0,1", "0,0,0,0", 1), "`head_qx` to `head_qw` have no length"),
    ] {
        let error = read(&text).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}
