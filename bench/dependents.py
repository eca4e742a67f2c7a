#!/usr/bin/env python3
"""Times `xref-guard pr` on a change that renames a label and moves a page, with many dependents on a local server."""

from __future__ import annotations

import argparse
import io
import json
import os
import random
import string
import tarfile
import tempfile
import threading
from collections.abc import Iterable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from speed import measure

SITE = "https://kiln.example/en/latest/"
BASE, HEAD, TIP = "b" * 40, "a" * 40, "c" * 40
PAGE_BYTES = 20_000
OWN_FILES = {
    "docs/conf.py": f"project = 'Kiln'\nhtml_baseurl = '{SITE}'\n",
    "docs/index.rst": ".. _safe-firing:\n\nKiln\n====\n",
    "docs/guide/cones.rst": "Cones\n=====\n",
}
CHANGED_FILES = [
    {
        "filename": "docs/index.rst",
        "status": "modified",
        "changes": 2,
        "patch": "@@ -1,4 +1,4 @@\n-.. _safety-rules:\n+.. _safe-firing:\n \n Kiln\n ====",
    },
    {"filename": "docs/guide/cones.rst", "previous_filename": "docs/cones.rst", "status": "renamed", "changes": 0},
]


def dependent_files(megabytes: int) -> Iterator[tuple[str, str]]:
    """Every page refers to the site by name and by URL. One page has the two references that break."""
    generator = random.Random(1)
    words = ["".join(generator.choices(string.ascii_lowercase, k=generator.randint(2, 10))) for _ in range(20_000)]
    yield "docs/conf.py", f"intersphinx_mapping = {{'kiln': ('{SITE}', None)}}\n"
    yield "docs/index.rst", f"See :ref:`kiln:safety-rules` and {SITE}cones.html.\n"
    for number in range(megabytes * 1_000_000 // PAGE_BYTES):
        lines = (" ".join(generator.choices(words, k=10)) for _ in range(PAGE_BYTES // 70))
        yield f"docs/part{number // 100}/page{number}.rst", f"See :doc:`kiln:index` at {SITE}.\n\n" + "\n".join(lines)


def repository_routes(commit: str, files: Iterable[tuple[str, str]]) -> dict[str, bytes]:
    packed, listing = io.BytesIO(), []
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=6) as archive:
        for path, text in files:
            entry = tarfile.TarInfo(f"top/{path}")
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))
            listing.append({"path": path, "sha": "0", "type": "blob"})
    return {f"/tarball/{commit}": packed.getvalue(), f"/git/trees/{commit}": as_json({"tree": listing})}


def as_json(value: object) -> bytes:
    return json.dumps(value).encode()


def all_routes(names: list[str], megabytes: int) -> dict[str, bytes]:
    repository = {"id": 1, "default_branch": "main", "private": False}
    head, base = ({"ref": ref, "sha": sha, "repo": repository} for ref, sha in (("topic", HEAD), ("main", BASE)))
    comparison = {"base_commit": {"sha": BASE}, "merge_base_commit": {"sha": BASE}, "files": CHANGED_FILES}
    own = repository_routes(HEAD, OWN_FILES.items()) | {
        "/pulls/1": as_json({"number": 1, "state": "open", "head": head, "base": base}),
        "/pulls/1/files": as_json(CHANGED_FILES),
        f"/compare/main...{HEAD}": as_json(comparison),
        "/contents/.github/xref-guard.yml": as_json({"dependents": names}),
    }
    other = repository_routes(TIP, dependent_files(megabytes))
    other |= {"": as_json(repository), "/commits/main": as_json({"sha": TIP})}
    routes = {f"/repos/acme/kiln{route}": body for route, body in own.items()}
    return routes | {f"/repos/{name}{route}": body for name in names for route, body in other.items()}


def serve(routes: dict[str, bytes]) -> ThreadingHTTPServer:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = routes.get(self.path.partition("?")[0])
            self.send_response(404 if body is None else 200)
            self.send_header("Content-Length", str(len(body or b"")))
            self.end_headers()
            self.wfile.write(body or b"")

        def log_message(self, format: str, *args: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--dependents", type=int, default=50)
    parser.add_argument("--megabytes", type=int, default=20, help="of text in each dependent")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    names = [f"acme/studio-{number}" for number in range(arguments.dependents)]
    origin = f"http://127.0.0.1:{serve(all_routes(names, arguments.megabytes)).server_port}"
    os.environ.update(GITHUB_SERVER_URL=origin, GITHUB_API_URL=origin, GH_TOKEN="unused", NO_PROXY="127.0.0.1")
    command = [str(arguments.binary.resolve()), "pr", "acme/kiln#1", "--source", "none", "--format", "json"]

    print("| input | time | CPU time | memory |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        measure(f"{len(names)} dependents of {arguments.megabytes} MB", [command], Path(name), arguments.repeats)
        # The lines on progress come before the report.
        output = (Path(name) / "output").read_text()
        found = [finding["repository"] for finding in json.loads(output[output.index("{") :])["new"]]
        if found != sorted(names * 2):
            raise SystemExit(f"expected two findings in each dependent: {output[:2000]}")


if __name__ == "__main__":
    main()
