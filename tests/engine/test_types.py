"""The page's types are generated from the records, and the frames are as the records say."""

import subprocess
import sys
from typing import get_args, get_type_hints, is_typeddict

from svm_core.engine.editor import Course
from svm_core.engine.engine import Engine
from svm_core.engine.frame import Sections
from svm_core.server.assets import lessons
from tests.frames import HELD, run
from tests.serving import ROOT


def test_the_generated_types_are_up_to_date():
    command = [sys.executable, ROOT / ".ci/write_types.py", "--check"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


def test_each_section_has_the_keys_that_its_record_declares():
    engine = Engine(Course(lessons()))
    run(engine, {"op": "start", "link": "lesson=many-classes&view=evaluate"}, slices=0)
    sent, hints = HELD[engine], get_type_hints(Sections)
    assert sent.keys() - {"scene"} == hints.keys()
    for name, hint in hints.items():
        for record in filter(is_typeddict, (hint, *get_args(hint))):
            assert record.__required_keys__ <= sent[name].keys() <= record.__annotations__.keys()
