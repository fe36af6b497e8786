//! A student's side of a lesson, on a phone.

use crate::rig::{Browser, Host, View};
use lissom::net::Order;
use serde_json::json;

#[test]
fn a_phone_follows_the_course_answers_its_poll_and_gets_an_exercise() {
    let host = Host::serve("course");
    let mut teacher = host.teacher();
    let viewport = json!({ "width": 360, "height": 640 });
    let mut phone =
        Browser::chromium_with(json!({ "viewport": viewport, "isMobile": true, "hasTouch": true }));
    assert_eq!(phone.join(&host.link(), "Ada").handed_in, None);
    let is_in_view =
        |it: Option<lissom::glam::Vec2>| it.is_some_and(|it| it.abs().max_element() < 1.0);
    let mut go_to = |phone: &mut Browser, step| -> View {
        teacher.teach(Order::Step(step));
        teacher.pump();
        phone.until("the step", |view| view.step == step);
        let mut last = None;
        crate::rig::wait_for("the view to rest", || {
            let view = phone.settle();
            let now = view
                .widgets
                .first()
                .map(|it| it.window)
                .or(view.handles.first().map(|it| it.window));
            (std::mem::replace(&mut last, now) == now).then_some(view)
        })
    };

    let poll = go_to(&mut phone, 6);
    assert!(poll.widgets.len() == 4 && poll.widgets.iter().all(|it| is_in_view(it.window)));
    let third = poll.widgets.iter().find(|it| it.answers == Some(2)).unwrap();
    let [x, y] = phone.pixel(third.window.unwrap()).into();
    phone.run(&format!("await page.touchscreen.tap({x}, {y})"));
    let votes = json!([0, 0, 1, 0]);
    phone.until("her answer", |view| view.objects.iter().any(|it| it["poll"]["votes"] == votes));
    phone.screenshot("phone-poll");

    let exercise = go_to(&mut phone, 8);
    assert_eq!((exercise.handed_in, exercise.handles.len()), (Some(false), 4));
    assert!(exercise.handles.iter().all(|it| is_in_view(it.window)));
    phone.screenshot("phone-exercise");
}
