//! Building values from tokens, noting each mistake and carrying on where the intent is plain.

use std::collections::HashSet;
use std::iter::Peekable;

use super::{Json, Member};
use crate::base::json::{Token, Value, tokens};
use crate::base::{Span, Text};

pub const MAX_DEPTH: usize = 128;
pub const MAX_VALUES: usize = 1_000_000;
/// In one object, where each look-up by key is a scan.
pub const MAX_KEYS: usize = 100_000;
const MAX_FAULTS: usize = 10_000;
const UNESCAPED_QUOTE: Text = Text(
    "this quote ends the string; a comma is missing after it, or it should be `\\\"`",
    "字符串在这个引号处就结束了：它后面缺少逗号，或者它应写成 `\\\"`",
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    Bom,
    Empty,
    Comment,
    TrailingComma,
    /// A backslash that starts no escape, in the string at this span.
    Escape(Span),
    /// Full-width punctuation or a foreign space, and the ASCII that belongs there.
    Foreign(char),
    Other(Text),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct Parsed {
    /// As much as could be read. It is what a host sees only if there are no faults.
    pub root: Option<Json>,
    pub faults: Vec<Fault>,
    /// The text is past [`MAX_DEPTH`], [`MAX_VALUES`] or [`MAX_KEYS`], so nothing is known about it.
    pub too_complex: bool,
}

pub fn parse(text: &str) -> Parsed {
    let tokens = tokens::tokens(text).peekable();
    let mut parser =
        Parser { text, tokens, parsed: Parsed::default(), values: 0, last: Span::at(0), lost: false };
    if parser.peek().is_none() {
        parser.fault(FaultKind::Empty, Span::at(0));
    } else {
        parser.parsed.root = parser.value(0);
        if let Some((_, span)) = parser.peek() {
            let problem =
                Text("there is more text after the final bracket", "最后一个括号之后还有多余的内容");
            parser.give_up(problem, span);
        }
    }
    let mut parsed = parser.parsed;
    if parsed.too_complex {
        return Parsed { too_complex: true, ..Parsed::default() };
    }
    parsed.faults.sort_by_key(|fault| fault.span);
    parsed
}

struct Parser<'t, T: Iterator> {
    text: &'t str,
    tokens: Peekable<T>,
    parsed: Parsed,
    values: usize,
    last: Span,
    /// Past a mistake whose meaning cannot be guessed; nothing more is read.
    lost: bool,
}

