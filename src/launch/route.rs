//! The way to a remote server: which proxy a host uses, and which certificates it trusts.

use std::path::PathBuf;

use url::Url;

/// It may hold a proxy's password, and is never printed.
#[derive(Clone, Default)]
pub struct Route {
    /// As written. It may lack a scheme.
    pub http_proxy: Option<String>,
    pub https_proxy: Option<String>,
    /// The hosts that are reached without the proxy, parted by commas.
    pub no_proxy: String,
    pub trust: Trust,
    /// A proxy variable that is set in this shell, and that the host does not use for servers.
    pub unused_proxy: Option<&'static str>,
}

/// The certificate authorities that a host accepts.
#[derive(Clone, Debug)]
pub enum Trust {
    /// Mozilla's list, which both hosts bundle, and these besides. An unreadable file adds nothing.
    Public { extra_file: Option<PathBuf>, system: bool },
    /// Those in this file and no others.
    Only(PathBuf),
    /// Certificates are not checked.
    Any,
}

impl Default for Trust {
    fn default() -> Self {
        Self::Public { extra_file: None, system: false }
    }
}

impl Route {
    /// `skips_proxy` is the host's reading of one item of `no_proxy`.
    pub fn proxy_for(&self, url: &Url, skips_proxy: fn(&str, &Url) -> bool) -> Option<Url> {
        let written =
            if url.scheme() == "https" { &self.https_proxy } else { &self.http_proxy }.as_deref()?;
        let items = self.no_proxy.to_ascii_lowercase();
        let mut items = items.split(',').map(str::trim).filter(|item| !item.is_empty());
        if items.any(|item| item == "*" || skips_proxy(item, url)) {
            return None;
        }
        Url::parse(&if written.contains("://") { written.into() } else { format!("http://{written}") }).ok()
    }
}

/// Whether the URL's host is `domain` or lies below it.
pub fn is_in_domain(url: &Url, domain: &str) -> bool {
    let bare = |name| str::trim_matches(name, ['[', ']', '.']);
    let above = bare(url.host_str().unwrap_or_default()).strip_suffix(bare(domain));
    above.is_some_and(|above| above.is_empty() || above.ends_with('.'))
}
