//! The grammar of a formula, on winnow's Pratt parser. It gives operations in postfix order.

use super::functions::{Amount, FUNCTIONS, Function};
use crate::parameter::{Param, suggest};
use std::ops::Range;
use winnow::ascii::{digit0, digit1};
use winnow::combinator::{Infix, Postfix, Prefix, alt, delimited, expression, not, opt, repeat};
use winnow::combinator::{preceded, separated, terminated};
use winnow::error::{EmptyError, ErrMode};
use winnow::token::{none_of, one_of, take_while};
use winnow::{Parser, Stateful};

// A name and a constant each count as one term and one character, so that no rename, and no
// constant in place of a name, can take a formula past a limit.
const MOST_TERMS: usize = 200;
const MOST_CHARACTERS: usize = 1000;
const DEEPEST: usize = 16;
/// Characters in an object's name, in a parameter's, or in a number.
const LONGEST_WORD: usize = 200;

/// Objects with these names have to be quoted.
const RESERVED: [&str; 3] = ["time", "pi", "self"];

#[derive(Debug, Default)]
pub(super) struct Expression {
    pub operations: Vec<Operation>,
    /// In the order in which they begin.
    pub references: Vec<Reference>,
    pub terms: usize,
}

#[derive(Debug)]
pub(super) enum Operation {
    Constant(Amount),
    Time,
    /// Of the reference with this index.
    Read(usize),
    /// Likewise, with the path's parameter as its argument.
    Along(usize),
    Call(&'static Function),
}

/// An object's name, and what follows it. Places in the text are in bytes.
#[derive(Debug)]
pub(super) struct Reference {
    /// None for `self`.
    pub object: Option<String>,
    pub param: Param,
    pub object_at: Range<usize>,
    /// With the dot before it.
    pub param_at: Range<usize>,
    /// The whole call, if it is the path of an `along`.
    pub along_at: Option<Range<usize>>,
}

#[derive(Debug, Default)]
struct Progress {
    made: Expression,
    /// That of the whole text.
    length: usize,
    depth: usize,
    /// How many characters of names and constants do not count.
    uncounted: usize,
    problem: Option<String>,
}

type Input<'a> = Stateful<&'a str, Progress>;
type Error = ErrMode<EmptyError>;
type Parsed<T = ()> = Result<T, Error>;

impl Expression {
    /// An error is worded to follow the formula's key.
    pub fn parse(text: &str) -> Result<Self, String> {
        let state = Progress { length: text.len(), ..Progress::default() };
        let mut input = Input { input: text, state };
        let parsed = whole(&mut input).and_then(|()| match input.input {
            "" => Ok(()),
            _ => expected(&mut input, "an operator such as `*`"),
        });
        let Progress { made, uncounted, problem, .. } = input.state;
        parsed.map_err(|_| problem.unwrap_or_else(|| "is not a formula".into()))?;
        match text.chars().count() - uncounted {
            ..=MOST_CHARACTERS => Ok(made),
            _ => Err(format!("is too long; use at most {MOST_CHARACTERS} characters")),
        }
    }
}

/// An object's name as a formula has to write it.
pub(super) fn spelt(name: &str) -> String {
    let is_plain = name.starts_with(begins_word) && name.chars().all(is_in_word);
    match is_plain && !RESERVED.contains(&name) {
        true => name.into(),
        false => format!("'{}'", name.replace('\'', "''")),
    }
}

/// A value as one term of a formula.
pub(super) fn literal(amount: Amount) -> String {
    let short = |number: f64| Some(number as f32 + 0.0).filter(|it| it.is_finite()).unwrap_or(0.0);
    match amount {
        Amount::Number(number) if short(number) < 0.0 => format!("({})", short(number)),
        Amount::Number(number) => short(number).to_string(),
        Amount::Point(it) => format!("[{}, {}, {}]", short(it.x), short(it.y), short(it.z)),
    }
}

fn begins_word(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

pub(super) fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn whole<'a>(input: &mut Input<'a>) -> Parsed {
    macro_rules! call {
        ($sign:literal) => {
            |input, (), ()| operate(input, $sign, 2)
        };
        ($sign:literal, 1) => {
            |input, ()| operate(input, $sign, 1)
        };
    }
    // A sign binds less tightly than a power, so that -2^2 is -4.
    let prefix = |input: &mut Input<'a>| match opt(alt(("-", "−", "+", "!"))).parse_next(input)? {
        Some("+") => Ok(Prefix(12, |_, ()| Ok(()))),
        Some("!") => Ok(Prefix(12, call!("!", 1))),
        Some(_) => Ok(Prefix(12, call!("-", 1))),
        None => expected(input, "a number, a name or `(`"),
    };
    let infix = |input: &mut Input<'a>| {
        let pair = alt(("<=", ">=", "==", "!=", "&&", "||", "**"));
        let single = one_of(['+', '-', '−', '*', '×', '·', '/', '%', '^', '<', '>']).take();
        Ok(match preceded(space, alt((pair, single))).parse_next(input)? {
            "||" => Infix::Left(2, call!("||")),
            "&&" => Infix::Left(4, call!("&&")),
            "<" => Infix::Neither(6, call!("<")),
            "<=" => Infix::Neither(6, call!("<=")),
            ">" => Infix::Neither(6, call!(">")),
            ">=" => Infix::Neither(6, call!(">=")),
            "==" => Infix::Neither(6, call!("==")),
            "!=" => Infix::Neither(6, call!("!=")),
            "+" => Infix::Left(8, call!("+")),
            "-" | "−" => Infix::Left(8, call!("-")),
            "/" => Infix::Left(10, call!("/")),
            "%" => Infix::Left(10, call!("%")),
            "^" | "**" => Infix::Right(14, call!("^")),
            _ => Infix::Left(10, call!("*")),
        })
    };
    let postfix = |input: &mut Input<'a>| {
        let axis = terminated(one_of(['x', 'y', 'z']), not(one_of(is_in_word)));
        Ok(match preceded('.', axis).parse_next(input)? {
            'x' => Postfix(16, call!(".x", 1)),
            'y' => Postfix(16, call!(".y", 1)),
            _ => Postfix(16, call!(".z", 1)),
        })
    };
    space(input)?;
    let (prefix, infix) = (terminated(prefix, space), terminated(infix, space));
    expression(operand).prefix(prefix).infix(infix).postfix(postfix).parse_next(input)?;
    space(input)
}

