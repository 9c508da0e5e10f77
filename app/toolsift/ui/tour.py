"""The first-run tour."""

from functools import partial

from toolsift.ui.widgets.notice import Notice

_GUIDE_STEPS = (
    "An agent’s host sends the model only the top few tools for a prompt. Change the prompt, and watch which.",
    "Select a tool. The pane on the right says why it was sent, or where it was lost.",
    "Type in the Draft below. The ranking moves as you do, and your source is not changed.",
    "Pin keeps a prompt as a case, so you see what later edits break. Add… opens your own tools.",
)


def show_guide(notice: Notice, at: int = 0) -> None:
    message = f"{at + 1} of {len(_GUIDE_STEPS)}.  {_GUIDE_STEPS[at]}"
    if at + 1 < len(_GUIDE_STEPS):
        notice.say(message, offer=("Next", partial(show_guide, notice, at + 1)))
    else:
        notice.say(message, offer=("Done", notice.hide))
