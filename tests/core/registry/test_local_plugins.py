"""Plugins without a package, and code that must not be loaded."""

import json

import attrs
import numpy as np
import pytest

import segkit
from fresh_registry import fresh_registry  # noqa: F401
from segkit.registry.registry import registry

pytestmark = pytest.mark.usefixtures("fresh_registry")

HEAD = "import attrs\nimport numpy as np\nimport segkit\n"
EVERY = '''
@attrs.frozen
class EveryNth(segkit.BoundaryPrior):
    """All topics are equally long."""

    n: int = segkit.parameter(10, "That length.")

    def log_length(self, lengths, size):
        return np.where(lengths == self.n, 0.0, -np.inf)
'''
MEETING = ["we talk"] * 60


@pytest.fixture
def plugin(tmp_path):
    def save(code, name="mine.py"):
        (tmp_path / name).write_text(HEAD + code)
        return tmp_path / name

    return save


def topics(prior, **options):
    return len(segkit.segment(MEETING, segmenter="cohesion", priors=prior, **options).segments)


def test_a_registered_class_is_named_in_specs_and_can_be_replaced():
    for length in (10, 20):

        @segkit.register
        class HTTPLength(segkit.BoundaryPrior):
            allowed = length

            def log_length(self, lengths, size):
                return np.where(lengths == self.allowed, 0.0, -np.inf)

        assert topics("http-length") == 60 // length


def test_register_refuses_an_installed_name_and_a_foreign_class():
    with pytest.raises(segkit.PluginError, match="segkit-topics and this process"):
        segkit.register(type("Dns", (segkit.BoundaryPrior,), {}))
    with pytest.raises(segkit.OptionError, match="not a subclass"):
        segkit.register(dict)


@pytest.mark.parametrize(
    ("code", "name"),
    [
        (EVERY, "every-nth"),
        (EVERY + "segkit.register(EveryNth, 'nth')", "nth"),
        (
            EVERY + "@segkit.hookimpl\ndef register_components(register):\n"
            "    register('prior', 'hooked', EveryNth)",
            "hooked",
        ),
    ],
)
def test_a_file_serves_every_command(cli, plugin, saved, code, name):
    given = ("--plugin", path := plugin(code))
    listed = [row.split() for row in cli("plugins", "list", *given).out.splitlines()]
    assert [row[:2] for row in listed if row[2] == str(path)] == [["prior", name]]
    assert f"origin: {path} (EveryNth)" in cli("plugins", "show", name, *given).out
    assert cli("plugins", "check", name, *given).code == 0
    run = ("segment", saved(segkit.Transcript(MEETING)), "--prior", f"{name}:n=20", "-f", "json")
    assert cli(*run, *given).starts == [0, 20, 40]


def test_the_file_that_a_call_names_is_the_one_used(plugin):
    tens, twenties = plugin(EVERY, "a.py"), plugin(EVERY.replace("(10,", "(20,"), "b.py")
    assert [topics("every-nth", plugin=path) for path in (tens, twenties, tens)] == [6, 3, 6]
    assert topics("every-nth", plugin=plugin(EVERY.replace("(10,", "(30,"), "a.py")) == 2


def test_two_files_of_one_call_cannot_share_a_name(cli, plugin):
    first, second = plugin(EVERY, "a.py"), plugin(EVERY + "# Another.", "b.py")
    assert cli("plugins", "list", "--plugin", first, "--plugin", first).code == 0
    assert "rename" in cli("plugins", "list", "--plugin", first, "--plugin", second).err
    with pytest.raises(segkit.PluginError, match="rename"):
        topics("every-nth", plugin=[first, second])


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def broken(:", "SyntaxError: invalid syntax (mine.py, line 4)"),
        ("import absent", "mine.py, line 4: failed to load: ModuleNotFoundError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("", "defines no subclass"),
        ("class Gong(segkit.Feature):\n    def value(self): ...", "must define values"),
        ("class Dns(segkit.BoundaryPrior): ...", "'dns' is registered by"),
        (EVERY + "segkit.register(EveryNth)\n1 / 0", "ZeroDivisionError"),
    ],
)
def test_a_broken_file_is_named_and_leaves_nothing_behind(cli, plugin, code, message):
    outcome = cli("plugins", "list", "--plugin", plugin(code))
    assert (outcome.code, "mine.py" in outcome.err, message in outcome.err) == (1, True, True)
    assert not registry().local


def package(folder, name, points):
    info = folder / f"{name}-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Name: {name}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[segkit]\n{points}\n")


def test_broken_packages_are_reported_and_break_nothing_else(cli, tmp_path, monkeypatch, example):
    hook = "import segkit\n@segkit.hookimpl\ndef {}(register):\n    register({})\n"
    modules = {
        "exits": "raise SystemExit(3)",
        "silent": "",
        "misspelt": hook.format("register_component", ""),
        "unkind": hook.format("register_components", "'priors', 'x', 'a:B'"),
        "lazy": hook.format("register_components", "'reader', 'lazy', 'absent:Reader'"),
    }
    for name, code in modules.items():
        (tmp_path / f"segkit_{name}.py").write_text(code)
        package(tmp_path, name, f"{name} = segkit_{name}")
    package(tmp_path, "garbled", "no equals sign")
    monkeypatch.syspath_prepend(tmp_path)
    outcome = cli("plugins", "list")
    reported = {line.split()[1] for line in outcome.err.splitlines() if "is broken" in line}
    assert (outcome.code, reported) == (0, {"exits", "silent", "misspelt", "unkind", "garbled"})
    assert cli("segment", example).code == 0
    assert "'lazy' from lazy failed to load" in cli("segment", example, "--reader", "lazy").err


@pytest.fixture
def trap(tmp_path):
    """Saves modules that leave a file called `ran` if they are run."""

    def save(*names):
        for name in names:
            (tmp_path / f"{name}.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
        return tmp_path / "ran"

    return save


def test_a_package_in_the_working_folder_is_not_loaded(command, trap, tmp_path):
    ran = trap("stray", "conftest", "plugins")
    package(tmp_path, "stray", "stray = stray")
    (tmp_path / "segkit.toml").write_text('plugin = "stray.py"')
    assert command("plugins", "list", cwd=tmp_path).err == ""
    assert not ran.exists()
    command("plugins", "list", cwd=tmp_path, packages=[tmp_path])  # Now the user asks for it.
    assert ran.exists()


def test_a_module_in_the_working_folder_replaces_no_import(command, trap, tmp_path, example):
    ran = trap("attrs", "difflib", "numpy", "segkit_plugins", "typer")
    assert command("segment", example, "--segmenter", "even", cwd=tmp_path).code == 0
    assert not ran.exists()


@pytest.mark.parametrize("name", ["stray", "stray.py", "stray:Stray", "./stray.py"])
def test_a_model_or_a_transcript_cannot_name_code(cli, trap, tmp_path, monkeypatch, corpus, name):
    ran, meeting = trap("stray"), tmp_path / "named.jsonl"
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    named = dict.fromkeys(("plugin", "reader", "language", "config"), name)
    meeting.write_text(json.dumps({"text": "Hello.", **named}) + "\n")
    assert cli("segment", meeting).code == 0
    model = segkit.train(corpus, segmenter="hmm")
    spec = {"name": name, "plugin": "stray.py"}
    for change in ({"segmenter": spec}, {"priors": [spec]}, {"features": [spec]}):
        attrs.evolve(model, **change).save("model.json", force=True)
        outcome = cli("segment", meeting, "--model", "model.json")
        assert (outcome.code, repr(name) in outcome.err) == (1, True)
    assert not ran.exists()
