//! The probe's certificates and proxies, against servers on loopback.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, DnType, IsCa, Issuer, KeyPair};
use rustls::pki_types::PrivatePkcs8KeyDer;
use serde_json::{Value, json};

use crate::support::live::{Server, USER_CONFIG, WORKSPACE_CONFIG, respond, respond_with, riot, zcode};
use crate::support::{Tree, items, problems};

const CA_FILE: &str = "{{root}}/home/ca.pem";

fn address(server: &Server) -> &str {
    server.url.split('/').nth(2).unwrap()
}

fn authority(names: &[&str]) -> CertificateParams {
    let mut params = named(names);
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params.distinguished_name.push(DnType::CommonName, "Test authority");
    params
}

fn named(names: &[&str]) -> CertificateParams {
    CertificateParams::new(names.iter().map(|name| name.to_string()).collect::<Vec<_>>()).unwrap()
}

/// A sound server behind TLS: its URL, and the PEM that must be trusted to reach it.
fn secure(params: CertificateParams) -> (String, String) {
    let key = KeyPair::generate().unwrap();
    let (certificate, trusted) = if params.is_ca == IsCa::NoCa {
        let (ca, ca_key) = (authority(&[]), KeyPair::generate().unwrap());
        let pem = ca.self_signed(&ca_key).unwrap().pem();
        (params.signed_by(&key, &Issuer::new(ca, ca_key)).unwrap(), pem)
    } else {
        let certificate = params.self_signed(&key).unwrap();
        let pem = certificate.pem();
        (certificate, pem)
    };
    #[allow(deprecated, reason = "it is the provider that zdiag has")]
    let config = rustls::ServerConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let key = PrivatePkcs8KeyDer::from(key.serialize_der()).into();
    let config = Arc::new(config.with_single_cert(vec![certificate.der().clone()], key).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://127.0.0.1:{}/mcp", listener.local_addr().unwrap().port());
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let mut stream =
                rustls::StreamOwned::new(rustls::ServerConnection::new(config.clone()).unwrap(), socket);
            std::thread::spawn(move || {
                let request = crate::support::live::read_request(&mut stream)?;
                respond_with(stream, request.usual_answer());
                Some(())
            });
        }
    });
    (url, trusted)
}

fn set_up(url: &str, network: Value) -> Tree {
    zcode(&json!({"network": network, "mcp": {"servers": {"docs": {"url": url}}}}))
}

fn with_variable(mut tree: Tree, name: &str, value: &str) -> Tree {
    tree.env.push((name.into(), value.into()));
    tree
}

#[track_caller]
fn assert_connects(tree: &Tree) {
    let report = tree.json(&["mcp", "--probe"]);
    assert_eq!(report["probes"][0]["result"], "connected", "{report:#}");
}

#[track_caller]
fn assert_fails(tree: &Tree, cause: &str, fix: &str) {
    let report = tree.json(&["mcp", "--probe"]);
    assert_eq!(problems(&report), ["mcp-unreachable"], "{report:#}");
    let finding =
        items(&report, "findings").iter().find(|finding| finding["rule"] == "mcp-unreachable").unwrap();
    let says = |key: &str, text| finding[key].as_str().unwrap().contains(text);
    assert!(says("cause", cause) && says("fix", fix) && !says("fix", "Start the server"), "{finding:#}");
}

#[test]
fn a_private_authority_is_trusted_where_zcode_is_told_of_it() {
    let (url, pem) = secure(named(&["127.0.0.1"]));
    let with_file = |tree: Tree| {
        tree.write("home/ca.pem", pem.replace('\n', "\r\n"));
        tree
    };
    let plain = || with_file(set_up(&url, json!({})));
    assert_fails(&plain(), "trusted authority", "Set `network.caCertFile`");
    assert_fails(
        &with_variable(plain(), "SSL_CERT_FILE", CA_FILE),
        "trusted authority",
        "system's certificates",
    );
    assert_connects(&with_file(set_up(&url, json!({"caCertFile": CA_FILE}))));
    assert_connects(&with_variable(plain(), "NODE_EXTRA_CA_CERTS", CA_FILE));
    assert_connects(&with_variable(plain(), "ZCODE_AGENT_CA_CERT", CA_FILE));
    let wiped =
        with_variable(with_file(set_up(&url, json!({"caCertFile": CA_FILE}))), "ZCODE_HTTP_TIMEOUT", "9000");
    assert_eq!(wiped.json(&["mcp", "--probe"])["probes"][0]["result"], "failed");
}