impl<T: Iterator<Item = (Token, Span)>> Parser<'_, T> {
    fn fault(&mut self, kind: FaultKind, span: Span) {
        if !self.lost && self.parsed.faults.len() < MAX_FAULTS {
            self.parsed.faults.push(Fault { kind, span });
        }
    }

    fn give_up(&mut self, problem: Text, span: Span) {
        self.fault(FaultKind::Other(problem), span);
        self.lost = true;
    }

    fn peek(&mut self) -> Option<(Token, Span)> {
        while !self.lost {
            let (token, span) = *self.tokens.peek()?;
            match token {
                Token::Comment => self.fault(FaultKind::Comment, span),
                Token::ForeignSpace if span.start == 0 && self.text.starts_with('\u{feff}') => {
                    self.fault(FaultKind::Bom, span);
                }
                Token::ForeignSpace => self.fault(FaultKind::Foreign(' '), span),
                _ => return Some((token, span)),
            }
            self.tokens.next();
        }
        None
    }

    fn next(&mut self) -> Option<(Token, Span)> {
        let Some((token, span)) = self.peek() else {
            let problem = Text("the file ends before every bracket is closed", "文件结束时还有括号没有闭合");
            self.give_up(problem, self.last);
            return None;
        };
        self.tokens.next();
        self.last = span;
        if let Some(ascii) = span.of(self.text).chars().next().and_then(tokens::ascii_for) {
            self.fault(FaultKind::Foreign(ascii), span);
        }
        Some((token, span))
    }

    fn take(&mut self, wanted: Token) -> bool {
        self.peek().is_some_and(|(token, _)| token == wanted) && self.next().is_some()
    }

    fn value(&mut self, depth: usize) -> Option<Json> {
        let (token, start) = self.next()?;
        self.values += 1;
        let opens = matches!(token, Token::OpenArray | Token::OpenObject);
        if self.values > MAX_VALUES || (opens && depth >= MAX_DEPTH) {
            (self.parsed.too_complex, self.lost) = (true, true);
            return None;
        }
        let value = match token {
            Token::OpenArray => {
                Value::Array(self.sequence(Token::CloseArray, |parser| parser.value(depth + 1)))
            }
            Token::OpenObject => {
                let mut members = self.sequence(Token::CloseObject, |parser| parser.member(depth + 1));
                self.parsed.too_complex |= members.len() > MAX_KEYS;
                mark_overridden(&mut members);
                Value::Object(members)
            }
            Token::String { closed } => {
                let text = self.string(start, closed);
                // Half a string would be checked as though it were whole.
                if depth > 0 && self.runs_on(start) {
                    let quote = Span::new(self.text.floor_char_boundary(start.end - 1), start.end);
                    self.give_up(UNESCAPED_QUOTE, quote);
                }
                (!self.lost).then_some(Value::String(text))?
            }
            Token::Word => self.word(start)?,
            _ => {
                self.give_up(Text("a value is missing", "缺少一个值"), start);
                return None;
            }
        };
        Some(Json { span: start.through(self.last), value, cut_short: self.lost })
    }

    fn sequence<I>(&mut self, close: Token, item: impl Fn(&mut Self) -> Option<I>) -> Vec<I> {
        let mut items = Vec::new();
        while !self.take(close) {
            let Some(next) = item(self) else { break };
            items.push(next);
            let after = self.last;
            match self.peek() {
                Some((Token::Comma, comma)) => {
                    self.next();
                    if self.peek().is_some_and(|(token, _)| token == close) {
                        self.fault(FaultKind::TrailingComma, comma);
                    }
                }
                Some((token, _)) if token == close => {}
                Some((Token::String { closed: true } | Token::OpenObject, span))
                    if span.start > after.end =>
                {
                    let fault = FaultKind::Other(Text("a comma is missing before this", "此处之前缺少逗号"));
                    self.fault(fault, span);
                }
                Some((_, span)) => self.give_up(
                    Text(
                        "a comma or the matching closing bracket belongs here",
                        "这里应为逗号或配对的右括号",
                    ),
                    span,
                ),
                None => {}
            }
        }
        items.shrink_to_fit();
        items
    }

    fn member(&mut self, depth: usize) -> Option<Member> {
        const UNQUOTED: Text = Text("a key in double quotes belongs here", "这里应为用双引号括起的键");
        let (token, key_span) = self.next()?;
        let key = match token {
            Token::String { closed } => self.string(key_span, closed),
            Token::Word if matches!(self.peek(), Some((Token::Colon, _))) => {
                self.fault(FaultKind::Other(UNQUOTED), key_span);
                key_span.of(self.text).to_owned()
            }
            _ => {
                self.give_up(UNQUOTED, key_span);
                return None;
            }
        };
        if !self.take(Token::Colon) {
            self.give_up(Text("a colon is missing after this key", "这个键后面缺少冒号"), key_span);
            return None;
        }
        Some(Member { key, key_span, value: self.value(depth)?, overridden: false })
    }

    fn word(&mut self, span: Span) -> Option<Value> {
        Some(match span.of(self.text) {
            "null" => Value::Null,
            "true" => Value::Bool(true),
            "false" => Value::Bool(false),
            word if is_number(word) => Value::Number(word.parse().ok()?),
            word => {
                let problem = if word.contains(char::is_control) {
                    Text(
                        "this is binary data, or UTF-16 without its byte order mark",
                        "这是二进制数据，或不带 BOM 的 UTF-16",
                    )
                } else if word.starts_with("```") {
                    Text("a Markdown code fence was pasted with it", "Markdown 的代码块标记也被粘贴了进来")
                } else {
                    Text(
                        "this is not a JSON value; text needs double quotes",
                        "这不是 JSON 值；文本需要加双引号",
                    )
                };
                self.give_up(problem, span);
                return None;
            }
        })
    }

    /// Whether text follows a string's closing quote at once, as when a quote inside it is not escaped.
    fn runs_on(&mut self, string: Span) -> bool {
        self.tokens.peek().is_some_and(|(token, next)| {
            next.start == string.end && matches!(token, Token::Word | Token::String { .. })
        })
    }

    fn string(&mut self, span: Span, closed: bool) -> String {
        let inside = tokens::inside_quotes(self.text, span, closed);
        let raw = inside.of(self.text);
        if span.of(self.text).starts_with(['“', '”']) && closed && !self.runs_on(span) {
            let quotes = [Span::new(span.start, inside.start), Span::new(inside.end, span.end)];
            for quote in quotes.into_iter().filter(|quote| quote.end - quote.start > 1) {
                self.fault(FaultKind::Foreign('"'), quote);
            }
        } else if !span.of(self.text).starts_with('"') {
            let problem = Text("strings need straight double quotes (\")", "字符串必须使用半角双引号（\"）");
            self.fault(FaultKind::Other(problem), Span::new(span.start, inside.start));
        }
        let (mut value, mut bad_escape) = (String::with_capacity(raw.len()), None);
        for (character, written) in tokens::characters(raw) {
            value.extend(character);
            bad_escape = bad_escape.or(character.is_none().then_some(written));
        }
        if let Some(escape) = bad_escape {
            self.fault(FaultKind::Escape(span), escape.shifted(inside.start));
            value = raw.replace("\\\\", "\\");
        }
        if !closed {
            self.give_up(Text("this string is not closed on its line", "这个字符串在本行内没有闭合"), span);
        } else if raw.bytes().any(|byte| byte < b' ') {
            let problem = Text(
                "this string holds a raw tab or control character",
                "这个字符串含有未转义的制表符或控制字符",
            );
            self.fault(FaultKind::Other(problem), span);
        }
        value
    }
}

