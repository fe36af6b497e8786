//! Hosting and joining on loopback, and the teacher's powers.

use super::*;
use crate::interact::Command;
use crate::room::Role;

fn class() -> (Seat, Seat) {
    let mut ada = Seat::hosting("Ada");
    let ben = Seat::joining("Ben", &mut ada);
    (ada, ben)
}

fn draw(seat: &mut Seat) {
    let stroke = Object::from(crate::geometry::Tube::default()).drawn_by("anyone");
    seat.participant.command(Command::Add(stroke.into()));
}

/// The tallest that these words stand in the window, as a share of its height.
fn height(seat: &Seat, words: &str) -> f32 {
    let places =
        seat.texts.iter().filter(|(text, at)| text == words && seat.window.contains_rect(*at));
    places.map(|(_, place)| place.height()).fold(0.0, f32::max) / seat.window.height()
}

fn in_headset() -> Input {
    Input { headset: Some(Default::default()), desk: None }
}

#[test]
fn the_invitation_is_shown_once_and_only_while_the_door_is_open() {
    let mut ada = Seat::hosting("Ada");
    let code = ada.overview().invitation.unwrap().1;
    let shown = |ada: &mut Seat, input: Input| {
        let world = ada.participant.frame(&input).draw_list;
        [ada.shows(&code), world.texts.iter().any(|sign| sign.text.contains(&code))]
    };
    assert_eq!(shown(ada.click("People"), Input::default()), [true, false]);
    assert_eq!(shown(ada.click("View").click("Projector window"), in_headset()), [false, true]);
    assert!(ada.view.projector && !ada.click("Projector window").click("People").view.projector);
    until([ada.click("Close the door")], |[ada]| ada.overview().rules.door_closed);
    assert_eq!(shown(ada.rest(), in_headset()), [false, false]);
}

#[test]
fn the_question_before_a_switch_says_where_the_work_is_kept() {
    let mut ada = Seat::new("Ada", SCENE);
    let (alone, tcp) = (Status::Alone, Status::Joined(crate::net::Transport::Tcp));
    for (status, keeps_backups, autosaved, words) in [
        (alone.clone(), false, false, "are lost, unless you save them first"),
        (alone, true, false, "in a backup file in Lissom's recovery folder"),
        (Status::Hosting, true, true, "in a backup file beside your save"),
        (tcp, false, false, "in a backup file on the host's computer"),
        (Status::Reconnecting, false, false, "Leave the room, and open “hose”?"),
    ] {
        let changed = true;
        let overview = Overview { status, keeps_backups, autosaved, changed, ..ada.overview() };
        ada.panel.requests.open(Some("hose".into()), &overview);
        assert!(ada.rest().shows(words), "{:?}", ada.texts);
    }
}

#[test]
fn the_view_page_hides_people() {
    let mut ada = Seat::new("Ada", SCENE);
    assert!(ada.click("View").click("Hide people").overview().hides_people);
}

#[test]
fn the_window_and_the_world_lead_with_the_link_and_the_room_page_takes_it() {
    let mut ada = Seat::hosting("Ada");
    ada.window.max.y = 720.0;
    let (address, code) = ada.overview().invitation.unwrap();
    let (page, fragment) = (format!("http://{address}/"), format!("#{code}"));
    let link = format!("{page}{fragment}");
    assert!(height(ada.rest(), &page) > 0.03 && height(&ada, &fragment) > 0.07 && ada.shows(&link));
    let world = ada.participant.frame(&in_headset()).draw_list;
    assert!(world.texts.iter().any(|sign| *sign.text == link));
    assert!(height(ada.click("Show it large"), &page) > 0.1 && height(&ada, &fragment) > 0.2);

    let mut ben = Seat::new("Ben", "");
    ben.press(Modifiers::COMMAND, Key::J).write(&link).press(Modifiers::NONE, Key::Enter);
    until([&mut ada, &mut ben], |[_, ben]| ben.shows("as a student"));
}

