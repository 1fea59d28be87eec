import asyncio
from types import SimpleNamespace

import pytest

from svm_core.engine import lanes


class Hand:
    def __init__(self, cost):
        self.cost, self.turns = cost, 0


def test_busy_visitors_get_equal_time_and_a_click_goes_first(monkeypatch):
    lane, now, order = lanes.Lane(1), [0.0], []
    monkeypatch.setattr(lanes, "time", SimpleNamespace(thread_time=lambda: now[0]))
    monkeypatch.setattr(lanes.Lane, "shortcut_open", True)

    async def take(hand):
        def work():
            now[0] += hand.cost
            hand.turns += 1
            order.append(hand)

        async with lane.turn(hand):
            await lane.run(hand, work, brief=True)

    async def drag(hand):
        while len(order) < 2000:
            await take(hand)

    async def click():
        while len(order) < 1000:
            await asyncio.sleep(0)
        asked, hand = len(order), Hand(1.0)
        await take(hand)
        return order.index(hand) - asked

    async def scenario():
        return await asyncio.gather(click(), *map(drag, hands))

    hands = [Hand(1 + n / 100) for n in range(30)] + [Hand(5.0)]
    turns_before_the_click = asyncio.run(scenario())[0]
    times = [hand.turns * hand.cost for hand in hands]
    assert max(times) - min(times) <= 2 * 5.0
    assert turns_before_the_click <= 1


@pytest.mark.parametrize(("head_start", "joins"), [(0.001, True), (1000, False)])
def test_a_second_turn_joins_the_first_only_after_its_head_start(head_start, joins):
    async def take(lane):
        async with lane.turn(Hand(0)):
            return True

    async def scenario():
        lane = lanes.Lane(2, head_start)
        async with lane.turn(Hand(0)):
            second = asyncio.create_task(take(lane))
            await asyncio.wait([second], timeout=60 if joins else 0.05)
            assert second.done() == joins
        assert await second

    asyncio.run(scenario())
