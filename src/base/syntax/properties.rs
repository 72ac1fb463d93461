//! Seeded property tests for every parser here: no input panics, and every span can be sliced.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::frontmatter::{Fences, Frontmatter};
use super::json::{self, Json, Value};
use super::matcher::{Flavor, Matcher};
use super::shell;
use super::{Span, js, posix, prompt, template};
use crate::base::source::{Source, secrets};

const JSON_PIECES: &[&str] = &[
    "{",
    "}",
    "[",
    "]",
    ":",
    ",",
    "\"",
    "\"a\"",
    "\"env\"",
    "\"url\"",
    "\"command\"",
    "\\",
    "\\u00e9",
    "\\ud83d",
    "\\ude80",
    "1",
    "-0.5e3",
    "true",
    "null",
    " ",
    "\n",
    "\r\n",
    "\t",
    "//",
    "/*",
    "*/",
    "'",
    "，",
    "：",
    "“",
    "”",
    "\u{feff}",
    "\u{3000}",
    "规",
    "\0",
    "${",
    "@",
    "://",
];
const TEXT_PIECES: &[&str] = &[
    "---",
    "---\n",
    "\n",
    "\r\n",
    "\r",
    " ",
    "  ",
    "\t",
    ":",
    ": ",
    "name",
    "description: ",
    ">",
    "|-",
    "#",
    "- ",
    "\"",
    "'",
    "\\",
    "`",
    "```",
    "!",
    "$",
    "${",
    "}",
    "%",
    "~/",
    "1",
    "=",
    "&",
    ";",
    "<",
    "2>",
    "(",
    ")",
    "*",
    "[",
    "TOKEN",
    "--key ",
    "https://",
    "@",
    "?",
    "/",
    "规",
    "🚀",
    "：",
    "\u{feff}",
    "\u{3000}",
    "0123456789abcdef",
];

fn made_of(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces), 0..24).prop_map(|pieces| pieces.concat())
}

fn json_value() -> impl Strategy<Value = serde_json::Value> {
    let leaf = prop_oneof![
        Just(serde_json::Value::Null),
        any::<bool>().prop_map(Into::into),
        any::<i32>().prop_map(Into::into),
        made_of(JSON_PIECES).prop_map(Into::into)
    ];
    leaf.prop_recursive(4, 32, 4, |inner| {
        let object = prop::collection::vec((made_of(JSON_PIECES), inner.clone()), 0..4)
            .prop_map(serde_json::Value::from_iter);
        prop_oneof![prop::collection::vec(inner, 0..4).prop_map(Into::into), object]
    })
}

fn spans(node: &Json) -> Vec<Span> {
    let inner = match &node.value {
        Value::Array(items) => items.iter().flat_map(spans).collect(),
        _ => node
            .all_members()
            .iter()
            .flat_map(|member| spans(&member.value).into_iter().chain([member.key_span]))
            .collect(),
    };
    [vec![node.span], inner].concat()
}

fn lies_in(text: &str, span: Span) -> bool {
    text.get(span.start..span.end).is_some()
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn json_is_valid_exactly_when_serde_says_so(text in made_of(JSON_PIECES)) {
        let parsed = json::parse(&text);
        prop_assert_eq!(parsed.faults.is_empty(), serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok());
        let source = Source::new("a.json".into(), text.clone().into(), false);
        prop_assume!(source.encoding == crate::base::Encoding::Utf8);
        for span in parsed.root.iter().flat_map(spans).chain(parsed.faults.iter().map(|fault| fault.span)) {
            prop_assert!(lies_in(&text, span) && source.excerpt(span).is_some());
        }
    }

    #[test]
    fn json_values_survive_parsing(value in json_value()) {
        let text = format!("{value:#}");
        prop_assert_eq!(json::parse(&text).root.unwrap().plain(), value);
        let masked = Source::new("a.json".into(), text.clone().into(), false).masked_text();
        prop_assert_eq!(masked.lines().count(), text.lines().count());
    }

    #[test]
    fn frontmatter_fields_can_all_be_rewritten(head in made_of(TEXT_PIECES), body in made_of(TEXT_PIECES)) {
        let text = format!("---\n{head}\n---\n{body}");
        for fences in [Fences::whole_lines(&text), Fences::prefixes(&text)] {
            prop_assert!(text.is_char_boundary(fences.body_start()));
            let head = Frontmatter::read(&text, fences, js::is_space);
            for field in &head.fields {
                prop_assert!(lies_in(&text, head.line_of(*field)));
                prop_assert!(head.meant(*field).is_none_or(|meant| !meant.contains('\n')));
                prop_assert!(head.set_value(*field, "x").apply(&text).ends_with(&text[fences.body_start()..]));
            }
        }
    }

    #[test]
    fn shell_words_hold_no_more_than_their_line(line in made_of(TEXT_PIECES)) {
        let cmd = shell::cmd_words(&line, &|_, _| None).unwrap_or_default().0;
        for words in posix::parse_as_written(&line).commands.into_iter().map(|command| command.words).chain([cmd]) {
            prop_assert!(words.iter().map(|word| word.text.len()).sum::<usize>() <= line.len());
        }
    }

    #[test]
    fn any_text_in_single_quotes_is_neither_syntax_nor_expanded(text in made_of(TEXT_PIECES)) {
        let quoted = posix::parse_as_written(&format!("a '{}'", text.replace('\'', "")));
        prop_assert_eq!((quoted.code.trim_end_matches('_'), quoted.expanded.trim(), quoted.unclosed), ("a ", "a", None));
    }

    #[test]
    fn prompt_parts_lie_in_their_body(body in made_of(TEXT_PIECES)) {
        let steps: Vec<_> = prompt::shell_steps(&body).iter().map(|step| step.span).collect();
        prop_assert!(steps.windows(2).all(|pair| pair[0].end <= pair[1].start));
        let variables = template::variables(&body).map(|variable| variable.span);
        prop_assert!(prompt::positions(&body).chain(steps).chain(variables).all(|span| lies_in(&body, span)));
        prop_assert_eq!(template::expand(&body, |_| None), body.clone());
    }

    #[test]
    fn a_matcher_never_matches_more_than_it_is_given(text in made_of(TEXT_PIECES)) {
        for flavor in [Flavor::JavaScript, Flavor::Lite] {
            prop_assert!(Matcher::new(&text, flavor).count(&["Bash", "name"]).unwrap_or(0) <= 2);
        }
    }

    #[test]
    fn a_named_secret_is_masked_whatever_follows(after in made_of(TEXT_PIECES)) {
        let text = format!("run API_TOKEN=planted0secret0value {after}");
        prop_assert!(!secrets::mask(&text).contains("planted"));
        let ranges = [secrets::in_server_url(&after), secrets::in_server_command(&after)].concat();
        prop_assert!(ranges.into_iter().all(|span| lies_in(&after, span)));
    }
}
