import threading
from concurrent.futures import ThreadPoolExecutor

from svm_core.caching import cached_property


def test_a_value_is_computed_once_and_waits_for_no_other_instance():
    meeting = threading.Barrier(2, timeout=10)

    class Slow:
        @cached_property
        def place(self):
            return meeting.wait()

    pair = [Slow(), Slow()]
    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(lambda each: each.place, pair)) == {0, 1}
    assert {each.place for each in pair} == {0, 1}