fn is_number(word: &str) -> bool {
    let starts_well = word.starts_with(|c: char| c == '-' || c.is_ascii_digit());
    starts_well && serde_json::from_str::<serde::de::IgnoredAny>(word).is_ok()
}

fn mark_overridden(members: &mut [Member]) {
    if members.len() > 1 {
        let mut later = HashSet::with_capacity(members.len());
        for member in members.iter_mut().rev() {
            member.overridden = !later.insert(member.key.as_str());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kinds(text: &str) -> Vec<FaultKind> {
        parse(text).faults.iter().map(|fault| fault.kind).collect()
    }

    #[test]
    fn reads_on_past_common_mistakes() {
        let text = "\u{feff}{ // c\n\"a\"： [1,], \"b\": 2 }";
        let want = [FaultKind::Bom, FaultKind::Comment, FaultKind::Foreign(':'), FaultKind::TrailingComma];
        assert_eq!(kinds(text), want);
        assert_eq!(parse(text).root.unwrap().amount("b"), Some(2.0));
    }

    #[test]
    fn agrees_with_javascript_on_odd_values() {
        assert_eq!(kinds(r#"["\ud800", 1e999, 6e4, "\/", -0]"#), []);
        for text in ["01", "1.", "+1", "[1 2]", "\"a\tb\"", "{} x", "[,]", "NaN", "{\"a\":1"] {
            assert!(!kinds(text).is_empty(), "{text}");
        }
    }

    #[test]
    fn the_last_duplicate_wins() {
        let root = parse(r#"{"a": 1, "a": 2}"#).root.unwrap();
        assert_eq!((root.amount("a"), root.members().count()), (Some(2.0), 1));
    }

    #[test]
    fn nesting_is_bounded() {
        let nested = |depth| parse(&("[".repeat(depth) + &"]".repeat(depth))).too_complex;
        assert_eq!((nested(MAX_DEPTH), nested(MAX_DEPTH + 1)), (false, true));
    }
}
