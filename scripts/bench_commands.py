#!/usr/bin/env python3
"""Time each command that only reads, on set-ups of several shapes with 1,000 skills each.

cargo build --release && python3 scripts/bench_commands.py target/release/zdiag
"""

from __future__ import annotations

import argparse
import json
import shlex
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from string import ascii_lowercase

from bench import FLOOR, medians

SKILLS, PLUGINS, ROUNDS = 1_000, 100, 7
COMMANDS = (
    "--json",
    "--format sarif",
    "--scope workspace",
    "skills",
    "skills --listing",
    "commands",
    "mcp",
    "hooks --event PreToolUse",
    "plugins",
    "agents",
    "why",
    "why s1",
    "why missing",
    "context",
    "report",
    "diff earlier.json",
    "diff --upgrade --zcode-version 3.14.0",
    "fix",
    "agent-hook < edit.json",
)
RANDOM = Random(1)
WORDS = ["".join(RANDOM.choices(ascii_lowercase, k=6)) for _ in range(4_000)]
CHINESE = [chr(0x4E00 + 7 * index) for index in range(1_500)]


def words(count: int, choices: Sequence[str] = WORDS, gap: str = " ") -> str:
    return gap.join(RANDOM.choices(choices, k=count))


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def skill(folder: Path, **keys: str) -> None:
    """A key with an empty value is left out."""
    keys = {"name": folder.name, "description": words(20), **keys}
    head = "".join(f"{key}: {value}\n" for key, value in keys.items() if value)
    body = "".join(f"{words(12)}\n" for _ in range(60))
    write(folder / "SKILL.md", f"---\n{head}---\n{body}")


def for_riot(tree: Path, name: str, _: int) -> None:
    skill(tree / "home/.config/riot/skills" / name)


def linked(tree: Path, name: str, _: int) -> None:
    skill(tree / "home/store" / name)
    (tree / "home/.zcode/skills").mkdir(parents=True, exist_ok=True)
    (tree / "home/.zcode/skills" / name).symlink_to(f"../../store/{name}")


def in_plugins(tree: Path, name: str, index: int) -> None:
    roots = [tree / f"home/plugins/p{number}" for number in range(PLUGINS)]
    root = roots[index % PLUGINS]
    skill(root / "skills" / name, description=words(80, CHINESE, ""))
    write(root / ".zcode-plugin/plugin.json", json.dumps({"name": root.name}))
    config = {"plugins": {"dirs": [str(root) for root in roots]}}
    write(tree / "home/.zcode/cli/config.json", json.dumps(config))


def some_fixable(tree: Path, name: str, index: int) -> None:
    skill(tree / "repo/.zcode/skills" / name, name=name if index % 10 else "")


def unmigrated(tree: Path, name: str, _: int) -> None:
    skill(tree / "home/.claude/skills" / name)


def with_notes(tree: Path, name: str, _: int) -> None:
    skill(tree / "repo/.zcode/skills" / name, description=words(60), model="x")


def misplaced(tree: Path, name: str, index: int) -> None:
    skill(tree / f"repo/.zcode/skills/group-{index // 50}" / name)


SHAPES: dict[str, Callable[[Path, str, int], None]] = {
    "for Riot": for_riot,
    "each behind a link": linked,
    "in 100 plugins, in Chinese": in_plugins,
    "one in ten with a fault that `fix` fixes": some_fixable,
    "Claude Code's, not migrated": unmigrated,
    "each with two notes": with_notes,
    "each one folder too deep": misplaced,
}


def measure(binary: Path, tree: Path) -> str:
    zdiag = f"{shlex.quote(str(binary))} -C repo --home home"
    subprocess.run(f"{zdiag} --json > earlier.json", shell=True, cwd=tree, check=False)
    edit = {
        "hook_event_name": "PostToolUse",
        "tool_name": "Edit",
        "tool_input": {"file_path": str(next(tree.rglob("SKILL.md")))},
    }
    write(tree / "edit.json", json.dumps(edit))
    # Status 1 only means that there are findings.
    lines = [f"{zdiag} {command} || [ $? = 1 ]" for command in ("", *COMMANDS)]
    floor, doctor, *others = medians([(line, tree) for line in (FLOOR, *lines)], ROUNDS)
    slowest, command = max(zip(others, COMMANDS, strict=True))
    name = command.partition(" <")[0].partition(" --zcode")[0]
    return (
        f"{doctor:.0f} ms ({doctor / floor:.1f}x) | `{name}`, {slowest / doctor:.1f}x"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build of zdiag")
    binary = parser.parse_args().binary.resolve()
    print("| 1,000 skills | `doctor` | Slowest other command, against `doctor` |")
    print("| --- | ---: | --- |")
    for title, add in SHAPES.items():
        with tempfile.TemporaryDirectory() as scratch:
            tree = Path(scratch)
            (tree / "repo/.git").mkdir(parents=True)
            for index in range(SKILLS):
                add(tree, f"s{index}", index)
            (tree / "home").mkdir(exist_ok=True)
            print(f"| {title} | {measure(binary, tree)} |")


if __name__ == "__main__":
    main()
