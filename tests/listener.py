from rarevec import Monitor


class Listener(Monitor):
    """A monitor that issues no warnings, and has their messages in `texts`."""

    def __init__(self):
        super().__init__(on_warning=lambda problem: None)

    @property
    def texts(self):
        return tuple(map(str, self.warnings))
