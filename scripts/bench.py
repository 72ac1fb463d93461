#!/usr/bin/env python3
"""Time zdiag against the cost of merely reading the same files.

    cargo build --release && python3 scripts/bench.py target/release/zdiag

The commands take turns, so that a busy moment slows them all alike.
"""

from __future__ import annotations

import argparse
import json
import os
import shlex
import shutil
import statistics
import struct
import subprocess
import tempfile
import time
from pathlib import Path

from lsp_client import Editor
from make_records import add_records
from make_tree import build

FLOOR = "find home repo -name '*.md' | xargs cat >/dev/null"
# Skills in the tree, and how many times to run each command on it.
SIZES = ((50, 300), (1_000, 60), (10_000, 15))
NOISE_SKILLS, NOISE_FILES, NOISE_ROUNDS = 1_000, 100_000, 60
HOOK_ROUNDS = 100
# A difference of a few percent drowns in fewer.
DETECTION_ROUNDS = 400
EDITS, TIMED_EDITS = 1_000, 60
# The files that the index of a desktop app's archive lists.
ARCHIVE_FILES = 20_000
STORE_BYTES, LOG_BYTES, RECORDS_ROUNDS = 1 << 30, 200_000_000, 40
MIGRATION_SIZES, MIGRATION_ROUNDS = (100, 1_000), 9
ASSET_MEBIBYTES = 240
PROSE = "Check the invoice against the ledger, then write the report.\n"


def doctor(binary: Path, output: str) -> str:
    return f"{shlex.quote(str(binary))} doctor -C repo --home home --format {output}"


def seconds(command: str, folder: Path) -> float:
    start = time.perf_counter()
    subprocess.run(
        command, shell=True, cwd=folder, stdout=subprocess.DEVNULL, check=True
    )
    return time.perf_counter() - start


def medians(jobs: list[tuple[str, Path]], rounds: int) -> list[float]:
    """Return each job's median time in milliseconds, after one round of warming up."""
    times = [[seconds(*job) for job in jobs] for _ in range(rounds + 1)][1:]
    return [statistics.median(column) * 1000 for column in zip(*times, strict=True)]


def peak_mebibytes(line: str, folder: Path) -> float:
    """Ask GNU time, since a child of this process would inherit its high-water mark."""
    command = ["time", "-f", "%M", *shlex.split(line)]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=True)
    return int(done.stderr) / 1024


def make(binary: Path, folder: Path, skills: int, noise: int = 0) -> Path:
    """Build a tree, and make sure that zdiag sees all of it."""
    counts = build(folder, skills, noise)
    os.sync()
    output = subprocess.check_output(doctor(binary, "json"), shell=True, cwd=folder)
    kinds = [entry["kind"] for entry in json.loads(output)["entries"]]
    seen = [kinds.count(kind) for kind in ("skill", "command", "mcp", "hook")]
    if seen != [counts[key] for key in ("skills", "commands", "mcp_servers", "hooks")]:
        raise SystemExit(f"zdiag saw {seen} in a tree of {counts}")
    return folder


def language_server(binary: Path, tree: Path) -> None:
    """Time edits by turns with `doctor`, started without a shell, then go on editing."""
    editor, runs, edits = Editor(binary, tree), [], []
    command = shlex.split(doctor(binary, "json"))
    for _ in range(TIMED_EDITS):
        start = time.perf_counter()
        subprocess.run(command, cwd=tree, stdout=subprocess.DEVNULL, check=True)
        between = time.perf_counter()
        editor.edit()
        edits.append(time.perf_counter() - between)
        runs.append(between - start)
    before = editor.resident_mebibytes()
    for _ in range(EDITS):
        editor.edit()
    after = editor.resident_mebibytes()
    editor.close()
    run, edit = (statistics.median(times) * 1000 for times in (runs, edits))
    print(f"Edit to diagnostics: {edit:.1f} ms ({edit / run:.2f}x one doctor run)")
    print(f"Server memory over {EDITS:,} edits: {before:.1f} to {after:.1f} MiB")


