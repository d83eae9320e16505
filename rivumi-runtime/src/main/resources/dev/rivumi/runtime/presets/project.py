"""Reads what a Python project declares, without building it or running its code."""
from __future__ import annotations

import ast
import configparser
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

try:
    import tomllib
except ImportError:
    from pip._vendor import tomli as tomllib  # type: ignore[no-redef]

MANIFESTS = ("pyproject.toml", "setup.cfg", "setup.py")


def normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


@dataclass
class Project:
    folder: Path
    name: str = ""
    version: str = "0"
    requires: list[str] = field(default_factory=list)
    extras: dict[str, list[str]] = field(default_factory=dict)
    groups: dict[str, list[Any]] = field(default_factory=dict)
    entry_points: dict[str, dict[str, str]] = field(default_factory=dict)
    source_folders: list[str] = field(default_factory=list)

    def group(self, name: str) -> list[str]:
        """Returns a dependency group, with those that it includes."""
        found: list[str] = []
        for item in self.groups.pop(normal(name), []):
            found += [item] if isinstance(item, str) else self.group(item["include-group"])
        return found


def read(folder: Path) -> Project:
    project = Project(folder)
    for name, reader in (("setup.py", _setup_py), ("setup.cfg", _setup_cfg), ("pyproject.toml", _pyproject)):
        if (folder / name).is_file():
            reader(project, (folder / name).read_text(encoding="utf-8"))
    project.extras = {normal(name): _lines(listed) for name, listed in project.extras.items()}
    return project


def _lines(listed: str | list[str]) -> list[str]:
    lines = listed.splitlines() if isinstance(listed, str) else listed
    return [line for line in (re.sub(r"(^|\s)#.*", "", line).strip() for line in lines) if line]


def _pairs(listed: str | list[str]) -> dict[str, str]:
    return {key.strip(): value.strip() for key, _, value in (line.partition("=") for line in _lines(listed))}


def _table(table: Any, path: str, default: Any) -> Any:
    for key in path.split("."):
        if not isinstance(table, dict) or key not in table:
            return default
        table = table[key]
    return table


def _pyproject(project: Project, text: str) -> None:
    toml = tomllib.loads(text)
    declared, tool = toml.get("project", {}), toml.get("tool", {})
    project.name = declared.get("name", project.name)
    project.version = declared.get("version", project.version)
    project.requires += declared.get("dependencies", [])
    project.extras.update(declared.get("optional-dependencies", {}))
    project.groups = {normal(name): listed for name, listed in toml.get("dependency-groups", {}).items()}
    project.groups.setdefault("dev", []).extend(_table(tool, "uv.dev-dependencies", []))
    project.entry_points.update(declared.get("entry-points", {}))
    project.entry_points.setdefault("console_scripts", {}).update(declared.get("scripts", {}))
    project.source_folders += _table(tool, "setuptools.packages.find.where", [])
    project.source_folders.append(_table(tool, "setuptools.package-dir", {}).get("", "src"))
    packages = _table(tool, "hatch.build.targets.wheel.packages", [])
    project.source_folders += [str(Path(each).parent) for each in packages]
    if "poetry" in tool:
        _poetry(project, tool["poetry"])


def _poetry(project: Project, poetry: dict[str, Any]) -> None:
    project.name = project.name or poetry.get("name", "")
    project.version = poetry.get("version", project.version)
    project.requires += _poetry_requirements(poetry.get("dependencies", {}))
    project.groups["dev"] += _poetry_requirements(poetry.get("dev-dependencies", {}))
    for name, group in poetry.get("group", {}).items():
        project.groups.setdefault(normal(name), []).extend(_poetry_requirements(group.get("dependencies", {})))
    project.source_folders += [package.get("from", ".") for package in poetry.get("packages", [])]


def _poetry_requirements(table: dict[str, Any]) -> list[str]:
    requirements = []
    for name, wanted in table.items():
        wanted = wanted[-1] if isinstance(wanted, list) else wanted
        details = wanted if isinstance(wanted, dict) else {"version": wanted}
        if name != "python" and not details.get("optional"):
            ranges = [_poetry_range(each.strip()) for each in details.get("version", "*").split(",")]
            requirements.append(f"{name}[{','.join(details.get('extras', []))}]{','.join(ranges)}")
    return requirements


def _poetry_range(wanted: str) -> str:
    """Spells a caret, a tilde or a bare version as pip does."""
    fixed = re.match(r"\^((?:0\.)*\d+)|~(\d+(?:\.\d+)?)", wanted)
    if fixed:
        return f">={wanted[1:]},=={fixed[1] or fixed[2]}.*"
    return "" if wanted == "*" or "|" in wanted else re.sub(r"^(?=\d)", "==", wanted)


def _setup_cfg(project: Project, text: str) -> None:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_string(text)
    sections: dict[str, Any] = {name: dict(parser[name]) for name in parser.sections()}
    # A value that names a file or an attribute is not known here.
    options: dict[str, Any] = {**sections.get("metadata", {}), **sections.get("options", {})}
    options = {key: value for key, value in options.items() if not value.strip().startswith(("file:", "attr:"))}
    options["package_dir"] = _pairs(options.get("package_dir", ""))
    options["extras_require"] = sections.get("options.extras_require", {})
    options["entry_points"] = sections.get("options.entry_points", {})
    _setuptools(project, options)


def _setup_py(project: Project, text: str) -> None:
    """Takes the arguments of setup() that are made of literals. Most others come from requirements files."""
    known: dict[str, ast.expr] = {}

    def value(node: Any) -> Any:
        if isinstance(node, ast.Name):
            return value(known[node.id])
        if isinstance(node, ast.BinOp):
            return value(node.left) + value(node.right)
        if isinstance(node, ast.Dict):
            return {value(key): value(item) for key, item in zip(node.keys, node.values)}
        return ast.literal_eval(node)

    options = {}
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            known.setdefault(node.targets[0].id, node.value)
        if isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", "")) == "setup":
            for keyword in node.keywords:
                try:
                    options[keyword.arg or ""] = value(keyword.value)
                except (KeyError, TypeError, ValueError, RecursionError):
                    continue
    _setuptools(project, options)


def _setuptools(project: Project, options: dict[str, Any]) -> None:
    project.name = options.get("name", project.name)
    project.version = str(options.get("version", project.version))
    project.requires += _lines(options.get("install_requires", [])) + _lines(options.get("tests_require", []))
    project.extras.update(options.get("extras_require", {}))
    project.source_folders.append(options.get("package_dir", {}).get("", "src"))
    if isinstance(options.get("entry_points"), dict):
        project.entry_points.update({group: _pairs(listed) for group, listed in options["entry_points"].items()})
