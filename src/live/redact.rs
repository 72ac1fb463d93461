//! Masking what a child or a server says, which may echo any secret that it was given.

use serde_json::Value;

use crate::base::{Machine, Span, literals, secrets, shorten};
use crate::model::{Hook, Transport};

/// Masking anything shorter would only garble the text.
const SHORTEST_VALUE: usize = 3;
/// A shorter value is masked only where it stands as a word of its own.
const DISTINCTIVE: usize = 8;
const TAIL_CHARS: usize = 4_000;
const LINE_CHARS: usize = 240;

pub struct Redactor {
    secrets: Vec<String>,
    /// Masked in prose, but not in a tool's name: servers take tool names as arguments.
    arguments: Vec<String>,
}

impl Redactor {
    pub fn new(machine: &Machine, command_line: &str) -> Self {
        let mut redactor = Self { secrets: Vec::new(), arguments: Vec::new() };
        for (name, value) in machine.variables() {
            if literals::is_secret_name(name) {
                redactor.secrets.extend(forms(value));
            }
            redactor.add_spans(value, secrets::to_mask(value));
            redactor.add_spans(value, secrets::by_shape(name, value));
        }
        redactor.add_spans(command_line, secrets::to_mask(command_line));
        redactor
    }

    /// Also masks the password of a proxy, which a child gets in its variables.
    pub fn hiding_login(mut self, proxy: Option<&str>) -> Self {
        if let Some((login, _)) = proxy.and_then(|proxy| proxy.rsplit_once('@')) {
            self.secrets.extend(forms(login.rsplit([':', '/']).next().unwrap_or(login)));
        }
        self
    }

    pub fn for_hook(machine: &Machine, hook: &Hook) -> Self {
        Self::new(machine, &format!("{} {}", hook.command(), hook.arguments().join(" ")))
    }

    pub fn for_server(machine: &Machine, transport: &Transport) -> Self {
        let (mut redactor, pairs) = match transport {
            Transport::Stdio(stdio) => {
                let mut redactor = Self::new(machine, &format!("{} {}", stdio.command, stdio.args.join(" ")));
                redactor.add_spans(&stdio.command, secrets::assigned(&stdio.command));
                redactor.arguments.extend(stdio.args.iter().flat_map(|argument| forms(argument)));
                (redactor, &stdio.env)
            }
            Transport::Http(remote) | Transport::Sse(remote) => {
                let mut redactor = Self::new(machine, "");
                redactor.add_spans(&remote.url, secrets::in_server_url(&remote.url));
                if let Ok(url) = url::Url::parse(&remote.url) {
                    let segments = url.path().split('/').map(String::from);
                    let values = url.query_pairs().map(|(_, value)| value.into_owned());
                    redactor.secrets.extend(segments.chain(values).filter(|part| part.len() >= DISTINCTIVE));
                }
                (redactor, &remote.headers)
            }
        };
        redactor.secrets.extend(pairs.iter().flat_map(|(_, value)| forms(value)));
        redactor
    }

    fn add_spans(&mut self, text: &str, spans: Vec<Span>) {
        self.secrets.extend(spans.into_iter().flat_map(|span| forms(span.of(text))));
    }

    pub fn mask(&self, text: &str) -> String {
        mask_values(
            &anstream::adapter::strip_str(text).to_string(),
            self.secrets.iter().chain(&self.arguments),
        )
    }

    pub fn name(&self, name: &str) -> String {
        let masked = mask_values(name, self.secrets.iter().filter(|secret| secret.len() >= DISTINCTIVE));
        shorten(&masked, LINE_CHARS).into()
    }

    /// `value`, which stands under `key`, with every string in it masked.
    pub fn json(&self, key: &str, value: &Value) -> Value {
        match value {
            Value::String(text) => {
                let spans = match literals::is_secret_name(key) {
                    true => vec![Span::new(0, text.len())],
                    false => secrets::by_shape(key, text),
                };
                self.mask(&secrets::mask_ranges(text, spans)).into()
            }
            Value::Array(items) => items.iter().map(|item| self.json(key, item)).collect(),
            Value::Object(members) => {
                members.iter().map(|(key, value)| (key, self.json(key, value))).collect()
            }
            other => other.clone(),
        }
    }