fn operand(input: &mut Input) -> Parsed {
    // It is tried before each sign too, so this counts signs and bounds the parser's recursion.
    count_term(input)?;
    if let Some((amount, text)) = opt(constant.with_taken()).parse_next(input)? {
        input.state.uncounted += text.len() - 1;
        return emit(input, Operation::Constant(amount));
    }
    if opt('(').parse_next(input)?.is_some() {
        return arguments(input, ')', 1, "a pair of brackets; write a point as `[x, y, z]`");
    }
    if opt('[').parse_next(input)?.is_some() {
        arguments(input, ']', 3, "`[x, y, z]`")?;
        return operate(input, "[]", 3);
    }
    let start = offset(input);
    match opt(terminated(word, (space, '('))).parse_next(input)? {
        Some("along") => along(input, start),
        Some(name) => call(input, name),
        None => match opt(word.verify(|it: &str| it == "time" || it == "pi")).parse_next(input)? {
            Some("time") => emit(input, Operation::Time),
            Some(_) => emit(input, Operation::Constant(Amount::Number(std::f64::consts::PI))),
            None => reference(input).and_then(|index| emit(input, Operation::Read(index))),
        },
    }
}

/// A number, or what [`literal`] writes.
fn constant(input: &mut Input) -> Parsed<Amount> {
    fn unsigned(input: &mut Input) -> Parsed<f64> {
        let digits = alt(((digit1, opt(('.', digit0))).void(), ('.', digit1).void()));
        let exponent = (one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1);
        let (number, text) =
            (digits, opt(exponent)).take().parse_to().with_taken().parse_next(input)?;
        check_word(input, text).map(|()| number)
    }
    fn signed(input: &mut Input) -> Parsed<f64> {
        let (minus, number) = (opt('-'), unsigned).parse_next(input)?;
        Ok(if minus.is_some() { -number } else { number })
    }
    let point = ('[', signed, ", ", signed, ", ", signed, ']');
    let point = point.map(|(_, x, _, y, _, z, _)| Amount::Point([x, y, z].into()));
    alt((alt((unsigned, delimited('(', signed, ')'))).map(Amount::Number), point)).parse_next(input)
}

fn call(input: &mut Input, name: &str) -> Parsed {
    let Some(function) = FUNCTIONS.iter().find(|function| function.name == name) else {
        let hint = suggest(name, FUNCTIONS.iter().map(|it| it.name).chain(["along"]));
        return refuse(
            input,
            format!("calls `{}`, which is not a function; {hint}", excerpt(name)),
        );
    };
    arguments(input, ')', function.arity, &format!("`{name}`"))?;
    emit(input, Operation::Call(function))
}

