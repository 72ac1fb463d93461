//! One MCP server, with the values that are in effect.

use std::path::PathBuf;

use super::Declaration;
use crate::base::{Span, secrets};

#[derive(Debug)]
pub struct Server {
    pub declared: Declaration,
    /// Where its name is written.
    pub name_span: Span,
    /// The name that the host keys it by, with any plugin prefix.
    pub full_name: String,
    /// `None` if the declaration names no way to reach it.
    pub transport: Option<Transport>,
    pub timeout_ms: u64,
    pub protocol_version: Option<String>,
    pub network: Network,
    /// The host does not start it, because a value that it needs is not set.
    pub is_withheld: bool,
}

/// The host's own network settings. The proxy may hold a password, and is never printed.
#[derive(Clone, Debug, Default)]
pub struct Network {
    pub proxy: Option<String>,
    pub no_proxy: Option<String>,
    pub ca_file: Option<String>,
}

/// These hold secrets, after any expansion, and are never printed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Transport {
    Stdio(Stdio),
    Http(Remote),
    Sse(Remote),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stdio {
    pub command: String,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    pub cwd: PathBuf,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remote {
    pub url: String,
    pub headers: Vec<(String, String)>,
}

impl Remote {
    pub fn has_login(&self) -> bool {
        url::Url::parse(&self.url).is_ok_and(|url| !url.username().is_empty() || url.password().is_some())
    }

    pub fn is_loopback(&self) -> bool {
        url::Url::parse(&self.url).is_ok_and(|url| match url.host() {
            Some(url::Host::Ipv4(address)) => address.is_loopback(),
            Some(url::Host::Ipv6(address)) => address.is_loopback(),
            _ => url.host_str() == Some("localhost"),
        })
    }

    /// The names of the headers whose values go beyond Latin-1.
    pub fn wide_headers(&self) -> impl Iterator<Item = &str> {
        let wide = self.headers.iter().filter(|(_, value)| value.chars().any(|c| c > '\u{ff}'));
        wide.map(|(name, _)| name.as_str())
    }
}

impl Transport {
    pub fn remote(&self) -> Option<&Remote> {
        if let Self::Http(remote) | Self::Sse(remote) = self { Some(remote) } else { None }
    }

    pub fn id(&self) -> &'static str {
        match self {
            Self::Stdio(_) => "stdio",
            Self::Http(_) => "http",
            Self::Sse(_) => "sse",
        }
    }
}

impl Stdio {
    /// The `PATH` that the server's own `env` puts in place of the inherited one.
    pub fn search_path(&self) -> Option<&str> {
        let is_path = |name: &str| name == "PATH" || (cfg!(windows) && name.eq_ignore_ascii_case("PATH"));
        self.env.iter().find(|(name, _)| is_path(name)).map(|(_, value)| value.as_str())
    }
}

impl Server {
    /// Tells whether its arguments have changed without showing them. It is made from the names of
    /// options, packages and files alone, since any other word may be a short password.
    pub fn arguments_digest(&self) -> String {
        let arguments = self.declared.node.list("args").iter().filter_map(|argument| argument.str());
        let shown = self.declared.shown_arguments(arguments);
        let harmless = shown.iter().map(|word| match word.strip_prefix("--") {
            Some(option) => option.split([' ', '=']).next().unwrap_or_default(),
            None if word.starts_with('-') => word.get(..2).unwrap_or_default(),
            None if word.contains(['/', '\\']) && !word.contains("://") => word,
            None if word.contains("mcp") || [".js", ".ts", ".py"].iter().any(|it| word.ends_with(it)) => word,
            None => "",
        });
        crate::base::sha256(Vec::from_iter(harmless).join("\0"))[..16].into()
    }

    /// Its command or URL as written, masked.
    pub fn shown_target(&self) -> String {
        let Declaration { source, node, .. } = &self.declared;
        let masked = match (&self.transport, node.text("command"), node.text("url")) {
            (Some(Transport::Stdio(_)), Some(command), _) => {
                secrets::mask_ranges(command, secrets::in_server_command(command))
            }
            (_, _, Some(url)) => secrets::mask_ranges(url, secrets::in_server_url(url)),
            _ => return String::new(),
        };
        source.shown(&masked).into()
    }
}
