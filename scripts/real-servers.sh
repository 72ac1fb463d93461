#!/usr/bin/env bash
# Probe real MCP servers on loopback, as ZCode and as Riot would.
#
#   scripts/real-servers.sh target/debug/zdiag
#
# Needs npm and Python 3.10 or later. The first run installs the servers under target/real-servers.
set -euo pipefail

zdiag=$(realpath "${1:?usage: real-servers.sh PATH-TO-ZDIAG}")
base=$(realpath "$(dirname "$0")/..")/target/real-servers
everything=$base/node_modules/@modelcontextprotocol/server-everything/dist/index.js
python=$base/venv/bin/python

mkdir -p "$base"
[[ -f $everything ]] ||
  npm install --silent --no-audit --no-fund --prefix "$base" @modelcontextprotocol/server-everything@2026.8.31
if ! "$python" -c 'import mcp' 2>/dev/null; then
  python3 -m venv "$base/venv"
  "$python" -m pip install --quiet --disable-pip-version-check 'mcp==2.4.1'
fi

run=$(mktemp -d "$base/run.XXXXXX")
servers=()
trap 'kill "${servers[@]}" 2>/dev/null || true; wait; rm -rf "$run"' EXIT
mkdir -p "$run/.zcode/cli" "$run/config/riot"

cat >"$run/server.py" <<'PY'
import sys
from mcp.server import MCPServer

server = MCPServer("adder")

@server.tool()
def add(a: int, b: int) -> int:
    return a + b

if len(sys.argv) > 1:
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
else:
    server.run()
PY
# server-everything has no option for the address that it binds.
cat >"$run/loopback.cjs" <<'JS'
const { Server } = require("node:net");
const listen = Server.prototype.listen;
Server.prototype.listen = function (port, ...rest) {
  return listen.call(this, port, "127.0.0.1", ...rest);
};
JS

read -r http_port sse_port python_port < <("$python" -c '
import socket
held = [socket.create_server(("127.0.0.1", 0)) for _ in range(3)]
print(*(one.getsockname()[1] for one in held))')

serve() {
  local port=$1
  shift
  PORT=$port "$@" >"$run/$port.log" 2>&1 &
  servers+=($!)
  for _ in {1..600}; do
    (: <>"/dev/tcp/127.0.0.1/$port") 2>/dev/null && return
    sleep 0.1
  done
  cat "$run/$port.log" >&2
  return 1
}
serve "$http_port" node --require "$run/loopback.cjs" "$everything" streamableHttp
serve "$sse_port" node --require "$run/loopback.cjs" "$everything" sse
serve "$python_port" "$python" "$run/server.py" "$python_port"

cat >"$run/.zcode/cli/config.json" <<JSON
{"mcp": {"servers": {
  "node-stdio": {"command": "node", "args": ["$everything", "stdio"], "timeoutMs": 120000},
  "node-http": {"url": "http://127.0.0.1:$http_port/mcp"},
  "node-sse": {"type": "sse", "url": "http://127.0.0.1:$sse_port/sse"},
  "python-stdio": {"command": "$python", "args": ["$run/server.py"], "timeoutMs": 120000, "protocolVersion": "2026-07-28"},
  "python-http": {"url": "http://127.0.0.1:$python_port/mcp"},
  "python-legacy": {"url": "http://127.0.0.1:$python_port/mcp", "protocolVersion": "legacy"},
  "sse-as-http": {"url": "http://127.0.0.1:$sse_port/sse"},
  "http-as-sse": {"type": "sse", "url": "http://127.0.0.1:$http_port/mcp"}
}}}
JSON
cat >"$run/config/riot/config.json" <<JSON
{"providers": [], "activeProvider": "", "activeModel": "", "mcpServers": [
  {"id": "riot-node", "command": "node", "args": ["$everything", "stdio"]},
  {"id": "riot-python", "command": "$python", "args": ["$run/server.py"]}
]}
JSON

XDG_CONFIG_HOME=$run/config "$zdiag" mcp --probe --home "$run" -C "$run" --scope user --host all \
  --json --fail-on never >"$run/report.json"

"$python" - "$run/report.json" <<'PY'
import json
import sys

WANTED = {
    "node-stdio": ("echo", "2025-11-25"),
    "node-http": ("echo", "2025-11-25"),
    "node-sse": ("echo", "2025-11-25"),
    "python-stdio": ("add", "2026-07-28"),
    "python-http": ("add", "2026-07-28"),
    "python-legacy": ("add", "2025-11-25"),
    "riot-node": ("echo", "2025-06-18"),
    "riot-python": ("add", "2025-06-18"),
}
with open(sys.argv[1], encoding="utf-8") as file:
    report = json.load(file)
probes = {probe["name"]: probe for probe in report["probes"]}
for name, probe in probes.items():
    print(f"{name:14} {probe['result']:10} {len(probe['tools']):3} tools  {probe['reason'] or probe['server']}")
for name, (tool, version) in WANTED.items():
    assert f"mcp__{name}__{tool}" in probes[name]["tools"], probes[name]
    assert probes[name]["protocol_version"] == version, probes[name]
rules = [finding["rule"] for finding in report["findings"] if finding["severity"] != "info"]
assert rules == ["mcp-wrong-transport"] * 2, report["findings"]
PY
