"""Runs cells one by one. Each comes as a line that holds a mark and the code, in base64.

Whatever a cell prints goes to standard error, followed by the mark. Standard output then gets a line with the cell's
value, error and images, in base64.
"""

# flake8: noqa: E402
from __future__ import annotations

import sys

WORKSPACE = sys.path.pop(0) if sys.path[0] == "" else ""  # A file there must not stand in for one of these imports.

import ast
import base64
import importlib
import importlib.machinery
import io
import linecache
import os
import signal
import site
import traceback
import types
from typing import Any

MAX_CHARACTERS, MAX_IMAGES, MAX_IMAGE_BYTES = map(int, sys.argv[1:])


def shorten(text: str) -> bytes:
    if len(text) > MAX_CHARACTERS:
        half = MAX_CHARACTERS // 2 - 32
        text = f"{text[:half]}\n[... {len(text) - 2 * half} characters omitted ...]\n{text[-half:]}"
    return text.encode(errors="replace")


class Images:
    """Takes matplotlib's figures when they are shown, and those still open when a cell ends."""

    def __init__(self) -> None:
        self.taken: list[bytes] = []

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        spec: Any = importlib.machinery.PathFinder.find_spec(name, path) if name == "matplotlib.pyplot" else None
        if spec:
            load = spec.loader.exec_module

            def load_and_replace_show(pyplot: Any) -> None:
                load(pyplot)
                pyplot.show = lambda *ignored, **unused: self.take()

            spec.loader.exec_module = load_and_replace_show
        return spec

    def close_figures(self) -> None:
        pyplot: Any = sys.modules.get("matplotlib.pyplot")
        if hasattr(pyplot, "close"):
            pyplot.close("all")

    def take(self, value: Any = None) -> None:
        pyplot: Any = sys.modules.get("matplotlib.pyplot")
        figures = [pyplot.figure(number) for number in pyplot.get_fignums()] if pyplot else []
        self.close_figures()
        if isinstance(value, getattr(sys.modules.get("matplotlib.figure"), "Figure", ())) and value not in figures:
            figures.append(value)
        for figure in figures:
            png = io.BytesIO()
            if len(self.taken) < MAX_IMAGES:
                figure.savefig(png, format="png", bbox_inches="tight")
            if 0 < png.tell() <= MAX_IMAGE_BYTES - sum(map(len, self.taken)):
                self.taken.append(png.getvalue())
            else:
                print(f"[An image was left out: a cell returns {MAX_IMAGES}, of {MAX_IMAGE_BYTES} bytes in all.]")


class Session:
    def __init__(self) -> None:
        self.main = types.ModuleType("__main__")
        self.images = Images()
        self.cells = 0
        self.in_cell = False

    def interrupt(self, number: int, frame: Any) -> None:
        if self.in_cell:
            raise KeyboardInterrupt

    def evaluate(self, code: str) -> Any:
        self.cells += 1
        name = f"<cell {self.cells}>"
        linecache.cache[name] = (len(code), None, code.splitlines(True), name)
        tree = compile(code, name, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, name, "exec", dont_inherit=True), vars(self.main))
        return last and eval(compile(ast.Expression(last.value), name, "eval", dont_inherit=True), vars(self.main))

    def run(self, code: str) -> list[bytes]:
        shown = failure = b""
        self.images.taken = []
        find_new_modules()
        signal.signal(signal.SIGINT, self.interrupt)
        try:
            try:
                self.in_cell = True
                value = self.evaluate(code)
                shown = b"" if value is None else shorten(repr(value))
                self.images.take(value)
            finally:
                self.in_cell = False
        except BaseException as error:
            self.images.close_figures()  # Or the next cell would draw on them.
            failure = shorten(describe(error))
        return [shown, failure, *self.images.taken]


def find_new_modules() -> None:
    importlib.invalidate_caches()
    installed = site.getusersitepackages()
    if site.ENABLE_USER_SITE and installed not in sys.path and os.path.isdir(installed):
        site.addsitedir(installed)


def describe(error: BaseException) -> str:
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if frame.filename != "<string>"]
    return "".join(report.format())


def serve() -> None:
    requests, replies, marks = open(os.dup(0), "rb"), open(os.dup(1), "wb"), os.dup(2)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    session, own_id = Session(), os.getpid()
    driver = sys.modules["__main__"]
    sys.modules.update({"__main__": session.main, "rivumi_session": driver})  # Where pickle finds a cell's functions.
    sys.meta_path.insert(0, session.images)
    sys.path.insert(0, WORKSPACE)
    sys.argv = [""]
    for line in requests:
        mark, code = line.split(b",")
        reply = session.run(base64.b64decode(code).decode())
        if os.getpid() != own_id:
            os._exit(0)  # A child that the cell forked.
        os.write(marks, mark)
        replies.write(b",".join(map(base64.b64encode, reply)) + b"\n")
        replies.flush()


serve()
