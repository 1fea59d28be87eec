"""A seeded mix of edits, lessons, files, reloads and server kills, checked against plain lists."""

import random

import numpy as np

from svm_core.scene.saving import from_json
from svm_core.server import assets
from tests.serving import Server

LESSON = next(iter(assets.lessons().values())).scene(0).data
FILE_ROWS = [(0.0, 0.0, 0), (1.0, 3.0, 0), (4.0, 1.0, 1), (5.0, 4.0, 1)]
FILE = "a,b,class\n" + "".join(f"{x},{y},{'pq'[label]}\n" for x, y, label in FILE_ROWS)
CLEARANCE = 40  # pixels between the points that are placed, so that a press finds the one meant


def rows_of(data):
    return [
        (x, y, label) for (x, y), label in zip(data.X[:, :2].tolist(), data.labels, strict=True)
    ]


class Visit:
    """Each action is done to the page and to the lists. None waits for an edit's answer."""

    def __init__(self, lab, server, seed):
        self.lab, self.server, self.random = lab, server, random.Random(seed)
        self.past, self.future = [(self.saved_rows(), False)], []  # the rows, and if in a lesson
        self.online, self.outages = True, 0

    @property
    def rows(self):
        return self.past[-1][0]

    def saved_rows(self):
        return rows_of(from_json(self.lab.export("Scene (JSON)")).data)

    def check(self):
        found = self.saved_rows()
        assert [row[2] for row in found] == [row[2] for row in self.rows]
        assert np.allclose(found, self.rows, atol=0.1)

    def step(self, rows, in_lesson=None):
        self.past.append((rows, self.past[-1][1] if in_lesson is None else in_lesson))
        self.future.clear()

    def rest(self):
        """After what may move the canvas, so that the next press lands where it is meant to."""
        self.lab.settle("solved" if self.online else "offline")
        self.lab.page.wait_for_timeout(100)

    def free_place(self):
        left, right, bottom, top = self.lab.box
        taken = np.array(self.lab.pixel(np.transpose(self.rows))).T
        while True:
            across, up = self.random.uniform(0.1, 0.9), self.random.uniform(0.2, 0.8)
            place = left + across * (right - left), bottom + up * (top - bottom)
            if np.hypot(*(taken - self.lab.pixel(place)).T).min() > CLEARANCE:
                return place

    def click(self):
        place, label = self.free_place(), self.random.randrange(2)
        self.lab.page.locator("[data-tool='1']").click()  # a file opens with no class armed
        self.lab.click(place, button="left" if label else "right")
        self.step([*self.rows, (*place, label)])

    def drag(self):
        rows, place = list(self.rows), self.free_place()
        self.lab.drag(self.lab.pixel(rows[-1]), self.lab.pixel(place))
        rows[-1] = (*place, rows[-1][2])
        self.step(rows)

    def undo(self):
        self.lab.page.keyboard.press("ControlOrMeta+z")
        if len(self.past) > 1:
            self.future.append(self.past.pop())
        self.rest()

    def redo(self):
        self.lab.page.keyboard.press("ControlOrMeta+y")
        if self.future:
            self.past.append(self.future.pop())
        self.rest()

    def lesson(self):
        if self.past[-1][1]:
            self.lab.button("Leave the lesson").click()
            self.step(*next(scene for scene in reversed(self.past) if not scene[1]))
        else:
            self.lab.page.locator("summary", has_text="Lessons").click()
            self.lab.page.locator("#lessons button").first.click()
            self.step(rows_of(LESSON), in_lesson=True)
        self.rest()

    def file(self):
        # A new name each time, or the same file again might be no step.
        name = f"file{self.random.getrandbits(16)}.csv"
        self.lab.pick(name, FILE)
        self.lab.view.get_by_text(name).wait_for()
        self.step(FILE_ROWS, in_lesson=False)
        self.rest()

    def reload(self):
        self.lab.page.reload()
        self.rest()

    def outage(self):
        """The server dies on an edit's heels. Work goes on; every other time it is reloaded too."""
        self.click()
        self.server.kill()
        self.online = False
        self.rest()
        for action in self.random.sample([self.click, self.click, self.drag, self.undo], 4):
            action()
        self.check()
        self.outages += 1
        if reloads := self.outages % 2:
            self.lab.reload_while_offline()
        self.server.start()
        self.online = True
        if reloads:
            self.lab.page.reload()
        self.rest()


def test_no_work_is_lost(visit):
    with Server() as server:
        lab = visit(url=server.url)
        visitor = Visit(lab, server, seed=0)
        counts = {
            "click": 8, "drag": 4, "undo": 4, "redo": 2, "lesson": 4, "file": 1, "reload": 3,
            "outage": 2, "check": 4,
        }  # fmt: skip
        actions = visitor.random.sample(list(counts), sum(counts.values()), counts=counts.values())
        for action in actions:
            getattr(visitor, action)()
        visitor.check()
        while len(visitor.past) > 1:  # all the way back, through every reload and every server
            visitor.undo()
            assert lab.count("points") == len(visitor.rows)
        visitor.check()
        assert "Traceback" not in server.log
        lab.forgive_knocks()
        lab.page.close()  # before its server goes
