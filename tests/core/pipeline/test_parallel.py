import gc
import os

import pytest

from segkit.pipeline import parallel
from segkit.pipeline.settings import Settings


@pytest.mark.skipif(parallel.START_METHOD != "fork", reason="only a fork inherits garbage")
def test_a_worker_never_finalises_what_the_first_item_left():
    finalised_in = []

    class Cycle:
        def __init__(self):
            self.itself = self

        def __del__(self):
            finalised_in.append(os.getpid())

    def work(item):
        if item == 0:
            Cycle()
            return []
        gc.collect()
        return finalised_in

    gc.disable()
    try:
        answers = list(parallel.ordered_map(work, range(2), Settings(jobs=2)))
    finally:
        gc.enable()
    assert answers == [[], [os.getpid()]]
