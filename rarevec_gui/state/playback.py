"""Where the user stands in the replay of a fine-tuning."""

from PySide6.QtCore import QObject, QTimer, Signal

from rarevec.inference.replay import Replay

_SLOWEST_MOVE_MS = 400
_FASTEST_MOVE_MS = 30
_WHOLE_REPLAY_MS = 10_000


class Playback(QObject):
    loaded = Signal()
    moved = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.replay: Replay | None = None
        self.state = 0
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)

    @property
    def last(self) -> int:
        return self.replay.last if self.replay else 0

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def load(self, replay: Replay | None) -> None:
        self._timer.stop()
        self.replay, self.state = replay, 0
        self.loaded.emit()
        self.moved.emit()

    def go_to(self, state: int) -> None:
        self._timer.stop()
        self.state = max(0, min(state, self.last))
        self.moved.emit()

    def pause(self) -> None:
        if self.playing:
            self.toggle_play()

    def reset(self) -> None:
        self.go_to(0)

    def next_move(self) -> None:
        self.go_to(self.state + 1)

    def previous_move(self) -> None:
        self.go_to(self.state - 1)

    def next_epoch(self) -> None:
        if self.replay:
            self.go_to(self.replay.epoch_end_after(self.state))

    def previous_epoch(self) -> None:
        if self.replay:
            self.go_to(self.replay.epoch_end_before(self.state))

    def toggle_play(self) -> None:
        if self.playing or not self.last:
            self._timer.stop()
        else:
            self.state %= self.last
            pace = _WHOLE_REPLAY_MS // self.last
            self._timer.start(max(_FASTEST_MOVE_MS, min(pace, _SLOWEST_MOVE_MS)))
        self.moved.emit()

    def _tick(self) -> None:
        self.state += 1
        if self.state == self.last:
            self._timer.stop()
        self.moved.emit()
