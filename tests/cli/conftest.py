import json

import pytest

from svm_core.cli import main


@pytest.fixture
def run(capsys, tmp_path):
    def run(source, *options):
        if isinstance(source, bytes):
            (tmp_path / "data").write_bytes(source)
            source = tmp_path / "data"
        return main(["fit", str(source), *map(str, options)]), *capsys.readouterr()

    return run


def strict_json(text):
    return json.loads(text, parse_constant=pytest.fail)


@pytest.fixture
def result(run):
    def result(source, options="", *more):
        status, out, err = run(source, *options.split(), *more, "--json")
        assert status == 0, err
        return strict_json(out)

    return result
