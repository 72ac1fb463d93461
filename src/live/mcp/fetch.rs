//! What JavaScript's `fetch` refuses to send.

use url::Url;

use crate::model::Remote;
use crate::rules::messages;

/// The Fetch standard's "bad ports".
const BLOCKED_PORTS: &[u16] = &[
    1, 7, 9, 11, 13, 15, 17, 19, 20, 21, 22, 23, 25, 37, 42, 43, 53, 69, 77, 79, 87, 95, 101, 102, 103, 104,
    109, 110, 111, 113, 115, 117, 119, 123, 135, 137, 139, 143, 161, 179, 389, 427, 465, 512, 513, 514, 515,
    526, 530, 531, 532, 540, 548, 554, 556, 563, 587, 601, 636, 989, 990, 993, 995, 1719, 1720, 1723, 2049,
    3659, 4045, 4190, 5060, 5061, 6000, 6566, 6665, 6666, 6667, 6668, 6669, 6679, 6697, 10080,
];

/// Node.js manages the connection itself.
const OWN_HEADERS: [&str; 4] = ["expect", "keep-alive", "transfer-encoding", "upgrade"];

pub fn objection(url: &Url, remote: &Remote) -> Option<String> {
    if remote.has_login() {
        return Some(messages::URL_HOLDS_LOGIN.to_string());
    }
    if let Some(port) = url.port().filter(|port| BLOCKED_PORTS.contains(port)) {
        return Some(messages::port_blocked(port).to_string());
    }
    let is_own = |name: &str| OWN_HEADERS.iter().any(|own| own.eq_ignore_ascii_case(name));
    if let Some((name, _)) = remote.headers.iter().find(|(name, _)| is_own(name)) {
        return Some(messages::header_refused(name).to_string());
    }
    remote.wide_headers().next().map(|name| messages::header_beyond_latin_1(name).to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_blocked_ports_are_refused() {
        let is_refused = |port: u16| {
            let url = format!("http://example.invalid:{port}/mcp");
            objection(&Url::parse(&url).unwrap(), &Remote { url, headers: Vec::new() }).is_some()
        };
        assert_eq!([6000, 6666, 6001, 80].map(is_refused), [true, true, false, false]);
    }
}
