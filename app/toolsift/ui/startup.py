"""Gives a new window what the command line asked for, or else whatever the user had last."""

from functools import partial
from typing import TYPE_CHECKING

from toolsift.catalogue.address import Server
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.launch import Launch
from toolsift.project.workspace import Workspace
from toolsift.samples import samples
from toolsift.ui.help.guide import show_guide
from toolsift.wording import plural

if TYPE_CHECKING:
    from toolsift.ui.window import MainWindow


def start(window: "MainWindow", launch: Launch) -> None:
    session, was_damaged = window.session, window.settings.is_damaged
    window.sources.connections.timeout = launch.timeout
    if launch.opened:
        window.projects.show(launch.opened)
        window.projects.offer_recovery()
    elif launch.catalogue is not None:
        _open_catalogue(window, launch, launch.catalogue)
        window.projects.offer_recovery()
    elif not window.projects.resume():
        failure = window.notice.text()
        window.sources.opening.open_sample(samples()[0])
        session.history.clear()
        window.notice.setVisible(bool(failure))
        if not (failure or window.settings.text("guided")):
            window.settings.keep("guided", "yes")
            show_guide(window.notice)
    if launch.profile is not None and launch.profile != session.host:
        session.set_host(launch.profile)
    if launch.top is not None:
        session.depart("top", launch.top)
    if launch.prompt is not None:
        session.set_prompt(launch.prompt)
    if was_damaged:
        window.notice.say("The settings file was damaged, so some preferences are back at their defaults.", "warning")
    if launch.failure:
        window.notice.fail(launch.failure)
    window.prompt_bar.prompt.setFocus()


def _open_catalogue(window: "MainWindow", launch: Launch, catalogue: DraftedCatalogue) -> None:
    connections = window.sources.connections
    window.session.start(Workspace(catalogue.base.sources, drafts=catalogue.drafts))
    window.saving.mark_edits_saved(launch.edits_file)
    for source in catalogue.base.sources:
        if source.is_unlisted and isinstance(source.address, Server):
            connections.agree_and_connect(source.address)
    if launch.offered:
        window.notice.say(f"{plural(len(launch.offered), 'server')} in the configuration: not started.")
        window.notice.offer("Pick Servers…", partial(connections.offer, launch.offered))
    elif catalogue.base.skipped:
        window.notice.say("\n".join(problem.message for problem in catalogue.base.skipped), "warning")