#[test]
fn the_ca_file_replaces_every_other_authority() {
    let ((url, pem), (_, other)) = (secure(named(&["127.0.0.1"])), secure(authority(&["127.0.0.1"])));
    let tree = with_variable(
        set_up(&url, json!({"caCertFile": CA_FILE})),
        "NODE_EXTRA_CA_CERTS",
        "{{root}}/home/extra.pem",
    );
    assert_fails(tree.write("home/extra.pem", &pem), "cannot be read", "full path");
    assert_fails(tree.write("home/ca.pem", &other), "trusted authority", "Add the certificate");
    assert_connects(tree.write("home/ca.pem", other + &pem));
}

#[test]
fn each_certificate_fares_as_in_node() {
    let expired = |mut params: CertificateParams| {
        params.not_after = rcgen::date_time_ymd(2001, 1, 1);
        params
    };
    let common_name = |names| {
        let mut params = named(names);
        params.distinguished_name.push(DnType::CommonName, "localhost");
        params
    };
    let (too_old, wrong_name) =
        (Some(("expired", "Renew")), Some(("another host name", "host name in `url`")));
    for (params, host, failure) in [
        (authority(&["127.0.0.1"]), "127.0.0.1", None),
        (common_name(&[]), "localhost", None),
        (common_name(&["other.test"]), "localhost", wrong_name),
        (authority(&["other.test"]), "127.0.0.1", wrong_name),
        (expired(named(&["127.0.0.1"])), "127.0.0.1", too_old),
        (expired(authority(&["127.0.0.1"])), "127.0.0.1", too_old),
    ] {
        let (url, pem) = secure(params);
        let tree = set_up(&url.replace("127.0.0.1", host), json!({"caCertFile": CA_FILE}));
        tree.write("home/ca.pem", pem);
        match failure {
            Some((cause, fix)) => assert_fails(&tree, cause, fix),
            None => assert_connects(&tree),
        }
    }
    assert_fails(&set_up(&secure(authority(&["127.0.0.1"])).0, json!({})), "trusted authority", "caCertFile");
}

#[test]
fn a_port_without_tls_is_named() {
    assert_fails(
        &set_up(&crate::support::live::without_tls(), json!({})),
        "does not use TLS",
        "Change `https` to `http`",
    );
}

/// A server that ends the TLS greeting as one does that shares no cipher with the client.
pub fn without_common_cipher() -> String {
    const HANDSHAKE_FAILURE: [u8; 7] = [21, 3, 3, 0, 2, 2, 40];
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}/mcp", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            _ = stream.write_all(&HANDSHAKE_FAILURE);
            _ = stream.read_to_end(&mut Vec::new());
        }
    });
    url
}

#[test]
fn tls_that_only_node_may_have_is_no_alarm() {
    let report = set_up(&without_common_cipher(), json!({})).json(&["mcp", "--probe"]);
    assert_eq!((problems(&report), &report["probes"][0]["result"]), (vec![], &json!("skipped")));
}

#[test]
fn plain_http_goes_to_the_proxy_whole_and_with_its_login() {
    let (server, proxy) = (Server::streamable(), Server::streamable());
    let tree = set_up(&server.url, json!({"httpProxy": format!("ann:pass%40word@{}", address(&proxy))}));
    assert_connects(&tree);
    let first = &proxy.requests()[0];
    assert_eq!(
        (first.verb.as_str(), &first.path, first.header("host")),
        ("POST", &server.url, Some(address(&server)))
    );
    assert_eq!(first.header("proxy-authorization"), Some("Basic YW5uOnBhc3NAd29yZA=="));
    assert!(server.requests().is_empty());
}

