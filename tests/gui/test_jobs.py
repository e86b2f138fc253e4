import sys
import threading

import pytest

from rarevec_gui.diagnostics import report_uncaught_errors
from rarevec_gui.widgets.controls import Button


@pytest.fixture
def lane(workspace):
    return workspace.jobs.new_lane()


def test_work_runs_on_the_pool_and_lands_on_the_main_thread(lane, qtbot):
    seen = []
    lane.submit(
        "",
        lambda _: threading.get_ident(),
        lambda worker: seen.extend([worker, threading.get_ident()]),
    )
    qtbot.waitUntil(lambda: not lane.current)
    assert seen[0] != seen[1] == threading.get_ident()


def test_a_result_that_is_already_on_its_way_is_dropped_by_cancelling(lane, qtbot):
    results = []
    lane.submit("", lambda _: "stale", results.append)
    lane.jobs.pool.waitForDone()
    lane.start_over()
    lane.submit("", lambda _: "fresh", results.append)
    qtbot.waitUntil(lambda: not lane.current)
    assert results == ["fresh"]


def test_cancelling_a_stream_keeps_what_had_arrived(lane, qtbot, gate):
    def work(_):
        yield 1
        gate.wait()
        yield 2

    results = []
    lane.stream("", work, results.append)
    qtbot.waitUntil(lambda: results == [1])
    lane.cancel()
    gate.set()
    qtbot.waitUntil(lambda: not lane.current)
    assert results == [1]


def test_jobs_are_not_idle_between_a_job_and_the_call_that_waits_for_it(lane, qtbot):
    jobs, seen = lane.jobs, []
    qtbot.waitUntil(lambda: jobs.is_idle)
    lane.submit("First", lambda _: None, lambda _: None)
    jobs.when_idle([lane], lambda: seen.append("called"))
    lane.changed.connect(lambda: seen.append((jobs.running, jobs.is_idle)))
    qtbot.waitUntil(lambda: jobs.is_idle)
    assert seen == [([], False), "called"]


def test_an_unexpected_error_is_logged_and_shown_and_the_lane_goes_on(lane, user, caplog):
    results = []
    lane.submit("", lambda _: 1 / 0, results.append)
    lane.submit("", lambda _: "next", results.append)
    user.wait()
    assert results == ["next"]
    assert "ZeroDivisionError" in user.notices
    assert "Traceback" in caplog.text


def test_the_list_of_jobs_cancels_one_and_leaves_the_other(user, gate):
    def work(monitor):
        while not gate.wait(0.005):
            monitor.check()

    done, window = [], user.window
    for title in ("Sorting", "Counting"):
        window.workspace.jobs.new_lane().submit(
            title, work, lambda _, title=title: done.append(title)
        )
    assert window.status.all_jobs.text() == "2 jobs"
    window.status.all_jobs.click()
    buttons = {each.accessibleName(): each for each in window.status.job_list.findChildren(Button)}
    user.click(buttons["Cancel: Sorting"], wait=False)
    gate.set()
    user.wait()
    assert done == ["Counting"]
    assert not any(button.isVisible() for button in buttons.values())
    window.status.job_list.hide()


def test_a_flood_of_warnings_does_not_bury_an_error(lane, user, tmp_path):
    user.drop(tmp_path / "missing.txt")
    lane.submit("", lambda monitor: [monitor.warn(f"Skipped {n}") for n in range(9)], len)
    user.wait()
    assert "missing.txt" in user.notices
    assert "Skipped 8" in user.notices
    user.press("Dismiss all 10")
    assert not user.notices


def test_an_error_in_the_window_itself_is_reported(user, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    report_uncaught_errors(user.window.workspace)
    Button("Faulty", lambda: {}["key"]).click()
    user.qtbot.waitUntil(lambda: "KeyError" in user.notices)
    assert user.window.isVisible()
