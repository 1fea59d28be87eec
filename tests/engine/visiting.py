"""A visitor who opens files and edits, with no browser and no frames."""

import base64

from svm_core.engine.editor import Course, Editor
from svm_core.engine.exports import EXPORTS
from svm_core.engine.protocol import carry_out
from svm_core.render.view import Options, Studied
from svm_core.scene.request import parse
from svm_core.scene.snapshot import solved
from svm_core.views import columns, predict
from tests.tables.samples import PUBLIC


class Visitor:
    def __init__(self, course=None):
        self.editor, self.upload = Editor(course or Course()), b""

    @property
    def scene(self):
        return self.editor.scene

    @property
    def events(self):
        return self.editor.events

    def do(self, op, **fields):
        self.events.clear()
        if fields.pop("upload", None):
            chunk = {"op": "chunk", "first": True, "data": base64.b64encode(self.upload).decode()}
            carry_out(parse(chunk), self.editor)
        carry_out(parse({"op": op, **fields}), self.editor)
        return self.scene

    def open(self, files, op="file", **fields):
        """``files`` is a file's content, or several by name."""
        files = files if isinstance(files, dict) else {"a.csv": files}
        contents = [each.encode() if isinstance(each, str) else each for each in files.values()]
        parts = [{"name": n, "size": len(c)} for n, c in zip(files, contents, strict=True)]
        kept, self.upload = self.upload, b"".join(contents)
        try:
            self.do(op, name=parts[0]["name"], parts=parts, upload=True, **fields)
        finally:
            self.upload = self.upload if op == "file" else kept
        return self

    def public(self, *names, **fields):
        return self.open({name: (PUBLIC / name).read_bytes() for name in names}, **fields)

    def column(self, name):
        return self.scene.data.column_names.index(name)

    def role(self, name, role):
        return self.do("role", column=self.column(name), role=role)

    @property
    def features(self):
        return [self.scene.data.column_names[column] for column in self.scene.inputs]

    @property
    def axes(self):
        return [self.scene.data.column_names[column] for column in self.scene.axes]

    def solved(self, **settings):
        return solved(self.do("set", values=settings) if settings else self.scene)

    def drawing(self, view=columns.VIEW):
        snapshot = self.solved()
        return view.draw(snapshot, Options(snapshot, view.slug), Studied())

    @property
    def panel(self):
        """The Columns view's sentences."""
        return " ".join(getattr(block, "text", "") for block in self.drawing().blocks)

    def choose(self, text):
        """A menu's choice or a button of the Columns view."""
        offered = [each for b in self.drawing().blocks for each in getattr(b, "choices", ())]
        return self.do(**next(request for title, request in offered if title == text))

    @property
    def predictions(self):
        return self.drawing(predict.VIEW)

    def export(self, kind):
        return EXPORTS[kind][1](self.solved())
