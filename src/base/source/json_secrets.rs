//! Which parts of a JSON file are never shown.

use super::{Encoding, Masks, Secrets, literals, secrets};
use crate::base::syntax::Span;
use crate::base::syntax::json::{self, FaultKind, Json, Token, Value};

/// Keys under which every value is secret.
const SECRET_SECTIONS: [&str; 9] =
    ["env", "environment", "headers", "http_headers", "oauth", "args", "options", "default", "credentials"];

const SERVER_LISTS: [&str; 3] = ["servers", "mcpServers", "mcp_servers"];

/// The keys of a server whose text is shown. A stray hook, which looks like a server, has a `matcher`.
const PLAIN_SERVER_KEYS: &str = "type transport command cwd id name enabled enable disabled alwaysLoad isolation \
    protocolVersion timeout timeoutMs startup_timeout_sec matcher";

/// Objects in manifests that have a `url` and are no server.
const LINKS: [&str; 6] = ["author", "owner", "repository", "source", "bugs", "interface"];

#[derive(Clone, Copy, PartialEq)]
enum Zone {
    Ordinary,
    /// Inside hook declarations, whose commands and arguments may be shown.
    Hooks,
    Secret,
}

/// What a string is, going by where it stands.
#[derive(Clone, Copy)]
pub enum StringRole {
    /// It is in a section such as `env`, or has a secret name.
    Secret,
    /// It is under a key of a server that no host knows.
    UnknownKey,
    ServerCommand,
    /// It stands where a server belongs, and may be a command or a URL.
    Server,
    Url,
    Text,
}

pub fn in_string(role: StringRole, key: &str, value: &str) -> Vec<Span> {
    let found = match role {
        StringRole::Secret | StringRole::UnknownKey => return secrets::in_secret_section(key, value),
        StringRole::ServerCommand => secrets::in_server_command(value),
        StringRole::Server => [secrets::in_server_command(value), secrets::in_server_url(value)].concat(),
        StringRole::Url => secrets::in_server_url(value),
        StringRole::Text => [secrets::named_argument(key, value), secrets::by_name_or_url(value)].concat(),
    };
    secrets::less_scoped_names(value, [found, secrets::by_shape(key, value)].concat())
}

pub fn find(text: &str, encoding: Encoding, masks: &'static Masks) -> Secrets {
    let parsed = json::parse(text);
    match parsed.root {
        Some(root) if parsed.faults.is_empty() && encoding != Encoding::Utf16 => {
            let mut finder = Finder { text, masks, found: Vec::new() };
            finder.visit("", &root, Zone::Ordinary);
            Secrets::new(finder.found, false)
        }
        _ => {
            let escapes = parsed.faults.iter().filter(|fault| matches!(fault.kind, FaultKind::Escape(_)));
            let kept: Vec<_> = escapes.map(|fault| fault.span).collect();
            Secrets::new(in_broken_file(text, &kept), true)
        }
    }
}

struct Finder<'t> {
    text: &'t str,
    masks: &'static Masks,
    found: Vec<Span>,
}

