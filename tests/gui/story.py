def open_story(user):
    """Give the selected word the whole width, and return its tab Step by step."""
    details = user.window.words.details
    user.window.reveal(details)
    user.window.words.list.hide()
    details.set_wide(True)
    user.wait()
    return details.story
