"""The disk cache's key covers all that compiled code freezes."""

import pkgutil
from importlib import import_module

import svm_core
from svm_core.analysis.plane import bells
from svm_core.solver import jit
from svm_core.solver.ascent import selection
from svm_core.solver.matrix import rows


def test_a_constant_or_callee_in_another_file_changes_the_key(monkeypatch):
    keep_near, profiles = selection._keep_near.py_func, bells.profiles.py_func
    before = jit.frozen_by(keep_near), jit.frozen_by(profiles)
    monkeypatch.setattr(rows, "GAUSSIAN", 7)
    assert jit.frozen_by(keep_near) != before[0] and jit.frozen_by(profiles) == before[1]
    monkeypatch.setitem(jit._fingerprints, rows.exp_above, "edited")
    assert jit.frozen_by(profiles) != before[1]


def test_every_compiled_function_is_defined_below_what_it_names():
    """Else its key, which is made at its definition, would miss that."""
    for module in pkgutil.walk_packages(svm_core.__path__, "svm_core."):
        if not module.name.startswith(("svm_core.server", "svm_core.cli")):
            import_module(module.name)
    ours = {f: key for f, key in jit._fingerprints.items() if f.__module__.startswith("svm_core")}
    assert len(ours) > 50
    for function, key in ours.items():
        assert key.startswith(jit.frozen_by(function.py_func)), function.__name__
