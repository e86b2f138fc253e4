def open_story(user):
    """Give the selected word the whole width, and return its tab Step by step."""
    user.window.turn_to("One word")
    details = user.window.words.details
    details.tabs.setCurrentWidget(details.story)
    user.wait()
    return details.story
