"""What one server process offers, and all its visitors share."""

from argparse import Namespace
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from svm_core.caching import cached_property
from svm_core.engine import lanes
from svm_core.engine.editor import Course
from svm_core.errors import InputError
from svm_core.server import assets, options
from svm_core.server.admission import Admission
from svm_core.server.startup import Startup
from svm_core.tables import read_file


@dataclass(repr=False)  # Bokeh pretty-prints every route's arguments as it starts
class Site:
    course: Course
    admission: Admission
    startup: Startup = field(default_factory=Startup)
    # Of the downloads, by name. Empty unless routes.py has put its routes on the server.
    addresses: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, settings: Namespace) -> "Site":
        course = Course(assets.lessons(settings.lessons))
        if settings.file:
            try:
                course = course.with_file(Path(settings.file).name, read_file(settings.file))
            except InputError as error:
                raise InputError(f"{settings.file}: {error}") from error
        lanes.THREADS["slow"] = settings.workers
        return cls(course, Admission(settings.max_visitors, settings.memory, settings.processes))

    @cached_property
    def bundle(self) -> str:
        return assets.bundle(self.course)


@cache
def site_from_environment() -> Site:
    """That of a process which `svm-lab` did not start: `panel serve`, or a notebook's kernel."""
    return Site.of(options.from_environment())
