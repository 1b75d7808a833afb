"""How the full-screen table starts, ends and fails on a seat's event loop."""

import asyncio
from functools import partialmethod

import pytest

from p2p.ui.screen.app import TableApp
from p2p.ui.screen.table import ScreenFailed, ScreenFrontEnd
from protocol import events
from tests.harness.sitting import bidding, in_a_loop


@pytest.fixture(autouse=True)
def no_terminal(monkeypatch):
    monkeypatch.setattr(TableApp, "run_async", partialmethod(TableApp.run_async, headless=True))


async def started(front):
    running = asyncio.create_task(front.run(lambda command: None))
    async with asyncio.timeout(30):
        while not front.state.was_steady(front.state.clock() + 60):
            await asyncio.sleep(0.01)
    return running


@pytest.mark.parametrize("turns", [0, 1, 3, 10, 30, 100])
@in_a_loop
async def test_it_can_be_closed_at_any_moment_of_starting_and_prints_the_result(turns, capsys):
    front = ScreenFrontEnd(read_input=False)
    running = asyncio.create_task(front.run(lambda command: None))
    for _ in range(turns):
        await asyncio.sleep(0)
    for event in (*bidding(), events.End((1,), "last-seat", "verified", "")):
        front.show(event)
    front.close()
    await asyncio.wait_for(running, 30)
    assert capsys.readouterr().out.startswith("Bob wins the game")


@in_a_loop
async def test_the_seats_tasks_do_not_become_eager(monkeypatch):
    def factory(loop, coroutine, **options):
        return asyncio.Task(coroutine, loop=loop, **options)

    if not hasattr(asyncio, "eager_task_factory"):  # before Python 3.12
        monkeypatch.setattr(asyncio, "eager_task_factory", factory, raising=False)
    front = ScreenFrontEnd(read_input=True)
    running = await started(front)
    assert asyncio.get_running_loop().get_task_factory() is None
    front.close()
    await running


@in_a_loop
async def test_an_event_that_cannot_be_shown_ends_run_and_never_raises_into_the_seat():
    front = ScreenFrontEnd(read_input=True)
    running = await started(front)
    front.show(events.Chat(99, "from no seat"))
    with pytest.raises(ScreenFailed, match="resume --ui plain"):
        await asyncio.wait_for(running, 30)
