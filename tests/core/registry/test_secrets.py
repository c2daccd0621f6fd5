import traceback

import attrs
import pytest

import segkit
from segkit.registry.specs import label_of
from segkit.testing import check

PLUGIN = '''
import attrs, segkit

@attrs.frozen
class Remote(segkit.Titler):
    """Pretends to ask a server."""

    url: str = "http://localhost/v1"
    api_key: str = "default-hunter2"
    pin: str = segkit.parameter("", "Declared.", secret=True)
    fault: str = ""

    def __attrs_post_init__(self):
        if self.fault == "build":
            raise ValueError(f"{self.api_key} and {self.pin} do not open {self.url}")

    def title(self, document, segmentation):
        if self.fault:
            kind = segkit.OptionError if self.fault == "option" else RuntimeError
            raise kind(f"{self.api_key} and {self.pin} do not open {self.url}")
        return segmentation
'''
SPEC = "remote:api_key=a-hunter2,pin=b-hunter2,url=https://me:c-hunter2@localhost/v1?key=d-hunter2"


@pytest.fixture
def plugin(tmp_path):
    (tmp_path / "remote.py").write_text(PLUGIN)
    return tmp_path / "remote.py"


@pytest.mark.parametrize("format", ["json", "html"])
def test_results_hold_no_secret(command, example, plugin, format):
    done = command("segment", example, "--plugin", plugin, "--titler", SPEC, "--format", format)
    assert "https://***@localhost/v1?key=***" in done.out
    assert "hunter2" not in done.out + done.err


@pytest.mark.parametrize("more", ["fault=build", "fault=option", "fault=bug", "hunter2", "pin=x"])
def test_errors_hold_no_secret(command, example, plugin, more):
    done = command("segment", example, "--plugin", plugin, "--titler", f"{SPEC},{more}")
    assert done.code == 1
    assert "hunter2" not in done.out + done.err


def test_help_hides_a_default_secret(command, plugin):
    done = command("plugins", "show", "titler/remote", "--plugin", plugin)
    assert "(secret)" in done.out
    assert "hunter2" not in done.out


@attrs.frozen
class Mixed(segkit.Titler):
    """Has secrets, and parameters that only look like them."""

    hf_token: str = ""
    pin: str = segkit.parameter("", "Declared.", secret=True)
    headers: dict = attrs.Factory(dict)
    token: str = segkit.parameter("word", "Not a secret.", secret=False)
    pad_token: str = "<pad>"
    sort_key: str = "start"
    use_token: bool = True

    def title(self, document, segmentation):
        return segmentation


def test_only_secrets_are_left_out():
    titler = Mixed("a-hunter2", "b-hunter2", {"Authorization": "Bearer c-hunter2"})
    assert list(segkit.describe(titler))[1:] == [
        "headers", "token", "pad_token", "sort_key", "use_token",
    ]  # fmt: skip
    assert "hunter2" not in f"{segkit.describe(titler)} {label_of(titler)}"
    assert "b-hunter2" not in repr(titler)
    check(titler)


def test_a_traceback_holds_no_secret():
    titler = Mixed(pin="hunter2")
    with pytest.raises(segkit.PluginError) as raised, segkit.blame(titler):
        raise RuntimeError(titler.pin)
    assert "hunter2" not in "".join(traceback.format_exception(raised.value))
