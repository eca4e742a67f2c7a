"""Makes Python import from one side's copy of the repository, where it would import from the real checkout.

An editable install points at the real checkout, through `sys.path` or through an import hook. `xref-guard check` puts
this module first on `PYTHONPATH`, so Python runs it at its start. It also lists what is imported, which tells whether
the build read the real checkout after all, and whether a package has changed since the build.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader

TYPE_CHECKING = False  # Importing `typing` would slow the start of every Python process.
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType

HERE = os.path.dirname(__file__)
with open(os.path.join(HERE, "tops"), "rb") as tops:
    COPY, *REAL = (os.path.normpath(os.fsdecode(top)) for top in tops.read().split(b"\0"))


def in_copy(path: str) -> str:
    """The copy's counterpart of a path into the real checkout, if there is one. Otherwise the path itself."""
    for top in REAL:
        if (path + os.sep).startswith(top + os.sep) and os.path.exists(COPY + path[len(top) :]):
            return COPY + path[len(top) :]
    return path


def record(*paths: str) -> None:
    try:
        with open(os.path.join(HERE, "used"), "ab") as used:
            used.write(b"".join(os.fsencode(path) + b"\0" for path in paths))
    except OSError:
        pass  # A sandbox may forbid it, and that must not break the build.


def move_to_copy(spec: ModuleSpec, source: str) -> None:
    spec.origin, spec.loader, spec.cached = source, SourceFileLoader(spec.name, source), None
    if spec.submodule_search_locations is not None:
        # The hook knows only the modules of the working tree, so the copy's own folder is searched too.
        folders = [in_copy(folder) for folder in spec.submodule_search_locations] + [os.path.dirname(source)]
        spec.submodule_search_locations = list(dict.fromkeys(folders))


class CopyFinder:
    """Asks the finders that follow it, and corrects their answer."""

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None) -> ModuleSpec | None:
        later = sys.meta_path[sys.meta_path.index(self) + 1 :] if self in sys.meta_path else []
        answers = (finder.find_spec(name, path, target) for finder in later if hasattr(finder, "find_spec"))
        spec = next((answer for answer in answers if answer is not None), None)
        if spec is None or not isinstance(spec.origin, str) or not os.path.isabs(spec.origin):
            return spec
        origin = os.path.normpath(spec.origin)
        if origin.endswith(".py") and in_copy(origin) != origin:
            origin = in_copy(origin)
            move_to_copy(spec, origin)
        record(origin)
        return spec


def run_hidden_module() -> None:
    """Runs the environment's own `sitecustomize`, which this module hides."""
    spec = PathFinder.find_spec("sitecustomize")
    if spec is not None and spec.loader is not None:
        from importlib.util import module_from_spec

        module = sys.modules["sitecustomize"] = module_from_spec(spec)
        spec.loader.exec_module(module)


sys.path[:] = [folder for folder in sys.path if folder != HERE]
try:
    run_hidden_module()
finally:
    sys.path[:] = [in_copy(folder) for folder in sys.path]
    record(*sys.path)
    sys.meta_path.insert(0, CopyFinder())