def agent_hook(binary: Path, tree: Path) -> None:
    """Time the hook by turns with `--version`, both without a shell."""

    def call(file: Path) -> bytes:
        text = file.read_text("utf-8")
        return json.dumps(
            {
                "hook_event_name": "PostToolUse",
                "cwd": str(tree / "repo"),
                "tool_name": "Write",
                "tool_input": {"file_path": str(file), "content": text},
                "tool_response": {"content": text, "originalFile": text},
            }
        ).encode()

    def run(arguments: list[str], given: bytes) -> float:
        start = time.perf_counter()
        subprocess.run(
            [binary, *arguments], input=given, stdout=subprocess.DEVNULL, check=True
        )
        return (time.perf_counter() - start) * 1000

    unrelated = tree / "repo/app/views/page.ts"
    unrelated.parent.mkdir(parents=True)
    unrelated.write_text("export const answer = 42;\n" * 400)
    skill = min((tree / "repo").rglob("SKILL.md"))
    hook = ["agent-hook", "--home", str(tree / "home")]
    jobs = [(["--version"], b""), (hook, call(unrelated)), (hook, call(skill))]
    times = [[run(*job) for job in jobs] for _ in range(HOOK_ROUNDS)]
    version, idle, busy = map(statistics.median, zip(*times, strict=True))
    print(f"Hook, unrelated file: {idle:.1f} ms ({idle / version:.2f}x --version)")
    print(f"Hook, a skill: {busy:.1f} ms")


def install_zcode(root: Path, release: str) -> None:
    """Put a desktop app under `root`, with an index of realistic size."""
    package = json.dumps({"version": release}).encode()
    record = {"size": len(package), "offset": "0"}
    modules = {"files": {f"module-{n}.js": record for n in range(ARCHIVE_FILES)}}
    files = {"node_modules": modules, "package.json": record}
    index = json.dumps({"files": files}, separators=(",", ":")).encode()
    prefix = struct.pack("<4I", 4, len(index) + 8, len(index) + 4, len(index))
    archive = root / "opt/ZCode/resources/app.asar"
    archive.parent.mkdir(parents=True)
    archive.write_bytes(prefix + index + package)


def detection_cost(binary: Path, tree: Path, rounds: int) -> str:
    """Compare runs that look for the release with one that is told it."""
    # `--home` would skip the machine-wide places and most of what PATH leads to.
    zdiag, root = shlex.quote(str(binary)), shlex.quote(str(tree))
    run = f"HOME={root}/home {zdiag} -C {root}/repo --json"
    absent, present = (f"ZDIAG_SYSTEM_ROOT={root}/{n} {run}" for n in ("no", "yes"))
    host = json.loads(subprocess.check_output(absent, shell=True))["hosts"][0]
    install_zcode(tree / "yes", host["release"])
    found = json.loads(subprocess.check_output(present, shell=True))["hosts"][0]
    if found["release_source"] != "desktop":
        raise SystemExit(f"zdiag did not find the desktop app: {found}")
    jobs = (f"{absent} --zcode-version {host['release']}", absent, present)
    told, *looking = medians([(job, tree) for job in jobs], rounds)
    return "{:+.1%} with none installed, {:+.1%} with the desktop app".format(
        *(ms / told - 1 for ms in looking)
    )


def records_cost(binary: Path, plain: Path) -> None:
    """Compare trees with no records, large ones, and ten times as much elsewhere."""
    trees = [plain]
    for others in (1, 10):
        tree = make(binary, plain.with_name(f"records-{others}"), NOISE_SKILLS)
        add_records(tree, STORE_BYTES, LOG_BYTES, others)
        output = subprocess.check_output(doctor(binary, "json"), shell=True, cwd=tree)
        seen = [entry["observed"] or {} for entry in json.loads(output)["entries"]]
        if not any(it.get("uses") and it["loaded"] == "current" for it in seen):
            raise SystemExit(f"zdiag did not read the records in {tree}")
        trees.append(tree)
    os.sync()
    jobs = [(doctor(binary, "json"), tree) for tree in trees]
    none, large, larger = medians(jobs, RECORDS_ROUNDS)
    memory = max(peak_mebibytes(doctor(binary, "json"), tree) for tree in trees[1:])
    print(f"With records: {large:.1f} ms ({large / none:.2f}x), {memory:.0f} MiB")
    print(f"Ten times as much in other folders: {larger / large - 1:+.1%}")


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def claude_skills(tree: Path, count: int) -> None:
    """Write the user's skills, and give one name in twenty to the project's too."""
    for base, step, body in (("home", 1, PROSE * 80), ("repo", 20, PROSE)):
        for n in range(0, count, step):
            text = f"---\nname: s{n}\ndescription: Does job {n}\n---\n{body}"
            write(tree / base / f".claude/skills/s{n}/SKILL.md", text)


