"""Loaded by every Python of a check. It does nothing until that process turns out to be pytest or unittest."""
import os
import sys

# Every Python of a check loads this file, and must not pay for these imports.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import FrameType, ModuleType
    from typing import Any, Optional

VARIABLE = "RIVUMI_TEST_EVENTS"
WORKSPACE = "/workspace/"
RUNS_NO_TEST = {"--version", "-V", "--help", "-h", "--collect-only", "--co", "--fixtures", "--markers"}

_folder = os.path.dirname(__file__)
_events = os.environ.get(VARIABLE, "")
# Tests replace these with fakes.
_open, _write, _close = os.open, os.write, os.close

busy = False
skipped_from = ""


def emit(*fields: str) -> None:
    line = "\t".join(field.replace("\t", " ").replace("\n", " ").replace("\r", " ") for field in fields)
    try:
        log = _open(_events, os.O_WRONLY | os.O_APPEND)
        _write(log, line.encode("utf-8", "replace") + b"\n")
        _close(log)
    except OSError:
        pass  # A test that goes unreported fails the patch, which is the safe side.


def relative(path: str) -> str:
    path = os.path.abspath(path)
    return path[len(WORKSPACE):] if path.startswith(WORKSPACE) else path


def settle_file(outcome: str, path: str) -> None:
    """Reports a file or package that failed to load or skipped itself, if it is one of the project's."""
    if path and not path.startswith("/"):
        emit(outcome, path[:-len("/__init__.py")] if path.endswith("/__init__.py") else path, "", skipped_from)


def start(runner: str) -> None:
    """What a runner starts belongs to its tests, and is not reported."""
    emit("start", runner)
    os.environ.pop(VARIABLE, None)


def finish() -> None:
    global busy
    busy = False
    os.environ[VARIABLE] = _events


def trace_skips(exception: "Any") -> None:
    """Notes which file of the project raises each skip."""
    construct = exception.__init__

    def init(self: BaseException, *args: object, **kwargs: object) -> None:
        global skipped_from
        construct(self, *args, **kwargs)
        frame: "Optional[FrameType]" = sys._getframe(1)
        while frame and not _in_project(frame.f_code.co_filename):
            # There pytest passes on a skip that it has caught.
            frame = None if frame.f_code.co_filename.endswith("_pytest/unittest.py") else frame.f_back
        if frame:
            skipped_from = relative(frame.f_code.co_filename)

    exception.__init__ = init


def _in_project(path: str) -> bool:
    return path[:1] != "<" and "-packages/" not in path and os.path.abspath(path).startswith(WORKSPACE)


class _AfterImport:
    """Has a runner's module watched as soon as it is loaded."""

    def __init__(self) -> None:
        self.waiting = {"_pytest.config": "rivumi_pytest", "unittest": "rivumi_unittest"}

    def find_spec(self, name: str, path: object = None, target: object = None) -> "Optional[ModuleSpec]":
        watcher = self.waiting.pop(name, None)
        if watcher is None:
            return None
        from importlib.machinery import SourceFileLoader
        from importlib.util import find_spec, module_from_spec, spec_from_file_location

        spec = find_spec(name)
        self.waiting[name] = watcher
        if spec is None or type(spec.loader) is not SourceFileLoader:
            return None

        loader: "Any" = spec.loader

        def exec_module(module: "ModuleType") -> None:
            del loader.exec_module
            loader.exec_module(module)
            own: "Any" = spec_from_file_location(str(watcher), os.path.join(_folder, f"{watcher}.py"))
            loaded = module_from_spec(own)
            own.loader.exec_module(loaded)
            try:
                loaded.watch(module)
            except AttributeError:
                pass  # Something else has the runner's name.

        loader.exec_module = exec_module
        return spec


def _runner_asked_for() -> str:
    """Reads the command line, which still names a runner that is shadowed or exits at once."""
    with open("/proc/self/cmdline", "rb") as file:
        words = os.fsdecode(file.read()).split("\0")[1:]
    if RUNS_NO_TEST.intersection(words):
        return ""
    while words and words[0].startswith("-") and not words[0].startswith(("-m", "-c")):
        del words[:2 if words[0] in ("-W", "-X") else 1]
    if words and words[0].startswith("-m"):
        module = words[0][2:] or words[1]
        return module if module in ("pytest", "unittest") else ""
    script = os.path.basename(words[0]) if words else ""
    if script in ("pytest", "py.test", "pytest-3"):
        return "pytest"
    if script.startswith("test") or script.endswith("_test.py"):
        with open(words[0], "rb") as file:
            return "unittest" if b"unittest.main(" in file.read() else ""
    return ""


if _events:
    sys.meta_path.insert(0, _AfterImport())
    try:
        _runner = _runner_asked_for()
    except OSError:
        _runner = ""
    if _runner:
        start(_runner)
