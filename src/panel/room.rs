//! The Room page: hosting, joining and leaving.

use super::{invitation::InvitationCard, platform::Platform, toasts::Toasts};
use super::{requests::Requests, style};
use crate::interact::{Overview, RoomCommand};
use crate::room::limits;
use crate::session::{Invitation, Status, Transport, as_typed};
use egui::{Button, RichText, Ui};

/// What has been typed. It stays after a failure, so that one slip can be mended.
#[derive(Default)]
pub(super) struct Form {
    address: String,
    code: String,
    /// Absent until it has been filled in with the person's present name.
    name: Option<String>,
    teacher_code: String,
    focus_on_address: bool,
}

impl Form {
    pub fn focus_on_address(&mut self) {
        self.focus_on_address = true;
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        overview: &Overview,
        (card, toasts): (&mut InvitationCard, &mut Toasts),
        platform: &mut dyn Platform,
        requests: &mut Requests,
    ) {
        match overview.status {
            Status::Alone if platform.is_page() => {
                style::hint(
                    ui,
                    "You are working alone. To join a room, open the link that its host shows. To go \
                     back to the one that you were in, reload this page.",
                );
            }
            Status::Ended(_) if platform.is_page() => {
                style::hint(ui, "You are out of the room. Reload this page to join again.");
            }
            Status::Alone => {
                style::hint(ui, "You are working alone.");
                if ui.button("Host this scene").clicked() {
                    requests.send(RoomCommand::Host);
                }
                return self.join(ui, overview, platform, requests);
            }
            Status::Ended(_) => return self.join(ui, overview, platform, requests),
            Status::Hosting => hosting(ui, overview, card, toasts, requests),
            _ => self.joined(ui, overview, requests),
        }
        self.focus_on_address = false;
        platform.stop_room_discovery();
    }

    fn join(
        &mut self,
        ui: &mut Ui,
        overview: &Overview,
        platform: &mut dyn Platform,
        requests: &mut Requests,
    ) {
        style::heading(ui, "Join a room");
        let picked = self.nearby(ui, platform);
        ui.add_space(4.0);
        let name = self.name.get_or_insert_with(|| overview.me().name.clone());
        let fields = [
            ("Address", style::text_field(&mut self.address).hint_text("or paste a link")),
            ("Code", style::text_field(&mut self.code)),
            ("Your name", style::text_field(name).char_limit(limits::NAME)),
        ];
        let fields = fields.map(|(caption, field)| style::row(ui, caption, |ui| ui.add(field)).1);
        let entered = fields.iter().any(style::entered);
        // A pasted link, or a line as the host's terminal printed it, holds the code too.
        if fields[0].lost_focus()
            && let Some(whole) = Invitation::parse(&self.address)
        {
            (self.address, self.code) = (whole.address, whole.code.to_string());
        }
        let missing = [&self.address, &self.code].iter().position(|text| text.trim().is_empty());
        let wanted = match missing {
            _ if std::mem::take(&mut self.focus_on_address) => Some(0),
            _ if picked => Some(1),
            missing => missing.filter(|_| entered),
        };
        wanted.into_iter().for_each(|index| fields[index].request_focus());
        let (_, button) =
            style::row(ui, "", |ui| ui.add_enabled(missing.is_none(), style::main_button("Join")));
        if missing.is_none() && (entered || button.clicked()) {
            let join = RoomCommand::Join {
                address: self.address.clone(),
                code: self.code.clone(),
                name: name.clone(),
            };
            let warning = "Join the room? The changes to this scene are not saved.";
            requests.ask_if(
                super::question::is_unsaved(overview).then(|| warning.into()),
                "Go ahead",
                join,
            );
        }
    }

