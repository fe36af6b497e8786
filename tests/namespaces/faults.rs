//! Networks that lose and block packets.

use crate::network::HOST_AGAIN;
use crate::{ROOM, bots, on_a_network, rig::*, serve};
use lissom::net::{Event, Link, Progress, Status, Transport};
use std::time::{Duration, Instant};

#[test]
fn a_class_converges_at_20_percent_loss() {
    on_a_network(|network| {
        let _server = serve(network, HOSE, &[]);
        network.lose(20);
        let report = bots(8, 5).finish().json();
        assert!(report["joined"] == 8 && report["converged"] == true, "{report}");
        assert!(report["grants"].as_u64() > Some(0), "{report}");
        // Motion makes two journeys, so 64% of it arrives by UDP.
        assert!(report["pose_hz"].as_f64() > Some(3.0), "{report}");
    });
}

#[test]
fn where_udp_is_blocked_a_typed_address_joins_by_tcp_within_3_seconds() {
    on_a_network(|network| {
        let _server = serve(network, HOSE, &[]);
        network.drop_packets("meta l4proto udp");
        network.drop_packets("ip daddr 224.0.0.0/4");
        let timed = |name| {
            let start = Instant::now();
            (join(ROOM, name), start.elapsed())
        };
        let [(mut ada, first), (mut ben, second), (_, third)] = ["Ada", "Ben", "Cy"].map(timed);
        // The quickest, since a crowded machine may stall for a moment.
        let quickest = first.min(second).min(third);
        assert!(quickest < Duration::from_secs(3), "{quickest:?}");
        assert_eq!(ada.status(), Status::Joined(Transport::Tcp));
        drag_and_watch(&mut ada, &mut ben, 1.0);

        network.lose(5);
        let report = bots(3, 2).finish().json();
        assert!(report["over_tcp"] == 3 && report["converged"] == true, "{report}");
    });
}

#[test]
fn where_tcp_is_blocked_udp_is_enough() {
    on_a_network(|network| {
        let _server = serve(network, HOSE, &[]);
        network.drop_packets("meta l4proto tcp");
        assert_eq!(join(ROOM, "Ada").status(), Status::Joined(Transport::Quic));
    });
}

#[test]
fn udp_that_is_blocked_during_the_lesson_gives_way_to_tcp() {
    on_a_network(|network| {
        let _server = serve(network, HOSE, &[]);
        let (mut ada, mut ben) = (join(ROOM, "Ada"), join(ROOM, "Ben"));
        let before = ada.me();
        network.drop_packets("meta l4proto udp");
        drag_and_watch(&mut ada, &mut ben, 1.0);
        assert_eq!((ada.me(), ada.status()), (before, Status::Joined(Transport::Tcp)));
        assert_eq!(names_around(&ben), ["Ada"]);
    });
}

#[test]
fn a_room_of_500_ribbons_is_joined_at_5_percent_loss_while_the_others_keep_moving() {
    on_a_network(|network| {
        let ribbon = |number| {
            let point = |step| format!("[{}.125, 1.{step:03}, -{number}.375]", step % 7);
            let points: Vec<_> = (0..200).map(point).collect();
            format!("[[object]]\nribbon = {{ through = [{}] }}\n", points.join(", "))
        };
        let _server = serve(network, &(0..500).map(ribbon).collect::<String>(), &[]);
        let (mut ada, mut ben) = (join(ROOM, "Ada"), join(ROOM, "Ben"));
        let updates = |ben: &Link| ben.others().next().map_or(0, |ada| ada.updates);
        until([&mut ada, &mut ben], |[_, ben]| updates(ben) > 0);

        network.lose(5);
        let (updates_before, bytes_before, mut frames) = (updates(&ben), network.bytes(), 0);
        let (late, steps) = join_late(ROOM, [&mut ada, &mut ben], || frames += 1);
        assert!(late.confirmed().len() == 500 && late.confirmed() == ada.confirmed());
        assert!(network.bytes() - bytes_before > 1_000_000);
        let midway = |step: &Progress| matches!(step, Progress::Scene { done: 1.., total: 500 });
        assert!(steps.iter().any(midway), "{steps:?}");
        let seen = updates(&ben) - updates_before;
        assert!(seen > frames / 3, "Ben saw {seen} of Ada's {frames} frames");
    });
}

#[test]
fn someone_who_drops_without_a_goodbye_returns_as_one_avatar() {
    on_a_network(|network| {
        let _server = serve(network, HOSE, &[]);
        let (mut ada, mut ben) = (join(HOST_AGAIN, "Ada"), join(ROOM, "Ben"));
        let before = (ada.me(), ada.seat());
        drag_and_watch(&mut ada, &mut ben, 1.0);

        // For a second; until she notices; and until the room notices too.
        let outages: [fn(Duration, &Link, &Link) -> bool; 3] = [
            |time, _, _| time > Duration::from_secs(1),
            |_, ada, _| ada.status() == Status::Reconnecting,
            |_, _, ben| ben.others().count() == 0,
        ];
        for (is_over, x) in outages.into_iter().zip([2.0, 3.0, 4.0]) {
            network.drop_packets(&format!("ip saddr {HOST_AGAIN}"));
            network.drop_packets(&format!("ip daddr {HOST_AGAIN}"));
            let start = Instant::now();
            move_tip(&mut ada, x);
            until([&mut ada, &mut ben], |[ada, ben]| is_over(start.elapsed(), ada, ben));
            assert_ne!(tip_of(ben.confirmed()), at(x));

            network.mend();
            until([&mut ada, &mut ben], |[_, ben]| {
                assert!(ben.others().count() <= 1);
                tip_of(ben.confirmed()) == at(x)
            });
            assert_eq!((ada.me(), ada.seat()), before);
            assert_eq!(names_around(&ben), ["Ada"]);
            drag_and_watch(&mut ada, &mut ben, -x);
        }
        assert!(!ben.events().contains(&Event::ConnectionLost));
    });
}
