#!/usr/bin/env python3
"""Times xref-guard on Markdown that has no build, beside lychee. docs/performance.md has the results."""

from __future__ import annotations

import argparse
import json
import shutil
import tempfile
from pathlib import Path

from speed import measure, write_patch

PARAGRAPH = "The kiln cools overnight, and the door stays *shut* until the morning comes round again.\n\n"
SECTIONS = 8


def write_pages(tree: Path, pages: int) -> None:
    """Each section of each page links to a heading of another page."""
    for number in range(pages):
        sections = []
        for section in range(SECTIONS):
            other = (number * 31 + section * 7) % pages
            link = f"[the notes](../part{other // 50}/page{other}.md#step-{section})"
            sections.append(f"## Step {section}\n\n{PARAGRAPH * 4}See {link}.\n\n```sh\nkiln fire\n```\n\n")
        file = tree / f"docs/part{number // 50}/page{number}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"# Page {number}\n\n{''.join(sections)}")


def compare(label: str, binary: Path, folder: Path, repeats: int) -> None:
    """The change adds a page with one dead link to the files in `folder/tree`."""
    line = "See [the manual](no-such-page.md).\n"
    (folder / "tree/ADDED.md").write_text(line)
    write_patch(folder, "ADDED.md", f"@@ -0,0 +1 @@\n+{line}")
    diff = [str(binary), "diff", "--patch", "change.patch", "--repo", "tree", "--format", "json"]
    measure(label, [diff], folder, repeats)
    new = [finding["target"] for finding in json.loads((folder / "output").read_text())["new"]]
    if new != ["no-such-page.md"]:
        raise SystemExit(f"{label}: the new findings are {new}")
    if shutil.which("lychee"):
        lychee = ["lychee", "--offline", "--include-fragments", "--no-progress", "--root-dir", str(folder / "tree"), "tree"]
        measure("the same, by `lychee --offline --include-fragments`", [lychee], folder, repeats)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--repo", type=Path, action="append", default=[], help="measure a copy of this checkout too")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    binary = arguments.binary.resolve()

    print("| input | time | CPU time | memory |\n|---|---|---|---|")
    for pages in (200, 2_000):
        with tempfile.TemporaryDirectory() as name:
            write_pages(Path(name) / "tree", pages)
            compare(f"{pages:,} made-up pages", binary, Path(name), arguments.repeats)
    for checkout in arguments.repo:
        with tempfile.TemporaryDirectory() as name:
            shutil.copytree(checkout, Path(name) / "tree", symlinks=True, ignore=shutil.ignore_patterns(".git"))
            pages = sum(1 for _ in (Path(name) / "tree").rglob("*.md"))
            compare(f"{checkout.name}, {pages:,} pages", binary, Path(name), arguments.repeats)


if __name__ == "__main__":
    main()
