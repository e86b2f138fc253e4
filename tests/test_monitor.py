import threading

import pytest

from rarevec import CancelledError, Monitor, Problem, Progress, RareVecWarning
from rarevec.monitor import part


def test_cancelling_stops_the_work_at_its_next_report():
    monitor, seen = Monitor(), []

    def work():
        for item in monitor.track(range(10), "Counting"):
            seen.append(item)
            if item == 2:
                monitor.cancel()

    with pytest.raises(CancelledError, match="Cancelled"):
        work()
    assert seen == [0, 1, 2]


@pytest.mark.parametrize(("release", "outcome"), [("resume", "went on"), ("cancel", "cancelled")])
def test_paused_work_waits_until_released(release, outcome):
    monitor, events = Monitor(), []

    def work():
        try:
            monitor.report("Working")
            events.append("went on")
        except CancelledError:
            events.append("cancelled")

    monitor.pause()
    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    worker.join(0.05)
    assert events == []
    getattr(monitor, release)()
    worker.join(30)
    assert events == [outcome]


def test_reports_are_thinned_but_each_start_and_end_arrives(monkeypatch):
    monkeypatch.setattr("rarevec.monitor._REPORT_INTERVAL", float("inf"))
    reports = []
    monitor = Monitor(reports.append)
    for stage in "aab":
        list(monitor.track(range(5), stage))
    assert [(report.stage, report.done) for report in reports] == [
        (stage, done) for stage in "aab" for done in (0, 5)
    ]


def test_time_left_needs_a_total_and_a_rate():
    assert Progress("a", 20, 100, rate=8).seconds_left == 10
    assert Progress("a", 20, 0, rate=8).seconds_left is None
    assert Progress("a", 0, 100).seconds_left is None


def test_a_warning_is_told_once():
    told = []
    monitor = Monitor(on_warning=told.append)
    for message in "aba":
        monitor.warn(message)
    assert told == [Problem("a"), Problem("b")]


def test_with_no_listener_a_warning_is_a_python_warning():
    with pytest.warns(RareVecWarning, match="odd"):
        Monitor().warn("odd")


def test_tracking_asks_for_the_length_once():
    """A list of words has to count them, which for each word would take quadratic time."""

    class Counted(list):
        asked = 0

        def __len__(self):
            self.asked += 1
            return super().__len__()

    items = Counted("abc")
    assert "".join(Monitor().track(items, "Saving")) == "abc"
    assert items.asked == 1


def test_parts_move_one_bar_by_their_shares_and_a_skipped_one_gives_no_speed(monkeypatch):
    now, seen = [0.0], []
    monkeypatch.setattr("time.perf_counter", lambda: now[0])
    whole = part(Monitor(seen.append))
    with part(whole, 0.5):
        pass
    first, second = part(whole, 0.25), part(whole, 0.25)
    for monitor, stage, done in [
        (first, "a", 1),
        (second, "b", 2),
        (first, "c", 0),
        (whole, "d", 2),
    ]:
        now[0] += 3
        monitor.report(stage, done, 2)
    assert [(p.stage, p.done / p.total) for p in seen] == list(
        zip("abcd", [0.625, *[0.875] * 3], strict=True)
    )
    assert seen[1].seconds_left == pytest.approx(2)


def test_a_pause_does_not_lengthen_the_time_left(monkeypatch):
    now, seen = [0.0], []
    monkeypatch.setattr("time.perf_counter", lambda: now[0])
    monitor = Monitor(seen.append)
    bar = part(monitor)

    def wait_an_hour(*_):
        now[0] += 3600
        monitor.resume()

    monkeypatch.setattr(threading.Condition, "wait", wait_an_hour)
    now[0] += 5
    monitor.pause()
    part(bar).report("a", 1, 2)
    assert seen[-1].seconds_left == pytest.approx(5)