    /// Lists the rooms on this network, and says whether one was picked.
    fn nearby(&mut self, ui: &mut Ui, platform: &mut dyn Platform) -> bool {
        let Some(rooms) = platform.nearby_rooms() else {
            style::hint(ui, "Rooms cannot be listed here, but an address works.");
            return false;
        };
        let mut picked = false;
        if rooms.is_empty() {
            ui.horizontal(|ui| style::hint(ui, "Looking for rooms on this network…"));
        }
        for room in &rooms {
            let address = as_typed(&room.address);
            if style::item(ui, self.address == address, &room.title, address).clicked() {
                (self.address, picked) = (address.into(), true);
            }
        }
        picked
    }

    fn joined(&mut self, ui: &mut Ui, overview: &Overview, requests: &mut Requests) {
        let role = if overview.teaches() { "a teacher" } else { "a student" };
        style::hint(
            ui,
            match overview.status {
                Status::Joined(Transport::Tcp) => format!(
                    "You are in the room as {role}. UDP is blocked, so motion may be less smooth."
                ),
                Status::Joined(_) => format!("You are in the room as {role}."),
                _ => "Trying to get back into the room.".into(),
            },
        );
        if ui
            .button("Leave the room")
            .on_hover_text("You keep the scene, to work on alone")
            .clicked()
        {
            requests.send(RoomCommand::Leave);
        }
        if overview.teaches() {
            return;
        }
        style::heading(ui, "Are you a teacher?");
        let field = style::text_field(&mut self.teacher_code)
            .password(true)
            .hint_text("type it and press Enter");
        if style::entered(&style::row(ui, "Teacher's code", |ui| ui.add(field)).1) {
            requests.send(RoomCommand::TeacherCode(std::mem::take(&mut self.teacher_code)));
        }
    }
}

fn hosting(
    ui: &mut Ui,
    overview: &Overview,
    card: &mut InvitationCard,
    toasts: &mut Toasts,
    requests: &mut Requests,
) {
    let Some((address, code)) = &overview.invitation else { return };
    let exact = |text: &str| RichText::new(text).monospace().size(15.0);
    let line = |ui: &mut Ui, caption, text: &str| {
        style::row(ui, caption, |ui| ui.add(egui::Label::new(exact(text)).wrap()))
    };
    if let Some(link) = &overview.web_link {
        style::hint(ui, "You are hosting. Others open this link in a browser.");
        ui.add(egui::Label::new(exact(link)).wrap());
        style::hint(ui, "The Lissom program takes the link too, or these.");
    } else {
        style::hint(ui, "You are hosting. Others choose Room and type these.");
    }
    line(ui, "Address", as_typed(address));
    for other in overview.addresses.iter().filter(|other| *other != address) {
        line(ui, "or", as_typed(other));
    }
    line(ui, "Code", code);
    // The window may be on a projector, so this one shows only while it is pressed.
    style::row(ui, "Teacher's code", |ui| {
        let held = ui
            .add(Button::new("Hold to see").sense(egui::Sense::click_and_drag()))
            .is_pointer_button_down_on();
        overview
            .teacher_code
            .iter()
            .filter(|_| held)
            .for_each(|code| _ = ui.add(egui::Label::new(exact(&code.to_string())).wrap()));
    });
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        let size =
            style::main_button(if card.enlarged { "Show it small" } else { "Show it large" });
        card.enlarged ^= ui.add_enabled(!overview.rules.door_closed, size).clicked();
        if ui
            .button("Copy a link")
            .on_hover_text("To paste into a chat. It holds the code.")
            .clicked()
        {
            let whole = Invitation::parse(&format!("{} {code}", as_typed(address)));
            let (link, place) = match &overview.web_link {
                Some(link) => (link.clone(), "it opens in a browser"),
                None => {
                    (whole.map(|it| it.url()).unwrap_or_default(), "it goes in the Address field")
                }
            };
            ui.copy_text(link);
            toasts.notify(ui.ctx(), format!("copied the link; {place}"));
        }
        if ui.button("Stop hosting").clicked() {
            let warning = "Close the room? Everyone keeps the scene as it is, and can save a copy.";
            requests.ask_if(
                (overview.people.len() > 1).then(|| warning.into()),
                "Close it",
                RoomCommand::Leave,
            );
        }
    });
}
