#!/usr/bin/env python3
"""Add a large ZCode session store and log to a tree from make_tree.py, for benchmarks.

    make_records.py DIR --store-mib N --log-mib M [--others K]

The store has 3,000 sessions of 30 calls, in 20 folders, one of which is
DIR/repo. `--others K` makes the other folders hold K times as much. The newest
session of DIR/repo is open, was given every skill, and starts the log, so
that the whole log lies between its first line and the end.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import re
import sqlite3
import time
from collections.abc import Mapping
from itertools import count
from pathlib import Path

SESSIONS, FOLDERS, CALLS = 3_000, 20, 30
# What a call's rows and index entries take, beside its output.
OVERHEAD_BYTES = 700
SCHEMA = """
pragma journal_mode = off; pragma synchronous = off;
create table schema_migration (id text primary key);
insert into schema_migration values ('0026_index');
create table session (id text primary key, project_id text, directory text,
  task_type text, time_created integer, time_updated integer, time_deleted integer);
create table session_runtime_presence (session_id text primary key, process_id integer);
create table message (id text primary key, session_id text, time_created integer, data text);
create table part (id text primary key, message_id text, session_id text, data text);
create table tool_usage (session_id text, tool_call_id text, tool_name text,
  status text, started_at integer);
create index session_project on session(project_id);
create index message_session on message(session_id, time_created, id);
create index part_message on part(message_id, id);
create index usage_session on tool_usage(session_id, tool_call_id);
"""

Json = Mapping[str, object]


def dumps(value: Json) -> str:
    return json.dumps(value, separators=(",", ":"))


class Store:
    def __init__(self, path: Path, output: str) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self.db, self.output, self.serial = sqlite3.connect(path), output, count()
        self.db.executescript(SCHEMA)

    def insert(self, table: str, *row: object) -> None:
        self.db.execute(f"insert into {table} values ({','.join('?' * len(row))})", row)

    def message(self, session: str, at: int, data: Json, part: Json) -> None:
        name = f"{next(self.serial):012}"
        self.insert("message", name, session, at, dumps(data))
        self.insert("part", name, name, session, dumps(part))

    def session(self, folder: Path, at: int, skill: str) -> str:
        name = f"sess_{next(self.serial):012}"
        slug = re.sub(r"[^a-z0-9._-]+", "-", str(folder).lower()).strip("-")[:80]
        row = (f"proj_{slug}", str(folder), "interactive", at, at + CALLS, None)
        self.insert("session", name, *row)
        prompt = {"role": "user", "semantics": {"kind": "user_prompt"}}
        self.message(name, at, prompt, {"type": "text", "text": "/review main"})
        tools = ["Skill", "mcp__docs__search", *["Read"] * (CALLS - 2)]
        for step, tool in enumerate(tools, 1):
            call = f"call_{next(self.serial):012}"
            self.insert("tool_usage", name, call, tool, "completed", at + step)
            state = {"input": {"skill": skill}, "output": self.output}
            part = {"type": "tool", "callID": call, "tool": tool, "state": state}
            self.message(name, at + step, {"role": "assistant"}, part)
        return name

    def listing(self, session: str, at: int, lines: list[str]) -> None:
        prints = [hashlib.sha256(line.encode()).hexdigest()[:16] for line in lines]
        delta = {"fingerprints": prints}
        facts = {"source": "skills_listing", "skillsListingDelta": delta}
        data = {
            "role": "user",
            "semantics": {"kind": "system_reminder"},
            "metadata": {"runtimeMessage": facts},
        }
        self.message(session, at, data, {"type": "text", "text": "\n".join(lines)})


def skill_line(path: Path) -> tuple[str, str]:
    """Return a skill's name and its line in the listing."""
    head = dict(re.findall(r"^(\w+): (.*)$", path.read_text("utf-8"), re.MULTILINE))
    return head["name"], f"- {head['name']}: {head['description']} (file: {path})"


def write_log(path: Path, size: int, session: str, folder: Path) -> None:
    """One line in fifty is of a kind that zdiag reads, but of another session."""

    def line(event: str, owner: str, **context: object) -> str:
        stamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + 1))
        top = {"timestamp": stamp, "event": event, "sessionId": owner}
        return dumps({**top, "context": context}) + "\n"

    block = line("model.request.completed", "sess_other", detail="x" * 300) * 49
    block += line("hook.run.allowed", "sess_other", source="config.PreToolUse.0.0")
    start = "bootstrap.app.startup.completed"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="\n") as log:
        log.write(line(start, session, workingDirectory=str(folder)))
        log.writelines(block for _ in range(size // len(block)))


def add_records(tree: Path, store_bytes: int, log_bytes: int, others: int = 1) -> None:
    """The open session is held by the process that calls this."""
    cli, repo, now = tree / "home/.zcode/cli", tree / "repo", int(time.time() * 1000)
    skills = [skill_line(path) for path in sorted(tree.glob("*/.*/skills/*/SKILL.md"))]
    output = "x" * max(0, store_bytes // SESSIONS // CALLS - OVERHEAD_BYTES)
    store = Store(cli / "db/db.sqlite", output)
    for n in range(SESSIONS):
        at, skill = now - (SESSIONS - n) * 600_000, skills[n % len(skills)][0]
        if n % FOLDERS == 0:
            store.session(repo, at, skill)
        for copy in range(others if n % FOLDERS else 0):
            store.session(Path(f"/srv/p{n % FOLDERS}-{copy}"), at, skill)
    newest = store.session(repo, now + 1_000, skills[0][0])
    store.listing(newest, now + 2_000, [line for _, line in skills])
    store.insert("session_runtime_presence", newest, os.getpid())
    store.db.commit()
    store.db.execute("pragma journal_mode = wal")
    store.db.close()
    write_log(cli / time.strftime("log/zcode-%Y-%m-%d.jsonl"), log_bytes, newest, repo)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--store-mib", type=int, required=True)
    parser.add_argument("--log-mib", type=int, required=True)
    parser.add_argument("--others", type=int, default=1)
    given = parser.parse_args()
    sizes = (given.store_mib << 20, given.log_mib << 20)
    add_records(given.tree.resolve(), *sizes, others=given.others)


if __name__ == "__main__":
    main()
