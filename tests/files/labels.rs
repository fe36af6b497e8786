//! Mistakes in a label's markup.

use crate::support::*;
use lissom::files;

fn open(text: &str, markup: bool) -> Result<files::Opened, String> {
    let scene = format!("[[object]]\nname = 'law'\nlabel = {{ markup = {markup}, text = {text} }}");
    files::parse(&scene, "board.toml", ".").map_err(|error| error.to_string())
}

#[test]
fn a_mistake_names_the_label_the_line_and_the_cause_but_only_in_markup() {
    for (text, cause) in [
        ("'''a\n$\\fraq{1}{2}$'''", r"line 2: in `\fraq{1}{2}`, `\fraq` is not a known command"),
        (r"'$\frac{a}{b$'", "a `}` or an argument is missing"),
        (r"'$a}$'", "a `}` has no `{`"),
        (r"'$\left(a$'", r"a `\left` has no `\right`"),
        (r"'$a^b^c$'", "Double superscript"),
        (r"'$\begin{pmatrx}a\end{pmatrx}$'", "did you mean `pmatrix`"),
        ("'$5 or $6'", r"for a dollar sign write `\$`"),
        ("'$$a'", "needs a closing `$$`"),
        ("'''```\na'''", "this code has no end"),
        (r#""$\theta$""#, r"`\theta` has lost its backslash; put the text in single quotes"),
        (r#""$a\frac12$""#, r"`\frac` has lost its backslash"),
        (r#""$$\rho$$""#, r"`\rho` has lost its backslash"),
    ] {
        let message = open(text, true).expect_err(text);
        ["board.toml:3:", "in `law`", cause].iter().for_each(|it| assert_says(&message, it));
        open(text, false).unwrap();
    }
    open("'''$$a\r\n\t\tb$$'''", true).unwrap();
}

#[test]
fn what_would_be_too_much_work_is_refused() {
    let deep_list: String = (0..7).map(|depth| " ".repeat(depth) + "- a\n").collect();
    for (text, cause) in [
        (r"$\def\a{\a\a}\a$".into(), r"`\def` cannot be used"),
        (r"$\verb\a\\def\b{}$".into(), r"`\def` cannot be used"),
        (r"$\pmb{x}$".into(), r"`\pmb` cannot be used"),
        (r"$$\begin{alignat}{999999999}x\end{alignat}$$".into(), "not a known environment"),
        (r"$$\begin{align{at}}{9}x\end{alignat}$$".into(), "not a known environment"),
        (r"$\rule{1em}{1000em}$".into(), "larger than 200 times"),
        (format!("${}x{}$", "{".repeat(900), "}".repeat(900)), "nested too deeply"),
        (r"$\vec v$ ".repeat(65), "use two labels"),
        ("$≠≠≠≠≠≠≠≠$".repeat(130), "use two labels"),
        (deep_list, "at most 6 deep"),
    ] {
        assert_says(open(&format!("'''{text}'''"), true).expect_err(&text), cause);
    }
}