#[test]
fn without_browsers_they_show_the_address_and_code_but_not_the_teachers() {
    let mut ada = Seat::new("Ada", SCENE);
    let listen = Some(([127, 0, 0, 1], 0).into());
    ada.participant.host_with(Flags { listen, no_browser: true, ..Flags::default() });
    until([ada.click("Room").click("Host this scene")], |[ada]| ada.shows("Stop hosting"));
    ada.window.max.y = 720.0;
    let overview = ada.overview();
    let ((address, code), secret) =
        (overview.invitation.unwrap(), overview.teacher_code.unwrap().to_string());
    assert!(
        height(ada.rest(), &address) > 0.05 && height(&ada, &code) > 0.05 && !ada.shows(&secret)
    );
    let world = ada.participant.frame(&in_headset()).draw_list;
    assert!(
        world.texts.iter().any(|sign| sign.text.contains(&address) && sign.text.contains(&code))
    );

    assert!(height(ada.click("Show it large"), &address) > 0.15 && height(&ada, &code) > 0.2);
    let button = ada.press(Modifiers::NONE, Key::Escape).place("Hold to see");
    ada.point_at(button.center());
    assert!(ada.button(true).rest().shows(&secret) && !ada.button(false).rest().shows(&secret));
}

#[test]
fn hosting_keeps_the_scene_and_what_can_be_undone() {
    let mut ada = Seat::new("Ada", SCENE);
    ada.click("Objects").click("hose").type_beside("radius", "0.07").click("Room");
    ada.participant.command(crate::interact::RoomCommand::Host.into());
    ada.participant.command(Command::Undo);
    until([&mut ada], |[ada]| {
        ada.shows("Stop hosting") && ada.number("hose", "tube.radius") == 0.03
    });
    assert_eq!(ada.click("Redo").click("Stop hosting").number("hose", "tube.radius"), 0.07);
    assert_eq!(ada.overview().status, Status::Alone);
    ada.click("Host this scene");
    until([&mut ada], |[ada]| ada.overview().status == Status::Hosting);
    assert_eq!(ada.click("Undo").number("hose", "tube.radius"), 0.03);
}

#[test]
fn a_wrong_code_is_explained_and_only_it_needs_typing_again() {
    let mut ada = Seat::hosting("Ada");
    let (address, code) = ada.overview().invitation.unwrap();
    let mut ben = Seat::requesting_to_join("Ben", &address, "abc");
    assert!(ben.shows("4 to 64 characters"));
    ben.type_beside("Code", "not it");
    until([&mut ada, &mut ben], |[_, ben]| ben.shows("wrong room code"));
    ben.type_beside("Code", &code.to_uppercase());
    until([&mut ada, &mut ben], |[ada, ben]| ada.shows("2 people") && ben.shows("as a student"));
    assert!(!ben.shows("wrong room code") && ben.document().len() == 3);
}

#[test]
fn a_held_parameter_names_its_holder_and_the_teacher_takes_it_back() {
    let (mut ada, mut ben) = class();
    ada.click("Objects").click("hose");
    ben.click("Objects").click("hose").drag_beside("radius", 60.0);
    until([&mut ada, &mut ben], |[ada, ben]| {
        let shared = ada.value("hose", "tube.radius") == ben.value("hose", "tube.radius");
        shared && ada.beside("radius").iter().any(|(text, _)| text == "Ben")
    });
    let dragged = ben.number("hose", "tube.radius");
    let field = ada.beside("radius").pop().unwrap().1.center();
    ada.click_at(field).enter("9").click("+ opacity");
    assert!(ada.shows("someone else is holding that") && !ada.overview().can_undo);

    assert!(ada.click("2 people").shows("holds hose: tube radius"));
    ada.click_beside("Ben", "Take back");
    until([&mut ada, &mut ben], |[_, ben]| {
        ben.overview().me().holding.is_empty() && ben.shows("has taken back")
    });
    ben.point_at(ben.pointer + vec2(50.0, 0.0)).button(false);
    until([&mut ada, &mut ben], |both| {
        both.iter().all(|it| it.number("hose", "tube.radius") == dragged)
    });
}