def cursor_rules(tree: Path, count: int) -> None:
    """Write rules of each of Cursor's four types in turn."""
    heads = ("alwaysApply: true", "globs: src/m{}/**", "description: Job {}", "globs:")
    for n in range(count):
        text = f"---\n{heads[n % 4].format(n)}\n---\n# Rule {n}\n{PROSE * 10}"
        write(tree / f"repo/.cursor/rules/r{n}.mdc", text)


def migration(binary: Path, scratch: Path) -> None:
    """Time a plan by turns with `doctor`, before the migration and after it."""
    zdiag, check = shlex.quote(str(binary)), doctor(binary, "text")
    plan = f"{zdiag} migrate -C repo --home home --from"
    for agent, fill in (("claude", claude_skills), ("cursor", cursor_rules)):
        small, large = (scratch / f"{agent}-{size}" for size in MIGRATION_SIZES)
        for tree, size in zip((small, large), MIGRATION_SIZES, strict=True):
            (tree / "repo/.git").mkdir(parents=True)
            (tree / "home").mkdir()
            fill(tree, size)
        done = shutil.copytree(large, scratch / f"{agent}-done")
        seconds(f"{plan} {agent} --write", done)
        jobs = [(f"{plan} {agent}", tree) for tree in (small, large, done)]
        few, many, again, before, after = medians(
            [*jobs, (check, large), (check, done)], MIGRATION_ROUNDS
        )
        print(
            f"Plan for {fill.__name__.replace('_', ' ')}: {many:.0f} ms"
            f" ({many / before:.1f}x doctor before, {many / after:.1f}x doctor after,"
            f" {many / few:.1f}x a tenth of the input); again: {again:.0f} ms"
        )
    tree = scratch / "assets"
    (tree / "repo/.git").mkdir(parents=True)
    claude_skills(tree, 1)
    light = peak_mebibytes(f"{plan} claude", tree)
    with (tree / "home/.claude/skills/s0/model.bin").open("wb") as asset:
        asset.truncate(ASSET_MEBIBYTES << 20)
    heavy = peak_mebibytes(f"{plan} claude --write", tree)
    print(f"Copying {ASSET_MEBIBYTES} MiB: {heavy:.0f} MiB, against {light:.0f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build of zdiag")
    parser.add_argument("--records", action="store_true", help="time only the records")
    parser.add_argument("--migrate", action="store_true", help="time only `migrate`")
    given = parser.parse_args()
    binary = given.binary.resolve()
    if given.records:
        with tempfile.TemporaryDirectory() as scratch:
            records_cost(binary, make(binary, Path(scratch, "plain"), NOISE_SKILLS))
        return
    with tempfile.TemporaryDirectory() as scratch:
        migration(binary, Path(scratch))
    if given.migrate:
        return
    as_json, as_text = doctor(binary, "json"), doctor(binary, "text")
    print("| Skills | Floor | JSON | Text | Peak memory |")
    print("| ---: | ---: | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as scratch:
        for skills, rounds in SIZES:
            tree = make(binary, Path(scratch, str(skills)), skills)
            floor, *ours = medians(
                [(job, tree) for job in (FLOOR, as_json, as_text)], rounds
            )
            cells = " | ".join(f"{ms:.1f} ms ({ms / floor:.2f}x)" for ms in ours)
            memory = peak_mebibytes(as_json, tree)
            print(f"| {skills:,} | {floor:.1f} ms | {cells} | {memory:.0f} MiB |")
        print()
        for skills, _ in SIZES[:2]:
            cost = detection_cost(binary, Path(scratch, str(skills)), DETECTION_ROUNDS)
            print(f"Finding the release, {skills:,} skills: {cost}")
        plain = Path(scratch, str(NOISE_SKILLS))
        noisy = make(binary, Path(scratch, "busy"), NOISE_SKILLS, NOISE_FILES)
        before, after = medians([(as_json, plain), (as_json, noisy)], NOISE_ROUNDS)
        print(f"\n{NOISE_FILES:,} unrelated files: {after / before - 1:+.1%}")
        records_cost(binary, plain)
        language_server(binary, plain)
        agent_hook(binary, plain)


if __name__ == "__main__":
    main()
