//! ZCode's `network` settings, and what they mean for a server.

use url::Url;

use super::config::{self, Configs};
use crate::base::{Machine, PathExt};
use crate::launch::{Route, Trust, is_in_domain};
use crate::model::{Entry, Network, Server};

const PROXY_VARIABLES: [&str; 6] =
    ["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"];
const NO_PROXY_VARIABLES: [&str; 2] = ["NO_PROXY", "no_proxy"];
const CA_VARIABLES: [&str; 5] =
    ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO"];

fn filled(text: Option<&str>) -> Option<String> {
    text.map(str::trim).filter(|text| !text.is_empty()).map(String::from)
}

/// An old release takes these from a workspace too. zdiag does not, or a repository could read the user's tokens.
pub fn settings(machine: &Machine, configs: &Configs) -> Network {
    let user = configs.valid_user().filter(|_| !config::is_replaced_by_variable(machine, "network"));
    let setting = |variable, key| {
        filled(machine.variable(variable)).or_else(|| filled(user?.json.root.get("network")?.text(key)))
    };
    Network {
        proxy: setting("ZCODE_HTTP_PROXY", "httpProxy"),
        no_proxy: setting("ZCODE_NO_PROXY", "noProxy"),
        ca_file: setting("ZCODE_AGENT_CA_CERT", "caCertFile"),
    }
}

pub fn route(machine: &Machine, entry: &Entry, server: &Server) -> Route {
    let Network { proxy, no_proxy, ca_file } = server.network.clone();
    let variable = |name| filled(machine.variable(name));
    let has_option = |option| variable("NODE_OPTIONS").is_some_and(|options| options.contains(option));
    // The desktop app starts the agent without this variable.
    let extra_file =
        variable("NODE_EXTRA_CA_CERTS").filter(|_| entry.host.has_only_terminal() != Some(false));
    let trust = match ca_file {
        _ if machine.variable("NODE_TLS_REJECT_UNAUTHORIZED") == Some("0") => Trust::Any,
        Some(file) => Trust::Only(machine.cwd.under(file)),
        None => Trust::Public {
            extra_file: extra_file.map(|file| machine.cwd.under(file)),
            system: machine.variable("NODE_USE_SYSTEM_CA") == Some("1")
                || has_option("--use-system-ca")
                || has_option("--use-openssl-ca"),
        },
    };
    Route {
        unused_proxy: PROXY_VARIABLES.into_iter().find(|name| proxy.is_none() && variable(name).is_some()),
        http_proxy: proxy.clone(),
        https_proxy: proxy,
        no_proxy: no_proxy.unwrap_or_default(),
        trust,
    }
}

/// An item is a domain, which may have a port, a scheme or a leading `*.`.
pub fn skips_proxy(item: &str, url: &Url) -> bool {
    let has_port = |port: Option<u16>| port.is_none() || port == url.port_or_known_default();
    if item.contains("://") {
        return Url::parse(item).is_ok_and(|item| {
            has_port(item.port()) && is_in_domain(url, item.host_str().unwrap_or_default())
        });
    }
    if let Some((address, _)) = item.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        return is_in_domain(url, address);
    }
    let (domain, port) = match item.split_once(':').filter(|(_, port)| !port.contains(':')) {
        Some((domain, port)) => (domain, Some(port.parse().unwrap_or(0))),
        None => (item, None),
    };
    has_port(port) && is_in_domain(url, domain.strip_prefix("*.").unwrap_or(domain))
}

/// The variables through which a child process gets the settings.
pub fn variables(network: &Network) -> Vec<(&'static str, String)> {
    let with_scheme = |proxy: String| if proxy.contains("://") { proxy } else { format!("http://{proxy}") };
    let settings: [(&[&str], _); 3] = [
        (&PROXY_VARIABLES, network.proxy.clone().map(with_scheme)),
        (&NO_PROXY_VARIABLES, network.no_proxy.clone()),
        (&CA_VARIABLES, network.ca_file.clone()),
    ];
    let set = settings.into_iter().filter_map(|(names, value)| Some((names, value?)));
    set.flat_map(|(names, value)| names.iter().map(move |name| (*name, value.clone()))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_covers_its_subdomains_and_may_name_a_port() {
        let url = Url::parse("https://mcp.corp.example/x").unwrap();
        for item in
            ["corp.example", ".corp.example", "*.corp.example", "corp.example:443", "https://corp.example"]
        {
            assert!(skips_proxy(item, &url), "{item}");
        }
        for item in ["orp.example", "corp.example:80", "corp", "http://corp.example:81"] {
            assert!(!skips_proxy(item, &url), "{item}");
        }
        let url = Url::parse("http://[::1]:81/").unwrap();
        assert!(skips_proxy("[::1]:82", &url) && skips_proxy("::1", &url));
    }
}
