//! What a formula may say, and what is said of one that is wrong.

use super::{assert_refused, place, scene_of};
use lissom::document::{Document, Object};
use lissom::geometry::Sphere;
use lissom::parameter::Invalid;

fn with(formula: &str) -> Result<Document, Invalid> {
    let ball =
        |name| Object::from(Sphere::default().radius(0.5)).name(name).position([1.0, 2.0, 2.0]);
    let reader = ball("it").formulas([("position.x", formula)]);
    let others = ["ball", "θ", "time", "min", "Ada's ball", "e"].map(ball);
    Document::new(Default::default(), others.into_iter().chain([reader]))
}

#[test]
fn formulas_mean_what_they_do_on_a_blackboard() {
    let cases = [
        ("1/2", 0.5),
        ("-2^2", -4.0),
        ("(-2)^2", 4.0),
        ("2^-1 * 4", 2.0),
        ("2^3^2", 512.0),
        ("2 ** 3", 8.0),
        ("8 - 3 - 2", 3.0),
        ("8 / 4 / 2", 1.0),
        ("1 + 2 * 3 - -4", 11.0),
        ("-1 % 3", 2.0),
        ("\t+ .5 + 2. +\n1e2 + 1E-1 ", 102.6),
        ("2 × 3 − 1", 5.0),
        ("1 + 1 == 2 && 3 >= 4 || !0", 1.0),
        ("(1 < 2) + (2 <= 2) + (1 > 2) + (1 != 1) + (1 && 0)", 2.0),
        ("sin(30) + cos(60) + tan (45)", 2.0),
        ("asin(1) + acos(-1.0001) + atan(1) + atan2(1, -1)", 450.0),
        ("degrees(pi) + radians(180) / pi", 181.0),
        ("sqrt(16) + abs(-2) + ln(exp(3)) + sign(-5) + sign(0)", 8.0),
        ("floor(-0.5) + ceil(0.1) + round(2.6) + fract(-0.25)", 3.75),
        ("max(1, min(5, clamp(9, 2, 3)))", 3.0),
        ("clamp(1, 3, 2)", 2.0),
        ("mix(2, 4, 1.5) + smoothstep(0, 4, 1) + if(0, 1 / 0, 10)", 15.15625),
        ("length(ball) + distance([1,0,0], [4, 4, 0])", 8.0),
        ("dot(ball, [1, 1, 1]) + cross([1, 0, 0], [0, 1, 0]).z", 6.0),
        ("angle([1, 0, 0], [1, 1, 0]) + normalize(ball * 2).x * 3", 46.0),
        ("-(ball + [0, 1, 0]).y^2", -9.0),
        ("θ.y + 'time'.y + min(min.y, 9) + 'Ada''s ball'.radius + 2*e.x", 8.5),
    ];
    for (formula, expected) in cases {
        let document = with(formula).unwrap_or_else(|error| panic!("{formula}: {error}"));
        let found = place(&scene_of(&document), "it").x;
        assert!((found - expected).abs() < 1e-4, "{formula} gave {found}");
    }
}

#[test]
fn a_mistake_is_told_with_its_cause() {
    let cases = [
        ("", "ends where it needs a number, a name or `(`"),
        ("1 +", "ends where it needs a number"),
        ("(1", "ends where it needs an operator or `)`"),
        ("1)", "needs an operator such as `*` at `)`"),
        ("2 time", "needs an operator such as `*` at `time`"),
        ("0,5", "at `,5`"),
        ("0 < time < 1", "join comparisons with `&&`"),
        ("time = 1", "use `==`"),
        ("'ball", "`'` to close the name"),
        ("‘ball’.x", "wrong quotes"),
        ("sine(1)", "did you mean `sin`?"),
        ("clamp(1, 2)", "needs 3 values, not 2, in `clamp`"),
        ("(1, 2, 3)", "write a point as `[x, y, z]`"),
        ("bal.x", "did you mean `ball`?"),
        ("'Adas ball'.x", "did you mean `'Ada''s ball'`?"),
        ("tme", "time"),
        ("radius", "write `self.radius`"),
        ("ball.radus", "did you mean `radius`?"),
        ("ball.roughness", "give `roughness` one"),
        ("ball", "gives a point, but sets one number"),
        ("length(1)", "gives `length` a number, but it needs a point"),
        ("[ball, 0, 0].x", "has a point inside"),
        ("along(ball, 0).x", "not an object with a path"),
        ("along(1, 0).x", "needs an object and a number"),
    ];
    for (formula, cause) in cases {
        let error = with(formula).expect_err(formula);
        assert_eq!(error.param.as_str(), "object.6.formulas.position.x");
        assert!(error.problem.contains(cause), "{formula}: {error}");
    }
}

#[test]
fn a_mistake_in_a_file_has_its_line_however_its_key_is_written() {
    for key in ["position.y", "'position.y'"] {
        let scene = format!("[[object]]\n[object.formulas]\nscale = '1'\n{key} = 'nobody'");
        assert_refused(&scene, "test.toml:4:");
    }
    assert_refused("[[object]]\nformulas.position = [0, 'time', 0]", "a formula in quotes");
    assert_refused("[[object]]\nformulas = 'time'", "a table such as");
    assert_refused("[[object]]\nformulas.position = '1'", "gives one number, but sets a point");
    assert_refused("[[object]]\nsphere = {}\nformulas.radus = '1'", "did you mean `radius`?");
}

#[test]
fn what_is_past_a_limit_is_refused_on_a_small_stack() {
    let check = || {
        let nested = |depth| format!("{}time{}", "abs(".repeat(depth), ")".repeat(depth));
        let within = [nested(16), "-".repeat(199) + "1", "1^".repeat(99) + "1"];
        within.iter().for_each(|formula| _ = with(formula).unwrap());
        let past = [
            (nested(17), "over 16 deep"),
            ("(".repeat(1 << 20), "over 16 deep"),
            ("-".repeat(1 << 20), "over 200 terms"),
            ("1^".repeat(1 << 20), "over 200 terms"),
            ("1+".repeat(100) + "1", "over 200 terms"),
            (" ".repeat(1000) + "1", "at most 1000 characters"),
            ("1".repeat(201), "over 200 characters"),
            ("a".repeat(1 << 20), "over 200 characters"),
        ];
        for (formula, cause) in past {
            let problem = with(&formula).unwrap_err().problem;
            assert!(problem.contains(cause) && problem.len() < 200, "{problem}");
        }
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(check).unwrap().join().unwrap();

    let fields = |count, formula: &str| {
        let each: String = (0..count).map(|at| format!("fields.f{at} = '{formula}'\n")).collect();
        format!("[[object]]\nlabel = {{}}\n{each}")
    };
    assert_refused(&fields(65, "1"), "at most 64");
    assert_refused(&fields(6, &("1+".repeat(99) + "1")), "at most 1000");
}

#[test]
fn no_jumble_of_words_panics() {
    let words = [
        "1", "-", "+", "^", "*", "(", ")", "(", ")", "[", "]", ",", ", ", ".", ".x", "'", " ", "<",
        "!", "ball", "θ", "self", "time", "radius", "mix(", "length(", "along(", "−", "e",
    ];
    let (mut random, mut valid) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..20_000 {
        let formula: String =
            (0..random.usize(1..9)).map(|_| words[random.usize(..words.len())]).collect();
        if let Ok(document) = with(&formula) {
            assert!(place(&scene_of(&document), "it").is_finite(), "{formula}");
            valid += 1;
        }
    }
    assert!(valid > 100, "{valid}");
}
