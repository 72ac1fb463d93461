#!/usr/bin/env python3
"""Run the action's install step against a release that is served on loopback."""

from __future__ import annotations

import hashlib
import io
import os
import re
import subprocess
import tarfile
import tempfile
import threading
import unittest
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import tomllib

PROJECT = Path(__file__).resolve().parent.parent
VERSION = tomllib.loads((PROJECT / "Cargo.toml").read_text("utf-8"))["package"][
    "version"
]
RUNNERS = {
    ("Linux", "X64"): "x86_64-unknown-linux-musl",
    ("Linux", "ARM64"): "aarch64-unknown-linux-gnu",
    ("macOS", "X64"): "x86_64-apple-darwin",
    ("macOS", "ARM64"): "aarch64-apple-darwin",
    ("Windows", "X64"): "x86_64-pc-windows-msvc",
}
LINUX = "zdiag-x86_64-unknown-linux-musl.tar.gz"


def archive(target: str) -> tuple[str, bytes]:
    """An archive laid out as cargo-dist does it, whose program prints its target."""
    program, packed = f"#!/bin/sh\necho {target}\n".encode(), io.BytesIO()
    if "windows" in target:
        with zipfile.ZipFile(packed, "w") as zipped:
            zipped.writestr("zdiag.exe", program)
        return f"zdiag-{target}.zip", packed.getvalue()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        member = tarfile.TarInfo(f"zdiag-{target}/zdiag")
        member.size = len(program)
        tar.addfile(member, io.BytesIO(program))
    return f"zdiag-{target}.tar.gz", packed.getvalue()


class InstallStep(unittest.TestCase):
    def setUp(self) -> None:
        workflow = (PROJECT / ".github/workflows/release.yml").read_text("utf-8")
        archives = dict(map(archive, re.findall(r"target: ([\w-]+)", workflow)))
        sums = "".join(
            f"{hashlib.sha256(data).hexdigest()}  {name}\n"
            for name, data in archives.items()
        )
        # A number is the status that the server answers with.
        self.files: dict[str, bytes | int] = {**archives, "SHA256SUMS": sums.encode()}
        files = self.files

        class Release(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                folder, name = self.path.rsplit("/", 1)
                found = files.get(name, 404) if folder == "/assets" else 404
                # GitHub redirects each download.
                if folder == f"/owner/zdiag/releases/download/v{VERSION}":
                    found = 302
                self.send_response(found if isinstance(found, int) else 200)
                self.send_header("Location", f"/assets/{name}")
                self.end_headers()
                if isinstance(found, bytes):
                    self.wfile.write(found)

            def log_message(self, format: str, *args: object) -> None:
                pass

        server = self.enterContext(ThreadingHTTPServer(("127.0.0.1", 0), Release))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.shutdown)
        self.url = f"http://127.0.0.1:{server.server_port}"

    def install(self, **variables: str) -> tuple[int, str, str]:
        """The step's exit status, its output, and what the installed program prints."""
        action = (PROJECT / "action.yml").read_text("utf-8")
        [step] = re.findall(r"run: (.*action-install.*)", action)
        with tempfile.TemporaryDirectory(prefix="runner temp") as temp:
            output = Path(temp, "output")
            output.touch()
            runner = {
                "PATH": os.environ["PATH"],
                "GITHUB_ACTION_PATH": str(PROJECT),
                "GITHUB_OUTPUT": str(output),
                "GITHUB_SERVER_URL": self.url,
                "ACTION_REPOSITORY": "owner/zdiag",
                "RUNNER_TEMP": temp,
                "RUNNER_OS": "Linux",
                "RUNNER_ARCH": "X64",
            }
            done = subprocess.run(
                ["bash", "-eo", "pipefail", "-c", step],
                cwd=temp,
                env=runner | variables,
                capture_output=True,
                text=True,
                check=False,
            )
            self.log = done.stdout + done.stderr
            printed = "".join(
                subprocess.check_output([program], text=True)
                for program in Path(temp).glob("zdiag/bin/zdiag*")
            )
            return done.returncode, output.read_text().strip(), printed.strip()

    def assert_fails(self, reason: str) -> None:
        self.assertEqual(self.install(), (1, "", ""))
        self.assertIn(reason, self.log)

    def test_each_runner_gets_its_binary(self) -> None:
        for (system, processor), target in RUNNERS.items():
            result = self.install(RUNNER_OS=system, RUNNER_ARCH=processor)
            self.assertEqual(result, (0, "installed=true", target), self.log)

    def test_a_mirror_is_used(self) -> None:
        result = self.install(
            ACTION_REPOSITORY="", ZDIAG_DOWNLOAD_URL=f"{self.url}/assets"
        )
        self.assertEqual(result[:2], (0, "installed=true"), self.log)

    def test_without_a_binary_the_action_compiles(self) -> None:
        for variables in [
            {"ACTION_REPOSITORY": "fork/zdiag"},
            {"ACTION_REPOSITORY": ""},
            {"RUNNER_ARCH": "ARM"},
        ]:
            self.assertEqual(self.install(**variables), (0, "installed=false", ""))

    def test_a_changed_archive_is_refused(self) -> None:
        self.files[LINUX] = archive("another-program")[1]
        self.assert_fails("checksum")

    def test_an_archive_without_a_checksum_is_refused(self) -> None:
        self.files["SHA256SUMS"] = b""
        self.assert_fails("checksum")
        del self.files["SHA256SUMS"]
        self.assert_fails("no SHA256SUMS")

    def test_a_failed_download_is_not_a_missing_release(self) -> None:
        self.files[LINUX] = 403
        self.assert_fails("answered 403")


if __name__ == "__main__":
    unittest.main()
