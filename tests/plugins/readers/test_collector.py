"""Reading pauses the garbage collector, and leaves it as the caller had it."""

import gc

import pytest

import segkit
from segkit.reading.read import iter_corpus


@pytest.mark.parametrize("enabled", [True, False])
def test_the_collector_is_left_as_it_was(tmp_path, enabled):
    (tmp_path / "a.jsonl").write_text('{"text": "Hello."}\n')
    (tmp_path / "b.jsonl").write_text('{"text": "Hello."}\n{"text": ')
    transcripts = iter_corpus(tmp_path)
    try:
        if not enabled:
            gc.disable()
        next(transcripts)
        assert gc.isenabled() == enabled
        with pytest.raises(segkit.InputError, match="truncated"):
            next(transcripts)
        assert gc.isenabled() == enabled
    finally:
        gc.enable()
