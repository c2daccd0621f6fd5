import os
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor

import pytest

import segkit
from fresh_registry import fresh_registry  # noqa: F401
from segkit.interfaces import KINDS
from segkit.scaffold import create
from segkit.testing import check

# Hyphens, keywords, capitals, and the names of modules and file suffixes.
NAMES = {
    "segmenter": "class",
    "prior": "my-prior",
    "feature": "numpy",
    "likelihood": "True",
    "metric": "My_Metric-2",
    "reader": "txt",
    "language": "la",
    "titler": "tests",
    "writer": "segkit",
}


@pytest.fixture(scope="module")
def projects(tmp_path_factory):
    folder = tmp_path_factory.mktemp("projects")
    for kind in KINDS:
        create(NAMES[kind], kind, folder)
    return {kind: folder / NAMES[kind] for kind in KINDS}


@pytest.fixture(scope="module")
def sites(projects, install):
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(install, projects.values()))


@pytest.fixture
def installed(sites, monkeypatch, fresh_registry):  # noqa: F811
    for site in sites:
        monkeypatch.syspath_prepend(site)


def test_the_packages_pass_their_own_tests(projects, sites):
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", *(path / "tests" for path in projects.values())],
        cwd=projects["prior"].parent,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sites))},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout


def test_they_depend_on_this_distribution(projects):
    project = tomllib.loads((projects["prior"] / "pyproject.toml").read_text())["project"]
    assert (project["name"], "segkit-topics" in project["dependencies"]) == (
        "segkit-my-prior",
        True,
    )


def test_listing_them_imports_no_numerical_code(sites, command, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    outcome = command("plugins", "list", packages=sites)
    listed = {tuple(line.split()[:2]) for line in outcome.out.splitlines()}
    assert set(NAMES.items()) <= listed
    imported = {line.rpartition("|")[2].strip() for line in outcome.err.splitlines()}
    assert imported & {"typer", "numpy", "numba"} == {"typer"}


@pytest.mark.usefixtures("installed")
@pytest.mark.parametrize("segmenter", ["bayes", "cohesion", "crf"])
def test_the_prior_and_the_feature_change_the_topics(example, segmenter):
    meeting = segkit.read(example)
    plain = segkit.segment(meeting, segmenter=segmenter).boundaries
    for option in ({"priors": NAMES["prior"]}, {"features": NAMES["feature"]}):
        changed = segkit.segment(meeting, segmenter=segmenter, **option).boundaries
        assert any(all(abs(new - old) > 5 for old in plain) for new in changed)


@pytest.mark.usefixtures("installed")
@pytest.mark.parametrize("kind", KINDS)
def test_the_readme_command_works(kind, projects, cli, example, corpus, monkeypatch):
    monkeypatch.chdir(projects[kind])
    line = (projects[kind] / "README.md").read_text().splitlines()[-2]
    data = {"meeting.vtt": example, "marked/": corpus}
    outcome = cli(*(data.get(word, word) for word in line.split()[1:]))
    assert (outcome.code, NAMES[kind] in line) == (0, True), outcome.err
    assert outcome.out


@pytest.mark.usefixtures("installed")
def test_the_reader_and_the_language_leave_other_files_alone(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("Ann: Non est in ad de.\nBob: Sed ut qui et.\nAnn: Quod est.\nBob: Ex ab.\n")
    assert segkit.read(path) == segkit.read(path, reader="text")
    assert segkit.segment(path, segmenter="none").config["language"]["name"] != "la"
    check(NAMES["reader"])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("dns", "taken by the prior from segkit-topics"),
        ("VTT", "taken by the reader"),
        ("auto", "taken by segkit's options"),
        ("plugins", "taken by the module segkit_plugins"),
        ("topics", "taken by the package segkit-topics"),
        ("../up", "is a path"),
        ("prior/mine", "is a path"),
        (".", "is a path"),
        *((name, "cannot name") for name in ("", "2nd", "a b", "a.b", "a-", 'a"', "é", "a" * 300)),
    ],
)
def test_a_bad_name_is_refused_and_nothing_is_written(cli, tmp_path, monkeypatch, name, message):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    outcome = cli("plugins", "new", name, "--kind", "prior")
    assert (outcome.code, message in outcome.err) == (1, True)
    assert list(tmp_path.rglob("*")) == [tmp_path / "here"]


def test_only_a_new_or_empty_folder_is_written_to(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "Did you mean 'prior'" in cli("plugins", "new", "mine", "--kind", "priors").err
    (tmp_path / "mine").mkdir()
    assert "pyproject.toml" in cli("plugins", "new", "mine", "--kind", "prior").out
    for name, path in (("mine", tmp_path / "mine" / "README.md"), ("file", tmp_path / "file")):
        path.write_text("edited")
        assert "already exists" in cli("plugins", "new", name, "--kind", "metric").err
        assert path.read_text() == "edited"
