"""What the window knows and can do, without any widget. Views subscribe to its signals."""