fn along(input: &mut Input, start: usize) -> Parsed {
    let path = opt(delimited(space, reference, (space, ','))).parse_next(input)?;
    let Some(index) = path else {
        return refuse(input, "needs an object and a number in `along`, as in `along(curve, 0.5)`");
    };
    arguments(input, ')', 1, "`along`, after its object")?;
    input.state.made.references[index].along_at = Some(start..offset(input));
    emit(input, Operation::Along(index))
}

/// What follows an opening bracket.
fn arguments(input: &mut Input, close: char, wanted: usize, of: &str) -> Parsed {
    input.state.depth += 1;
    if input.state.depth > DEEPEST {
        return refuse(input, format!("has brackets over {DEEPEST} deep; split it with a `value`"));
    }
    let found: usize = separated(1.., whole, ',').parse_next(input)?;
    input.state.depth -= 1;
    if opt(close).parse_next(input)?.is_none() {
        return expected(input, &format!("an operator or `{close}`"));
    }
    if found != wanted {
        let plural = if wanted == 1 { "" } else { "s" };
        return refuse(input, format!("needs {wanted} value{plural}, not {found}, in {of}"));
    }
    Ok(())
}

fn reference(input: &mut Input) -> Parsed<usize> {
    let (start, text) = (offset(input), input.input);
    let object = if opt('\'').parse_next(input)?.is_some() {
        let name: String = repeat(0.., alt((none_of('\''), "''".value('\'')))).parse_next(input)?;
        if opt('\'').parse_next(input)?.is_none() {
            return expected(input, "`'` to close the name");
        }
        Some(name)
    } else {
        Some(word(input)?).filter(|name| *name != "self").map(String::from)
    };
    let middle = offset(input);
    let keys = repeat(0.., ('.', take_while(1.., is_in_word))).map(|()| ());
    let param = keys.take().parse_next(input)?.trim_start_matches('.');
    let end = offset(input);
    check_word(input, object.as_deref().unwrap_or_default())?;
    check_word(input, param)?;
    input.state.uncounted += text[..end - start].chars().count() - 1;
    let references = &mut input.state.made.references;
    let (object_at, param_at) = (start..middle, middle..end);
    references.push(Reference { object, param: param.into(), object_at, param_at, along_at: None });
    Ok(references.len() - 1)
}

fn word<'a>(input: &mut Input<'a>) -> Parsed<&'a str> {
    (one_of(begins_word), take_while(0.., is_in_word)).take().parse_next(input)
}

fn space(input: &mut Input) -> Parsed {
    take_while(0.., char::is_whitespace).void().parse_next(input)
}

fn offset(input: &Input) -> usize {
    input.state.length - input.input.len()
}

fn check_word(input: &mut Input, text: &str) -> Parsed {
    match text.chars().nth(LONGEST_WORD) {
        Some(_) => refuse(input, format!("has a name or number of over {LONGEST_WORD} characters")),
        None => Ok(()),
    }
}

fn count_term(input: &mut Input) -> Parsed {
    input.state.made.terms += 1;
    match input.state.made.terms {
        ..=MOST_TERMS => Ok(()),
        _ => refuse(input, format!("has over {MOST_TERMS} terms; split it with a `value`")),
    }
}

fn emit(input: &mut Input, operation: Operation) -> Parsed {
    input.state.made.operations.push(operation);
    Ok(())
}

fn operate(input: &mut Input, sign: &str, arity: usize) -> Parsed {
    // An operator that comes first was counted where an operand was looked for.
    if arity == 2 || sign.starts_with('.') {
        count_term(input)?;
    }
    emit(input, Operation::Call(Function::operator(sign, arity)))
}

fn expected<T>(input: &mut Input, what: &str) -> Parsed<T> {
    let (rest, found) = (input.input, excerpt(input.input));
    let problem = match rest.chars().next() {
        None => format!("ends where it needs {what}"),
        Some('"' | '`' | '‘' | '’' | '“' | '”') => {
            format!("has the wrong quotes at `{found}`; write a name as `'my ball'`")
        }
        Some('<' | '>' | '=') if what.starts_with("an operator") => {
            format!("cannot compare at `{found}`; use `==`, and join comparisons with `&&`")
        }
        Some(_) => format!("needs {what} at `{found}`"),
    };
    refuse(input, problem)
}

fn refuse<T>(input: &mut Input, problem: impl Into<String>) -> Parsed<T> {
    input.state.problem = Some(problem.into());
    Err(ErrMode::Cut(EmptyError))
}

/// The start of some text, for a message.
fn excerpt(text: &str) -> String {
    text.chars().take(24).map(|c| if c.is_control() { ' ' } else { c }).collect()
}
