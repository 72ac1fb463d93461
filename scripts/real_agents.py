#!/usr/bin/env python3
"""Hold what `zdiag migrate` finds to what Codex and OpenCode say that they load.

    scripts/real_agents.py target/debug/zdiag

It installs pinned releases of both from npm, and runs them on generated set-ups with a
scratch home and no login. Where `unshare` is allowed, they have no network either.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

PACKAGES = ("@openai/codex@0.177.4", "opencode-ai@1.19.5")
INSTALLED = Path(__file__).resolve().parents[1] / "target/real-agents"
SEEDS = (1, 2)
# Every thing that is generated is called this, and a number.
NAME = re.compile(r"gen\d+")
# Some agent reads each of these, and none reads them all.
SKILL_FOLDERS = (
    "home/.agents/skills",
    "home/.claude/skills",
    "home/.codex/skills",
    "home/.config/opencode/skill",
    "home/.config/opencode/skills",
    "home/.opencode/skills",
    "home/listed",
    "moved/skills",
    "repo/.agents/skills",
    "repo/.claude/skills",
    "repo/.codex/skills",
    "repo/.opencode/skills",
)
OPENCODE_CONFIGS = (
    "home/.config/opencode/config.json",
    "home/.config/opencode/opencode.jsonc",
    "home/.opencode/opencode.json",
    "moved/opencode.json",
    "named.json",
    "repo/.opencode/opencode.json",
    "repo/opencode.json",
)
# The kind and the name of each thing that is in use.
Things = set[tuple[str, str]]


class SetUp:
    def __init__(self, root: Path, seed: int, prefix: list[str]) -> None:
        self.root, self.prefix, self.random = root, prefix, random.Random(seed)
        self.count = 0
        subprocess.run(["git", "init", "--quiet", root / "repo"], check=True)
        for folder in SKILL_FOLDERS:
            self.skills(folder)
        self.codex_files()
        self.opencode_files()

    def name(self) -> str:
        self.count += 1
        return f"gen{self.count}"

    def write(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def skills(self, folder: str, deepest: int = 5) -> None:
        """Write two skills, of which the second may lie inside the first."""
        parent = folder + "/group" * self.random.randrange(deepest)
        for name in (self.name(), self.name()):
            text = f"---\nname: {name}\ndescription: Helps\n---\nWork.\n"
            self.write(f"{parent}/{name}/SKILL.md", text)
            parent = self.random.choice([folder, f"{parent}/{name}"][:deepest])

    def switch(self) -> bool:
        return self.random.random() < 0.7

    def codex_files(self) -> None:
        def servers() -> str:
            table = '[mcp_servers.{}]\ncommand = "cat"\nenabled = {}\n'
            return "".join(
                table.format(self.name(), json.dumps(self.switch())) for _ in range(2)
            )

        fallback, plugin = self.name(), self.name()
        self.write(f"repo/{fallback}.md", f"Follow {fallback}.\n")
        for version in ("1.9.0", "1.10.0"):
            root = f"home/.codex/plugins/cache/mine/{plugin}/{version}"
            listed = {"skills": "./more"} if self.switch() else {}
            manifest = json.dumps({"name": plugin, **listed})
            self.write(f"{root}/.codex-plugin/plugin.json", manifest)
            server = {self.name(): {"command": "cat"}}
            self.write(f"{root}/.mcp.json", json.dumps({"mcpServers": server}))
            self.skills(f"{root}/skills", deepest=1)
            self.skills(f"{root}/more", deepest=1)
        self.write(
            "home/.codex/config.toml",
            f'project_doc_fallback_filenames = ["{fallback}.md"]\n'
            f'[projects."{self.root}/repo"]\ntrust_level = "trusted"\n'
            f'[plugins."{plugin}@mine"]\nenabled = true\n{servers()}',
        )
        self.write("repo/.codex/config.toml", servers())

    def opencode_files(self) -> None:
        for path in OPENCODE_CONFIGS:
            server = {"type": "local", "command": ["cat"], "enabled": self.switch()}
            agent = {"description": "Helps", "mode": "subagent", "prompt": "Work."}
            config = {
                "mcp": {self.name(): server},
                "command": {self.name(): {"template": "Work."}},
                "agent": {self.name(): agent},
                "skills": {"paths": ["~/listed"]},
            }
            self.write(path, json.dumps(config))
            folder, ending = Path(path).parent, self.random.choice(["", "s"])
            self.write(f"{folder}/command{ending}/{self.name()}.md", "Work.\n")
            text = "---\ndescription: Helps\nmode: subagent\n---\nWork.\n"
            self.write(f"{folder}/agent{ending}/{self.name()}.md", text)

    def run(self, *command: str | Path) -> str:
        variables = {
            "HOME": str(self.root / "home"),
            "PATH": os.environ["PATH"],
            "OPENCODE_CONFIG": str(self.root / "named.json"),
            "OPENCODE_CONFIG_DIR": str(self.root / "moved"),
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
        }
        # OpenCode may exit before a pipe has been read to its end.
        with tempfile.TemporaryFile("w+") as output:
            done = subprocess.run(
                [*self.prefix, *command],
                cwd=self.root / "repo",
                env=variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.PIPE,
                text=True,
                timeout=120,
                check=False,
            )
            if done.returncode:
                raise SystemExit(f"{command} failed: {done.stderr}")
            output.seek(0)
            return output.read()

    def json(self, *command: str | Path) -> Any:
        return json.loads(self.run(*command))


def codex(set_up: SetUp) -> Things:
    program = INSTALLED / "node_modules/.bin/codex"
    prompt = set_up.run(program, "debug", "prompt-input")
    servers = set_up.json(program, "mcp", "list", "--json")
    return {
        *(("skill", name) for name in re.findall(r"(gen\d+)/SKILL\.md", prompt)),
        *(("instructions", name) for name in re.findall(r"Follow (gen\d+)", prompt)),
        *(("mcp", server["name"]) for server in servers if server["enabled"]),
    }


def opencode(set_up: SetUp) -> Things:
    # The package's own launcher needs an install script, and this does not.
    program = min(INSTALLED.glob("node_modules/opencode-*-*/bin/opencode"))
    config = set_up.json(program, "debug", "config")
    return {
        *(("skill", it["name"]) for it in set_up.json(program, "debug", "skill")),
        *(("command", name) for name in config["command"]),
        *(("subagent", name) for name in config["agent"]),
        *(("mcp", name) for name, it in config["mcp"].items() if it["enabled"]),
    }


def carried(set_up: SetUp, zdiag: Path, agent: str) -> Things:
    """Migrate, and return what ZCode then loads."""
    plan = set_up.json(zdiag, "migrate", "--from", agent, "--write", "--json")
    loaded = (it for it in plan["entries"] if it["status"] in ("active", "untrusted"))
    rows = (it for it in plan["migrate"]["items"] if it["outcome"] == "active")
    return {
        *((it["kind"], it["name"]) for it in loaded if it["kind"] != "plugin"),
        *(
            (it["kind"], Path(it["name"]).stem)
            for it in rows
            if it["kind"] == "instructions"
        ),
    }


def without_network() -> list[str]:
    prefix = ["unshare", "--map-root-user", "--net"]
    if shutil.which(prefix[0]) and not subprocess.call([*prefix, "true"]):
        return prefix
    print("unshare is not allowed here, so the agents can reach the network")
    return []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a build of zdiag")
    zdiag = parser.parse_args().binary.resolve()
    install = ["npm", "install", "--silent", "--no-audit", "--no-fund"]
    options = ["--ignore-scripts", "--save-exact", "--prefix", str(INSTALLED)]
    subprocess.run([*install, *options, *PACKAGES], check=True)
    agents: dict[str, Callable[[SetUp], Things]] = {
        "codex": codex,
        "opencode": opencode,
    }
    prefix, faults = without_network(), []
    for agent, loads in agents.items():
        for seed in SEEDS:
            with tempfile.TemporaryDirectory() as scratch:
                set_up = SetUp(Path(scratch).resolve(), seed, prefix)
                theirs, ours = (
                    {thing for thing in things if NAME.fullmatch(thing[1])}
                    for things in (loads(set_up), carried(set_up, zdiag, agent))
                )
            print(f"{agent}, seed {seed}: it loads {len(theirs)} things")
            if theirs != ours or not theirs:
                missed, extra = sorted(theirs - ours), sorted(ours - theirs)
                faults.append(f"{agent}, seed {seed}: missed {missed}, added {extra}")
    if faults:
        raise SystemExit("\n".join(faults))


if __name__ == "__main__":
    main()
