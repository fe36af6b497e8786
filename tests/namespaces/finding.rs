//! Where a room listens, and how it is found.

use crate::network::{HOST, HOST_AGAIN};
use crate::{ROOM, bots, on_a_network, rig::*, serve};
use lissom::{app::hosting::Flags, net::Browser};

#[test]
fn a_room_is_listed_once_multicast_gets_through_and_until_it_closes() {
    on_a_network(|network| {
        network.drop_packets("meta pkttype multicast");
        let mut browser = Browser::start().unwrap();
        let server = serve(network, HOSE, &[]);
        let (mut ada, mut ben) = (join(HOST, "Ada"), join(HOST, "Ben"));
        drag_and_watch(&mut ada, &mut ben, 1.0);
        assert_eq!(browser.rooms(), []);

        network.mend();
        wait(|| !browser.rooms().is_empty());
        let [room] = &browser.rooms()[..] else { panic!("{:?}", browser.rooms()) };
        assert_eq!(room.title, "Hoses");
        assert_eq!(names_around(&join(&room.address, "Cy")), ["Ada", "Ben"]);

        server.signal("INT");
        wait(|| browser.rooms().is_empty());
    });
}

#[test]
fn a_room_is_reached_and_listed_only_where_it_listens() {
    on_a_network(|network| {
        let listening =
            |on| Process::start(network.serve().args(["bezier", "--code", CLASS, "--listen", on]));
        let rooms = ["127.0.0.1", "8000", "192.0.2.3:8001"].map(listening);
        let printed = rooms.each_ref().map(|room| room.invitation().0);
        assert_eq!(printed, ["127.0.0.1:7457", "192.0.2.2:8000", "192.0.2.3:8001"]);
        rooms[1].says(&format!("also at {HOST_AGAIN}:8000"));

        let mut browser = Browser::start().unwrap();
        bots(1, 1).finish().assert_failed_with(&format!("no answer from {ROOM}"));
        wait(|| browser.rooms().len() >= 2);
        assert_eq!(browser.rooms().len(), 2);
        for room in browser.rooms() {
            assert!(try_join(&room.address, CLASS, "Ada").is_ok(), "{room:?}");
        }

        listening("192.0.2.1:8002").finish().assert_failed_with("an address of this machine");
    });
}

#[test]
fn a_second_window_on_one_machine_hosts_on_another_port() {
    on_a_network(|_| {
        let flags = Flags::default();
        let (first, _) = flags.link(None, true, "Ada").unwrap();
        assert_eq!(first.invitation().unwrap().address, "192.0.2.1:7457");
        let (mut second, _) = flags.link(None, false, "Ben").unwrap();
        flags.start_hosting(&mut second).unwrap();
        let invitation = second.invitation().unwrap();
        let guest = try_join(&invitation.address, &invitation.code.to_string(), "Cy").unwrap();
        assert_eq!(names_around(&guest), ["Ben"]);
    });
}