    /// The start of `text`, on one line.
    pub fn line(&self, text: &str) -> String {
        shorten(&self.mask(text).split_whitespace().collect::<Vec<_>>().join(" "), LINE_CHARS).into()
    }

    /// The end of `text`. It is masked before it is cut, since half a secret matches nothing.
    pub fn tail(&self, text: &str) -> String {
        let masked = self.mask(text);
        let masked = masked.trim();
        match masked.char_indices().nth_back(TAIL_CHARS) {
            Some((cut, _)) => format!("…{}", &masked[cut..]),
            None => masked.into(),
        }
    }
}

/// The line of a masked stderr that most likely says what went wrong: stack traces come after it.
pub fn error_line(stderr: &str) -> Option<String> {
    let mut lines = stderr.lines().rev().map(str::trim).filter(|line| !line.is_empty());
    let is_error = |line: &&str| line.to_lowercase().contains("error") && !line.starts_with("at ");
    lines.clone().find(is_error).or(lines.next()).map(|line| shorten(line, LINE_CHARS).into())
}

/// A value, as JSON would write it, and its parts: the token of `Bearer TOKEN` or `--flag=TOKEN`.
fn forms(value: &str) -> Vec<String> {
    let quoted = Value::from(value).to_string();
    let parts = value.split(|c: char| c.is_whitespace() || "=&;,:@\"'".contains(c));
    let parts = parts.filter(|part| part.len() >= DISTINCTIVE && !part.starts_with("--"));
    let last = value.split_once([' ', '=', ':']).map(|(_, rest)| rest);
    let all = [value.trim(), &quoted[1..quoted.len() - 1]].into_iter().chain(parts).chain(last);
    all.filter(|form| form.trim().len() >= SHORTEST_VALUE).map(String::from).collect()
}

fn mask_values<'v>(text: &str, values: impl Iterator<Item = &'v String>) -> String {
    let mut spans = secrets::to_mask(text);
    for value in values {
        let found =
            text.match_indices(value.as_str()).map(|(start, _)| Span::new(start, start + value.len()));
        let is_glued = |c: char| c.is_ascii_alphanumeric();
        spans.extend(found.filter(|span| {
            value.len() >= DISTINCTIVE
                || !(text[..span.start].ends_with(is_glued) || text[span.end..].starts_with(is_glued))
        }));
    }
    secrets::mask_ranges(text, spans).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::machine::{Os, testing};
    use crate::model::{Remote, Stdio};

    fn redactor(transport: Transport) -> Redactor {
        Redactor::for_server(&testing::machine(Os::THIS, &[]).1, &transport)
    }

    #[test]
    fn parts_of_urls_and_headers_are_masked() {
        let redactor = redactor(Transport::Http(Remote {
            url: "https://h.test/t/path-secret/mcp?k=query%20secret".into(),
            headers: vec![("Authorization".into(), "Bearer abc12".into())],
        }));
        assert_eq!(redactor.mask("path-secret, query secret, abc12"), "***, ***, ***");
    }

    #[test]
    fn short_values_are_masked_as_words_and_tool_names_survive() {
        let redactor = redactor(Transport::Stdio(Stdio {
            command: "db".into(),
            args: vec!["--tools=create_issue".into(), "-y".into()],
            env: vec![("MODE".into(), "dev".into())],
            cwd: ".".into(),
        }));
        assert_eq!(redactor.mask("dev device -y \x1b[31mcreate_issue"), "*** device -y ***");
        assert_eq!(redactor.name("create_issue"), "create_issue");
    }

    #[test]
    fn the_error_is_picked_from_above_a_stack_trace() {
        let stderr = "starting\nError: no database\n    at onError (main.js:1)\n\nNode.js v20";
        assert_eq!(error_line(stderr).as_deref(), Some("Error: no database"));
    }
}
