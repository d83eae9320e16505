"""Installs a project's dependencies for the user, and points Python at the project's own code in the workspace."""
from __future__ import annotations

import os
import re
import site
import subprocess
import sys
from pathlib import Path

from pip._vendor.packaging.requirements import Requirement
from project import MANIFESTS, Project, normal, read

WORKSPACE = Path.cwd()
SITE = Path(site.getusersitepackages())
PROGRAMS = Path(site.getuserbase(), "bin")

# The extras, groups and requirements files that checks need. Others, such as docs or gpu, can be huge.
FOR_CHECKS = re.compile(r"(^|-)(base|common|dev|develop|development|tests?|testing|lint|linting|typing)($|-)")
NOT_PROJECTS = re.compile(r"(^|/)(tests?|docs?|examples?|samples?|fixtures|benchmarks?|\.?venv|node_modules)(/|$)")
LOCAL_FOLDER = re.compile(r"(?m)^\s*(?:-e\s*|--editable[\s=]+|(?=\.))(?:file:)?([\w./-]+)(?:\[(.*?)\])?[ \t]*(?:#.*)?$")


def pip(*arguments: str) -> bool:
    # With a date, compiled files are checked by hash, and so stay good though a set-up's timestamps are not kept.
    variables = {"SOURCE_DATE_EPOCH": "1000000000", **os.environ, "PIP_BREAK_SYSTEM_PACKAGES": "1"}
    command = [sys.executable, "-m", "pip", "--quiet", "--no-cache-dir", *arguments]
    return subprocess.run(command, env=variables).returncode == 0


def install(*arguments: str) -> bool:
    return pip("install", "--user", "--no-warn-script-location", *arguments)


def find_projects() -> list[Project]:
    """Returns the top folder, and the folders below it that are part of the product."""
    at_the_top = requirements_files(WORKSPACE) or any((WORKSPACE / name).exists() for name in MANIFESTS)
    marks = MANIFESTS if at_the_top else (*MANIFESTS, "requirements.txt")
    folders = {file.parent for name in marks for file in WORKSPACE.rglob(name)}
    nested = [each for each in folders - {WORKSPACE} if not NOT_PROJECTS.search(str(each.relative_to(WORKSPACE)))]
    projects = [read(WORKSPACE)]
    for folder in sorted(nested):
        try:
            projects.append(read(folder))
        except (SyntaxError, ValueError) as problem:  # It may be a template for projects.
            print(f"{folder} is passed over: {problem}", file=sys.stderr)
    return projects


def requirements_files(folder: Path) -> list[Path]:
    patterns = ("*requirements*.txt", "requirements/*.txt", "test/*requirements*.txt", "tests/*requirements*.txt")
    files = sorted({file for pattern in patterns for file in folder.glob(pattern)})
    return [file for file in files if file.stem == "requirements" or FOR_CHECKS.search(normal(file.stem))]


def take_out_local_folders(projects: list[Project]) -> list[str]:
    """Removes lines such as `-e .[test]`, which pip would build, and returns them as requirements by name."""
    names = {project.folder.resolve(): project.name for project in projects if project.name}
    taken: list[str] = []

    def take(line: re.Match[str], file: Path) -> str:
        if line[1].endswith((".whl", ".tar.gz")):
            return line[0]
        places = [(base / line[1]).resolve() for base in (file.parent, WORKSPACE)]
        taken.extend(f"{names[place]}[{line[2] or ''}]" for place in places if place in names)
        return ""

    for file in WORKSPACE.rglob("*.txt"):
        text = file.read_text(encoding="latin-1")
        file.write_text(LOCAL_FOLDER.sub(lambda line: take(line, file), text), encoding="latin-1")
    return taken


def from_an_index(wanted: list[str], own: dict[str, Project]) -> list[str]:
    """Replaces each requirement of the workspace's own projects by the extras that it asks for."""
    found = []
    for text in wanted:
        requirement = Requirement(text)
        project = own.get(normal(requirement.name))
        if project is None:
            found.append(text)
        elif requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
            for extra in requirement.extras:
                found += from_an_index(project.extras.pop(normal(extra), []), own)
    return found


def declared_for_checks(project: Project) -> list[str]:
    extras = [text for name, listed in project.extras.items() if FOR_CHECKS.search(name) for text in listed]
    groups = [text for name in list(project.groups) if FOR_CHECKS.search(name) for text in project.group(name)]
    return project.requires + extras + groups


def write_program(name: str, text: str) -> None:
    PROGRAMS.mkdir(parents=True, exist_ok=True)
    (PROGRAMS / name).write_text(text)
    (PROGRAMS / name).chmod(0o755)


def register(project: Project) -> None:
    """Leaves what an editable install does, but for the path: the metadata, the entry points and the programs."""
    folder = SITE / f"{normal(project.name).replace('-', '_')}-{project.version}.dist-info"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {project.name}\nVersion: {project.version}\n")
    with (folder / "entry_points.txt").open("w") as file:
        for group, points in project.entry_points.items():
            file.writelines([f"[{group}]\n", *(f"{name} = {target}\n" for name, target in points.items())])
    (folder / "RECORD").write_text("".join(f"{folder.name}/{name},,\n" for name in [*os.listdir(folder), "RECORD"]))
    for name, target in project.entry_points.get("console_scripts", {}).items():
        module, _, function = target.partition("[")[0].partition(":")
        call = f"import sys\nimport {module.strip()} as module\nsys.exit(module.{function.strip()}())\n"
        write_program(name, f"#!{sys.executable}\n{call}")


def main() -> None:
    projects = find_projects()
    own = {normal(project.name): project for project in projects if project.name}
    wanted = [text for project in projects for text in declared_for_checks(project)]
    wanted = from_an_index(wanted + take_out_local_folders(projects), own)
    for project in own.values():
        register(project)
    # One at a time, since a file with hashes admits nothing without. Pins come first, and then satisfy the ranges.
    for project in projects:
        os.chdir(project.folder)
        if not all(install("-r", str(file)) for file in requirements_files(project.folder)):
            sys.exit(1)
    if wanted and not install(*wanted):
        sys.exit(1)
    if subprocess.run([sys.executable, "-c", "import pytest"], capture_output=True).returncode != 0:
        install("--retries", "0", "pytest")  # A project that does not declare it may not need it.

    # A dependency may have brought a release of the project itself, which would hide the patched code.
    if own and not pip("uninstall", "--yes", *own):
        sys.exit(1)
    for project in own.values():
        register(project)
    folders = [project.folder / each for project in projects for each in [*project.source_folders, "src", "."]]
    SITE.mkdir(parents=True, exist_ok=True)
    (SITE / "workspace.pth").write_text("".join(f"{folder}\n" for folder in dict.fromkeys(folders)))
    write_program("python", f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    write_program("pip", f'#!/bin/sh\nexec "{sys.executable}" -m pip "$@"\n')


main()
