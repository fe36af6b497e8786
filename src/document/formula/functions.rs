//! What formulas compute with: numbers and points, and the operators and functions on them.

use glam::DVec3;

/// The value of a formula, or of a part of one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Amount {
    Number(f64),
    /// Or any other three numbers, such as a colour.
    Point(DVec3),
}

impl Amount {
    pub const UNKNOWN: Self = Self::Number(f64::NAN);

    /// A number stands for three of itself.
    pub fn point(self) -> DVec3 {
        match self {
            Self::Number(number) => DVec3::splat(number),
            Self::Point(point) => point,
        }
    }

    pub fn is_point(self) -> bool {
        matches!(self, Self::Point(_))
    }
}

#[derive(Debug)]
pub(super) struct Function {
    pub name: &'static str,
    pub arity: usize,
    rule: Rule,
}

/// Arguments past a function's arity are zero.
#[derive(Debug)]
enum Rule {
    /// Of numbers, or of x, y and z in turn if any argument is a point.
    Each(fn([f64; 3]) -> f64),
    Points(fn([DVec3; 3]) -> Amount),
    /// Makes a point of three numbers.
    Gather,
}

impl Function {
    /// None if an argument is of the wrong type.
    pub fn apply(&self, arguments: &[Amount]) -> Option<Amount> {
        let points = arguments.iter().filter(|argument| argument.is_point()).count();
        let all = [0, 1, 2].map(|index| arguments.get(index).map_or(DVec3::ZERO, |it| it.point()));
        let along = |axis: usize| all.map(|argument| argument[axis]);
        match self.rule {
            Rule::Each(rule) if points == 0 => Some(Amount::Number(rule(along(0)))),
            Rule::Each(rule) => Some(Amount::Point([0, 1, 2].map(|axis| rule(along(axis))).into())),
            Rule::Points(rule) => (points == self.arity).then(|| rule(all)),
            Rule::Gather => (points == 0).then(|| Amount::Point(along(0).into())),
        }
    }

    /// Why it refused its arguments.
    pub fn complaint(&self) -> String {
        match self.rule {
            Rule::Points(_) => format!("gives `{}` a number, but it needs a point", self.name),
            _ => "has a point inside `[x, y, z]`; take one number of it, as in `ball.x`".into(),
        }
    }

    /// An operator is known by its sign and its arity.
    pub fn operator(sign: &str, arity: usize) -> &'static Self {
        let found = OPERATORS.iter().find(|it| (it.name, it.arity) == (sign, arity));
        found.expect("the grammar has no other operators")
    }
}

const fn each(name: &'static str, arity: usize, rule: fn([f64; 3]) -> f64) -> Function {
    Function { name, arity, rule: Rule::Each(rule) }
}

const fn of_points(name: &'static str, arity: usize, rule: fn([DVec3; 3]) -> Amount) -> Function {
    Function { name, arity, rule: Rule::Points(rule) }
}

static OPERATORS: &[Function] = &[
    each("-", 1, |[a, ..]| -a),
    each("!", 1, |[a, ..]| (a == 0.0).into()),
    each("+", 2, |[a, b, _]| a + b),
    each("-", 2, |[a, b, _]| a - b),
    each("*", 2, |[a, b, _]| a * b),
    each("/", 2, |[a, b, _]| a / b),
    each("%", 2, |[a, b, _]| a.rem_euclid(b)),
    each("^", 2, |[a, b, _]| a.powf(b)),
    each("<", 2, |[a, b, _]| (a < b).into()),
    each("<=", 2, |[a, b, _]| (a <= b).into()),
    each(">", 2, |[a, b, _]| (a > b).into()),
    each(">=", 2, |[a, b, _]| (a >= b).into()),
    each("==", 2, |[a, b, _]| (a == b).into()),
    each("!=", 2, |[a, b, _]| (a != b).into()),
    each("&&", 2, |[a, b, _]| (a != 0.0 && b != 0.0).into()),
    each("||", 2, |[a, b, _]| (a != 0.0 || b != 0.0).into()),
    of_points(".x", 1, |[a, ..]| Amount::Number(a.x)),
    of_points(".y", 1, |[a, ..]| Amount::Number(a.y)),
    of_points(".z", 1, |[a, ..]| Amount::Number(a.z)),
    Function { name: "[]", arity: 3, rule: Rule::Gather },
];

/// Angles are in degrees, as everywhere in a scene.
pub(super) static FUNCTIONS: &[Function] = &[
    each("sin", 1, |[a, ..]| a.to_radians().sin()),
    each("cos", 1, |[a, ..]| a.to_radians().cos()),
    each("tan", 1, |[a, ..]| a.to_radians().tan()),
    // Rounding takes the law of cosines just past 1 when a limb is straight.
    each("asin", 1, |[a, ..]| a.clamp(-1.0, 1.0).asin().to_degrees()),
    each("acos", 1, |[a, ..]| a.clamp(-1.0, 1.0).acos().to_degrees()),
    each("atan", 1, |[a, ..]| a.atan().to_degrees()),
    each("atan2", 2, |[y, x, _]| y.atan2(x).to_degrees()),
    each("radians", 1, |[a, ..]| a.to_radians()),
    each("degrees", 1, |[a, ..]| a.to_degrees()),
    each("sqrt", 1, |[a, ..]| a.sqrt()),
    each("exp", 1, |[a, ..]| a.exp()),
    each("ln", 1, |[a, ..]| a.ln()),
    each("abs", 1, |[a, ..]| a.abs()),
    each("sign", 1, |[a, ..]| if a == 0.0 { 0.0 } else { a.signum() }),
    each("floor", 1, |[a, ..]| a.floor()),
    each("ceil", 1, |[a, ..]| a.ceil()),
    each("round", 1, |[a, ..]| a.round()),
    each("fract", 1, |[a, ..]| a - a.floor()),
    each("min", 2, |[a, b, _]| a.min(b)),
    each("max", 2, |[a, b, _]| a.max(b)),
    each("clamp", 3, |[a, low, high]| a.max(low).min(high)),
    each("mix", 3, |[a, b, t]| a * (1.0 - t) + b * t),
    each("smoothstep", 3, |[low, high, a]| {
        let t = ((a - low) / (high - low)).clamp(0.0, 1.0);
        t * t * (3.0 - 2.0 * t)
    }),
    each("if", 3, |[test, yes, no]| if test != 0.0 { yes } else { no }),
    of_points("length", 1, |[a, ..]| Amount::Number(a.length())),
    of_points("distance", 2, |[a, b, _]| Amount::Number(a.distance(b))),
    of_points("dot", 2, |[a, b, _]| Amount::Number(a.dot(b))),
    of_points("cross", 2, |[a, b, _]| Amount::Point(a.cross(b))),
    of_points("normalize", 1, |[a, ..]| Amount::Point(a.normalize_or_zero())),
    of_points("angle", 2, |[a, b, _]| {
        Amount::Number(a.cross(b).length().atan2(a.dot(b)).to_degrees())
    }),
];