#[test]
fn https_goes_through_a_tunnel() {
    let (url, pem) = secure(named(&["127.0.0.1"]));
    let target = url.split('/').nth(2).unwrap().to_owned();
    let proxy = Server::new(move |request, mut client| {
        assert_eq!(request.path, target);
        let mut server = TcpStream::connect(&target).unwrap();
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
        let (mut from, mut to) = (client.try_clone().unwrap(), server.try_clone().unwrap());
        std::thread::spawn(move || std::io::copy(&mut from, &mut to));
        _ = std::io::copy(&mut server, &mut client);
        _ = client.shutdown(Shutdown::Write);
    });
    assert_connects(
        set_up(&url, json!({"httpProxy": address(&proxy), "caCertFile": CA_FILE})).write("home/ca.pem", pem),
    );
    assert_eq!(proxy.methods()[0], "CONNECT");
}

#[test]
fn zcode_uses_no_proxy_but_its_own() {
    let (server, proxy) = (Server::streamable(), Server::new(|_, stream| respond(stream, 407, "", "")));
    assert_connects(&with_variable(set_up(&server.url, json!({})), "HTTP_PROXY", address(&proxy)));
    assert_connects(&set_up(
        &server.url,
        json!({"httpProxy": address(&proxy), "noProxy": "a.test, 127.0.0.1"}),
    ));
    let tree = set_up(&server.url, json!({}));
    tree.write(WORKSPACE_CONFIG, json!({"network": {"httpProxy": address(&proxy)}}).to_string());
    tree.run(&["mcp", "--probe", "--zcode-version", "3.16.2"]);
    assert!(proxy.requests().is_empty());
    assert_fails(
        &set_up(&server.url, json!({"httpProxy": address(&proxy)})),
        "proxy refused",
        "network.noProxy",
    );
}

#[test]
fn riot_uses_the_shells_proxy() {
    let (server, proxy) = (Server::streamable(), Server::streamable());
    let plugins = json!([{"id": "kit", "source": {"kind": "local"}}]);
    let tree = riot(
        "config.json",
        &json!({"providers": [], "activeProvider": "", "activeModel": "", "plugins": plugins}),
    );
    let manifest = json!({"name": "kit", "mcpServers": {"docs": {"type": "http", "url": server.url}}});
    tree.write("home/config/riot/plugins/kit/.claude-plugin/plugin.json", manifest.to_string());
    let tree = with_variable(tree, "HTTP_PROXY", address(&proxy));
    assert_connects(&tree);
    assert!(server.requests().is_empty());
    assert_connects(&with_variable(tree, "NO_PROXY", "a.test, 127.0.0.0/8"));
    assert!(!server.requests().is_empty());
}

#[test]
#[cfg(unix)]
fn a_program_gets_the_settings_as_variables_and_their_password_is_masked() {
    let server =
        json!({"command": "sh", "args": ["-c", "echo via $https_proxy or $no_proxy pw hunter2hunter2x >&2"]});
    let network = json!({"httpProxy": "ann:hunter2hunter2x@127.0.0.1:9", "noProxy": "a.test"});
    let tree = Tree::with(&[(
        USER_CONFIG,
        &json!({"network": network, "mcp": {"servers": {"a": server}}}).to_string(),
    )]);
    let stderr = tree.json(&["mcp", "--probe"])["probes"][0]["stderr"].to_string();
    assert!(stderr.contains("127.0.0.1:9 or a.test") && !stderr.contains("hunter2"), "{stderr}");
}

#[test]
fn oauth_is_seen_in_any_challenge_and_at_the_well_known_address() {
    let challenges = "www-authenticate: Basic\r\nwww-authenticate: Bearer resource_metadata=\"/m\"\r\n";
    let well_known = Server::new(|request, stream| match request.path.as_str() {
        "/.well-known/oauth-protected-resource" => {
            respond(stream, 200, "", r#"{"authorization_servers": []}"#)
        }
        _ => respond(stream, 401, "", ""),
    });
    for server in [Server::new(move |_, stream| respond(stream, 401, challenges, "")), well_known] {
        let report = set_up(&server.url, json!({})).json(&["mcp", "--probe"]);
        assert_eq!((problems(&report), &report["probes"][0]["result"]), (vec![], &json!("needs-sign-in")));
    }
}