impl Finder<'_> {
    fn visit(&mut self, key: &str, node: &Json, zone: Zone) {
        match &node.value {
            Value::Object(members) => {
                // In a server, a list or map under any key may be a misspelt `args` or `env`.
                let is_server =
                    zone == Zone::Ordinary && !key.is_empty() && (node.has("command") || node.has("url"));
                let is_server_map = zone == Zone::Ordinary && SERVER_LISTS.contains(&key) && !is_server;
                if zone == Zone::Hooks
                    && let Some(program) = node.text("command")
                {
                    let arguments = node.list("args");
                    let words: Vec<_> = arguments.iter().map(|word| word.str().unwrap_or_default()).collect();
                    for (argument, found) in arguments.iter().zip((self.masks.in_arguments)(program, &words))
                    {
                        if !found.is_empty() {
                            self.hide(argument, found);
                        }
                    }
                }
                for member in members {
                    // A server that is written as a string or a list is all command or URL.
                    let is_bare = is_server_map && member.value.str().is_some();
                    let key =
                        if is_bare && !literals::is_secret_name(&member.key) { key } else { &member.key };
                    let is_section = SECRET_SECTIONS.iter().any(|known| known.eq_ignore_ascii_case(key));
                    let inner = match (zone, key) {
                        (Zone::Secret, _) | (Zone::Hooks, "args") => zone,
                        _ if is_section || (is_server_map && member.value.items().is_some()) => Zone::Secret,
                        _ if is_server
                            && key != "command"
                            && (member.value.is_object() || member.value.items().is_some()) =>
                        {
                            Zone::Secret
                        }
                        // A server may be called "hooks", but then it has no list of handlers.
                        (_, "hooks") if member.value.items().is_some() => Zone::Hooks,
                        _ => zone,
                    };
                    let is_lone_server = looks_like_server(&member.value) && !LINKS.contains(&key);
                    if inner == Zone::Ordinary && (is_server_map || is_lone_server) {
                        self.hide_unknown_keys(&member.value);
                    }
                    self.visit(key, &member.value, inner);
                }
            }
            Value::Array(items) => {
                let mut flag = key;
                for (index, item) in items.iter().enumerate() {
                    if SERVER_LISTS.contains(&key) {
                        self.hide_unknown_keys(item);
                    }
                    let is_argument = key == "command" && index > 0 && zone == Zone::Ordinary;
                    self.visit(flag, item, if is_argument { Zone::Secret } else { zone });
                    flag = item.str().filter(|word| word.starts_with('-')).unwrap_or(key);
                }
            }
            Value::String(value) => {
                let name = key.to_ascii_lowercase();
                let role = match zone {
                    Zone::Secret => StringRole::Secret,
                    _ if literals::is_secret_name(key) && literals::is_secret_value(value) => {
                        StringRole::Secret
                    }
                    // A plugin may give the path of a file of servers.
                    Zone::Ordinary
                        if SERVER_LISTS.contains(&key)
                            && !value.starts_with('.')
                            && !value.ends_with(".json") =>
                    {
                        StringRole::Server
                    }
                    Zone::Ordinary if SERVER_LISTS.contains(&key) || key == "command" => {
                        StringRole::ServerCommand
                    }
                    _ if name.ends_with("url") || (name.ends_with("proxy") && value.contains('@')) => {
                        StringRole::Url
                    }
                    _ => StringRole::Text,
                };
                self.hide(node, (self.masks.in_string)(role, key, value));
            }
            Value::Number(_) if literals::is_secret_name(key) => self.found.push(node.span),
            _ if zone == Zone::Secret => self.found.push(node.span),
            _ => {}
        }
    }

    /// Such a key is quoted because it is wrong, and it may be another client's word for a token.
    fn hide_unknown_keys(&mut self, server: &Json) {
        for member in server.all_members() {
            let key = member.key.to_ascii_lowercase();
            let is_url = key == "url"
                || (key.ends_with("url") && member.value.str().is_some_and(|url| url.contains("://")));
            let is_plain = PLAIN_SERVER_KEYS.split(' ').any(|known| known == member.key);
            if !is_url && !is_plain && !looks_like_server(&member.value) {
                self.hide_text(&member.key, &member.value);
            }
        }
    }

    fn hide_text(&mut self, key: &str, node: &Json) {
        if let Some(value) = node.str() {
            self.hide(node, (self.masks.in_string)(StringRole::UnknownKey, key, value));
        }
        node.all_members().iter().for_each(|member| self.hide_text(&member.key, &member.value));
        node.items().into_iter().flatten().for_each(|item| self.hide_text(key, item));
    }

    /// Hides these ranges of a string's value.
    fn hide(&mut self, string: &Json, ranges: Vec<Span>) {
        self.found.extend(json::raw_spans(self.text, string.span, secrets::merged(ranges)));
    }
}

fn looks_like_server(node: &Json) -> bool {
    (node.has("command") || node.has("url")) && !matches!(node.text("type"), Some("command" | "process"))
}

/// Without a structure to trust, only keys, punctuation and the `kept` ranges are shown.
fn in_broken_file(text: &str, kept: &[Span]) -> Vec<Span> {
    let mut ranges = Vec::new();
    let mut tokens = json::tokens(text).peekable();
    let mut may_be_key = false;
    while let Some((token, span)) = tokens.next() {
        let before_colon = matches!(tokens.peek(), Some((Token::Colon, _)));
        let is_key = may_be_key && before_colon;
        match token {
            Token::String { closed: true } if is_key => {}
            Token::Word if is_key || matches!(span.of(text), "true" | "false" | "null") => {}
            Token::Word => ranges.push(span),
            Token::Comment => ranges.push(Span::new(span.start + 2, span.end)),
            Token::String { closed } => {
                let inside = json::inside_quotes(text, span, closed);
                let mut at = inside.start;
                let first = kept.partition_point(|escape| escape.start < inside.start);
                for escape in kept[first..].iter().take_while(|escape| escape.end <= inside.end) {
                    ranges.push(Span::new(at, escape.start));
                    at = escape.end;
                }
                ranges.push(Span::new(at, inside.end));
            }
            _ => {}
        }
        if token != Token::Comment {
            may_be_key = matches!(token, Token::OpenObject | Token::Comma)
                || tokens.peek().is_some_and(|(_, next)| text[span.end..next.start].contains('\n'));
        }
    }
    ranges
}
