//! `zdiag mcp --probe` against HTTP and SSE servers on loopback.

use std::io::Read;

use serde_json::{Value, json};

use crate::support::live::{Server, respond, respond_with, zcode};
use crate::support::{self, problems};

const TOKEN: &str = "tok-3f9a1c77e2b04d";

fn probe(server: Value) -> Value {
    zcode(&json!({"mcp": {"servers": {"docs": server}}})).json(&["mcp", "--probe"])
}

fn assert_connected(report: &Value) {
    assert_eq!(
        report["probes"][0]["tools"],
        json!(["mcp__docs__search", "mcp__docs__get_page"]),
        "{report:#}"
    );
    assert_eq!(problems(report), [""; 0]);
}

/// A sound server, but for its answer to one method.
fn except(
    method: &'static str,
    answer: impl Fn(&support::live::Request) -> Value + Send + Sync + 'static,
) -> Server {
    Server::new(move |request, stream| {
        respond_with(
            stream,
            if request.method() == method { Some(answer(request)) } else { request.usual_answer() },
        )
    })
}

#[test]
fn nothing_is_contacted_without_the_flag() {
    let server = Server::streamable();
    let tree = zcode(&json!({"mcp": {"servers": {"docs": {"url": server.url}}}}));
    for arguments in [&["mcp"][..], &["doctor"], &["mcp", "other", "--probe"], &["mcp", "--run-untrusted"]] {
        tree.run(arguments);
    }
    assert_eq!(server.methods(), [""; 0]);
}

#[test]
fn an_older_server_gets_the_fallback_with_its_session_and_version() {
    let server = Server::new(|request, stream| match (request.method(), request.usual_answer()) {
        ("server/discover", _) => respond(stream, 400, "", "no session"),
        (_, Some(answer)) => {
            let headers = "content-type: text/event-stream\r\nmcp-session-id: s1\r\n";
            respond(stream, 200, headers, &format!("id: 0\ndata:\n\ndata: {answer}\n\n"))
        }
        (_, None) => respond(stream, 202, "", ""),
    });
    assert_connected(&probe(json!({"url": server.url, "headers": {"X-Team": "shop"}})));
    let sent =
        ["server/discover", "initialize", "notifications/initialized", "tools/list", "tools/list", "DELETE"];
    let mut requests = server.requests();
    // The stream for the server's own messages is opened alongside.
    requests.retain(|request| request.verb != "GET");
    assert_eq!(requests.iter().map(|request| request.method()).collect::<Vec<_>>(), sent);
    assert_eq!(requests[0].header("mcp-method"), Some("server/discover"));
    assert_eq!(requests[1].message["params"]["protocolVersion"], "2025-11-25");
    assert_eq!(requests[1].header("mcp-protocol-version"), None);
    let headers = ["mcp-session-id", "mcp-protocol-version", "x-team"].map(|name| requests[3].header(name));
    assert_eq!(headers, [Some("s1"), Some("2025-06-18"), Some("shop")]);
}