#[test]
fn the_teacher_freezes_gathers_clears_resets_and_switches() {
    let (mut ada, mut ben) = class();
    draw(&mut ada);
    draw(&mut ben);
    assert!(!ben.click("2 people").shows("Freeze editing"));
    ada.click("2 people").click("Freeze editing").click("Gather everyone");
    until([&mut ada, &mut ben], |[ada, ben]| {
        ben.shows("has frozen editing")
            && ben.overview().eye.position == ada.overview().eye.position
    });
    let before = ben.document().len();
    ben.click("Objects").click("Delete").press(Modifiers::NONE, Key::Delete);
    assert_eq!(ben.document().len(), before);
    ada.click("Freeze editing");
    until([&mut ada, &mut ben], |[_, ben]| ben.overview().may_edit());

    draw(&mut ben);
    until([&mut ada, &mut ben], |[ada, ben]| {
        ben.participant.link().is_settled() && ada.document() == ben.document()
    });
    ada.click_beside("Ben", "More").click("Clear strokes").click("Erase them");
    until([&mut ada, &mut ben], |[_, ben]| ben.document().len() == 4 && ben.shows("stroke by Ada"));
    ada.click("Reset the scene").click("Reset");
    until([&mut ada, &mut ben], |[_, ben]| ben.document().len() == 3);
    ada.click("Scene").click("Limited bend").click("Go ahead");
    until([&mut ada, &mut ben], |[_, ben]| ben.shows("pencil"));
}

#[test]
fn the_teacher_closes_the_door_and_sends_someone_out() {
    let (mut ada, mut ben) = class();
    let (address, code) = ada.overview().invitation.unwrap();
    ada.click("2 people")
        .click("Close the door")
        .click_beside("Ben", "More")
        .click("Remove")
        .click("Send out");
    until([&mut ada, &mut ben], |[_, ben]| {
        ben.shows("You are out of the room: the teacher has removed you")
    });
    ben.click("Join");
    until([&mut ada, &mut ben], |[_, ben]| ben.shows("has closed the door"));
    ada.click("Close the door");
    until([&mut ada], |[ada]| !ada.overview().rules.door_closed);
    let mut cat = Seat::requesting_to_join("Cat", &address, &code);
    until([&mut ada, &mut cat], |[ada, _]| ada.shows("Cat"));
}

#[test]
fn the_teachers_code_gives_the_same_person_the_powers_and_a_wrong_one_costs_nothing() {
    let (mut ada, mut ben) = class();
    let me = ben.overview().me().id;
    ben.type_beside("Teacher's code", "a guess");
    until([&mut ada, &mut ben], |[_, ben]| {
        ben.shows("not the teacher's code") && ben.shows("as a student")
    });
    ben.type_beside("Teacher's code", &ada.overview().teacher_code.unwrap().to_string());
    until([&mut ada, &mut ben], |[_, ben]| ben.shows("as a teacher"));
    ben.click("2 people").click("Freeze editing");
    until([&mut ada, &mut ben], |[ada, _]| ada.overview().rules.frozen);
    let seen = ada.overview().people.pop().unwrap();
    assert_eq!((seen.id, seen.name.as_str(), seen.role), (me, "Ben", Role::Teacher));
}

#[test]
fn after_the_host_has_gone_a_copy_is_saved_and_the_work_goes_on() {
    let (mut ada, mut ben) = class();
    let (folder, scene) = (tempfile::tempdir().unwrap(), ada.document().clone());
    ada.click("Stop hosting").click("Close it");
    until([&mut ada, &mut ben], |[_, ben]| ben.shows("Carry on alone"));
    ben.click("Save a copy…").enter(&folder.path().join("kept").to_string_lossy());
    until([&mut ben], |[ben]| ben.shows("saved"));
    assert_eq!(crate::files::open(folder.path().join("kept.toml")).unwrap().document, scene);

    ben.click("Carry on alone").click("Objects").click("hose").type_beside("radius", "0.07");
    let link = ben.participant.link();
    assert!(
        link.status() == Status::Alone
            && link.is_settled()
            && ben.number("hose", "tube.radius") == 0.07
    );
}

#[test]
fn a_name_stays_one_line_of_text_and_pushes_no_button_out() {
    let mut ada = Seat::hosting("Ada");
    let name = "<b>**W**</b> {0} %s WWWWWWWWWWWWWWWWWWWW";
    let _ben = Seat::joining(name, &mut ada);
    ada.click("2 people");
    assert!(
        ada.place(name).height() < 24.0 && ada.place(name).right() < ada.place("Take back").left()
    );
    assert!(ada.place("More").right() < 380.0);
}