#[test]
fn a_modern_server_is_never_initialised() {
    let server = Server::new(|request, stream| {
        let mut result = match request.method() {
            "server/discover" => json!({"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}}}),
            _ => request.usual_answer().unwrap()["result"].take(),
        };
        (result["resultType"], result["ttlMs"], result["cacheScope"]) =
            (json!("complete"), json!(0), json!("public"));
        respond_with(stream, Some(request.result(result)))
    });
    assert_connected(&probe(json!({"url": server.url})));
    assert_eq!(server.methods(), ["server/discover", "tools/list", "tools/list"]);
    let meta = &server.requests()[2].message["params"]["_meta"];
    assert_eq!(meta["io.modelcontextprotocol/protocolVersion"], "2026-07-28");
}

#[test]
fn a_tool_dropped_for_its_header_parameter_is_named() {
    use crate::support::mocks::{self, Transport};
    let probe = |name: &str| probe(mocks::all()[name].declare(name, Transport::Http));
    let report = probe("header-parameter-in-a-list");
    assert_eq!(problems(&report), ["mcp-tool-dropped"]);
    assert!(report["findings"][0]["cause"].as_str().unwrap().contains("does not get `t`"));
    assert_eq!(problems(&probe("header-parameter")), [""; 0]);
}

#[test]
fn sse_connects_and_each_transport_is_told_from_the_other() {
    let (sse, streamable) = (Server::sse("/messages?id=1"), Server::streamable());
    assert_connected(&probe(json!({"type": "sse", "url": sse.url})));
    for (declared, url, meant) in [("http", &sse.url, "sse"), ("sse", &streamable.url, "http")] {
        let report = probe(json!({"type": declared, "url": url}));
        assert_eq!(problems(&report), ["mcp-wrong-transport"]);
        assert!(report["findings"][0]["fix"].as_str().unwrap().contains(&format!(r#""type": "{meant}""#)));
    }
}

#[test]
fn a_server_that_chokes_on_discovery_needs_legacy_and_then_connects() {
    let crashes = Server::new(|request, stream| match request.method() {
        "server/discover" => respond(stream, 500, "", ""),
        _ => respond_with(stream, request.usual_answer()),
    });
    let loses_the_id =
        except("server/discover", |_| json!({"id": null, "error": {"code": -32600, "message": "?"}}));
    for server in [crashes, loses_the_id] {
        assert_eq!(problems(&probe(json!({"url": server.url}))), ["mcp-needs-legacy"]);
        assert_connected(&probe(json!({"url": server.url, "protocolVersion": "legacy"})));
        let old = zcode(&json!({"mcp": {"servers": {"docs": {"type": "http", "url": server.url}}}}));
        let report = old.json(&["mcp", "--probe", "--zcode-version", "3.10.1"]);
        assert!(report.to_string().contains("upgrade ZCode to 3.14.0"), "{report:#}");
    }
    let pinned = probe(json!({"url": Server::streamable().url, "protocolVersion": "2026-07-28"}));
    assert_eq!(problems(&pinned), ["mcp-needs-legacy"]);
}

#[test]
fn a_rejected_token_is_an_error_and_is_not_printed() {
    let server = Server::new(|_, stream| respond(stream, 401, "", &format!("unknown: {TOKEN}")));
    let report = probe(json!({"url": server.url, "headers": {"Authorization": format!("Bearer {TOKEN}")}}));
    assert_eq!((problems(&report), &report["summary"]["errors"]), (vec!["mcp-needs-auth"], &json!(1)));
    assert!(report.to_string().contains("unknown: ***") && !report.to_string().contains(TOKEN));
    assert_eq!(probe(json!({"url": server.url, "headers": {"X-Key": TOKEN}}))["summary"]["errors"], 1);
}

#[test]
fn an_oauth_challenge_is_no_fault() {
    let server = Server::new(|_, stream| {
        respond(stream, 401, "www-authenticate: Bearer resource_metadata=\"/m\"\r\n", "")
    });
    let report = probe(json!({"url": server.url}));
    assert_eq!((problems(&report), &report["probes"][0]["result"]), (vec![], &json!("needs-sign-in")));
}

#[test]
fn headers_follow_a_redirect_within_the_origin_only() {
    let other = Server::streamable();
    let elsewhere = format!("location: {}\r\n", other.url);
    let first = Server::new(move |request, stream| {
        respond(stream, 307, if request.path == "/mcp" { "location: /moved\r\n" } else { &elsewhere }, "")
    });
    assert_connected(&probe(json!({"url": first.url, "headers": {"X-Key": TOKEN, "Authorization": TOKEN}})));
    assert!(first.requests().iter().all(|request| request.header("x-key") == Some(TOKEN)));
    assert!(!format!("{:?}", other.requests()).contains(TOKEN));
}

#[test]
fn an_sse_endpoint_on_another_origin_is_refused() {
    let other = Server::streamable();
    let report = probe(json!({"type": "sse", "url": Server::sse(&other.url).url}));
    assert_eq!((problems(&report), other.requests().len()), (vec!["mcp-bad-answer"], 0));
}

#[test]
fn each_other_failure_has_its_rule() {
    let hello = |version: &'static str| {
        except("initialize", move |request| {
            request.result(json!({"protocolVersion": version, "capabilities": {}}))
        })
    };
    let endless = except("tools/list", |request| {
        request.result(json!({"tools": [], "nextCursor": request.message["id"].to_string()}))
    });
    for (server, rule) in [
        (
            except("tools/list", |request| request.result(json!({"tools": [{"name": "a"}]}))),
            "mcp-tool-without-schema",
        ),
        (
            Server::new(|_, stream| respond(stream, 200, "content-type: text/html\r\n", "<p>")),
            "mcp-bad-answer",
        ),
        (Server::new(|_, stream| respond(stream, 404, "", "")), "mcp-bad-answer"),
        (Server::new(|_, stream| respond(stream, 307, "location: /mcp\r\n", "")), "mcp-bad-answer"),
        (hello("1999-01-01"), "mcp-bad-answer"),
        (hello("2025-06-18"), "mcp-bad-answer"),
        (endless, "mcp-bad-answer"),
    ] {
        assert_eq!(problems(&probe(json!({"url": server.url}))), [rule]);
    }
}

#[test]
fn silence_suggests_a_longer_timeout() {
    let server = Server::new(|_, mut stream| _ = stream.read(&mut [0]));
    let report = probe(json!({"url": server.url, "timeoutMs": 1000}));
    assert_eq!(problems(&report), ["mcp-too-slow"]);
    assert!(report["findings"][0]["fix"].as_str().unwrap().contains(r#""timeoutMs": 30000"#));
}

#[test]
fn a_header_that_cannot_be_sent_is_named() {
    let report = probe(json!({"url": Server::streamable().url, "headers": {"X Key": TOKEN}}));
    assert_eq!(problems(&report), ["mcp-cannot-start"]);
    assert!(report["probes"][0]["reason"].as_str().unwrap().contains("`X Key`"));
}

#[test]
fn what_zcodes_client_rejects_is_not_called_connected() {
    let cause = |server: Server| {
        let report = probe(json!({"url": server.url, "protocolVersion": "legacy"}));
        assert_eq!(problems(&report), ["mcp-bad-answer"]);
        report["findings"][0]["cause"].as_str().unwrap().to_owned()
    };
    for (key, value, named) in [
        ("description", Value::Null, "tools[0].description"),
        ("annotations", Value::Null, "tools[0].annotations"),
        ("outputSchema", json!({"type": "array"}), "tools[0].outputSchema.type"),
        ("inputSchema", json!({"type": "object", "properties": []}), "tools[0].inputSchema.properties"),
        ("inputSchema", json!({"type": "object", "required": null}), "tools[0].inputSchema.required"),
    ] {
        let mut tool = json!({"name": "a", "inputSchema": {"type": "object"}});
        tool[key] = value;
        let told = cause(except("tools/list", move |request| request.result(json!({"tools": [tool]}))));
        assert!(told.contains(named), "{told}");
    }
    let null_cursor =
        except("tools/list", |request| request.result(json!({"tools": [], "nextCursor": null})));
    assert!(cause(null_cursor).contains("nextCursor"));
    let bare = except("tools/list", |request| json!({"id": request.message["id"], "result": {"tools": []}}));
    assert!(cause(bare).contains("jsonrpc"));
    let untyped = Server::new(|request, stream| {
        respond(stream, 200, "", &request.usual_answer().unwrap_or_default().to_string());
    });
    assert!(cause(untyped).contains("content-type"));
}

#[test]
fn a_faulty_response_before_a_sound_one_does_no_harm() {
    let server = Server::new(|request, stream| match request.usual_answer() {
        Some(answer) => {
            let bare = json!({"id": answer["id"], "result": {}});
            respond(
                stream,
                200,
                "content-type: text/event-stream\r\n",
                &format!("data: {bare}\n\ndata: {answer}\n\n"),
            )
        }
        None => respond(stream, 202, "", ""),
    });
    assert_connected(&probe(json!({"url": server.url})));
}

#[test]
fn the_wrong_transport_is_seen_behind_a_need_for_legacy() {
    let server = Server::new(|request, stream| match request.method() {
        "server/discover" | "GET" => respond(stream, 500, "", ""),
        _ => respond_with(stream, request.usual_answer()),
    });
    assert_eq!(problems(&probe(json!({"type": "sse", "url": server.url}))), ["mcp-wrong-transport"]);
}
