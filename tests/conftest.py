import compileall
import gc
import os
import socket
import sys

import pytest
from hypothesis import HealthCheck, Phase, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":
    # There, Qt's offscreen platform finds no font by itself.
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%SystemRoot%\Fonts"))

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
    phases=[Phase.explicit, Phase.generate],
)
# For a longer search: pytest --hypothesis-profile thorough
settings.register_profile(
    "thorough", settings.get_profile("quick"), derandomize=False, max_examples=1000, phases=list(Phase)
)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _user_folders(tmp_path_factory):
    """Keep the tests, and the programs that they start, out of the user's own folders."""
    with pytest.MonkeyPatch.context() as patch:
        for kind in ("config", "data", "cache", "state"):
            patch.setenv(f"XDG_{kind.upper()}_HOME", str(tmp_path_factory.mktemp(kind)))
        # Windows has one folder for all of these, and platformdirs takes it from this variable.
        patch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", os.environ["XDG_STATE_HOME"])
        # Each test server asks as it starts, and on macOS the answer can take half a minute.
        patch.setattr(socket, "getfqdn", lambda name="": name)
        yield


def pytest_configure(config):
    # One download serves every worker, later runs and the programs that tests start, whatever the XDG folders are.
    os.environ.setdefault("HF_HUB_CACHE", str(config.rootpath / ".pytest_cache" / "models"))
    os.environ.pop("TOOLSIFT_EMBEDDING_MODEL", None)
    if sys.dont_write_bytecode and not hasattr(config, "workerinput"):
        # Or each worker, and each program that a test starts, would compile Toolsift again.
        compileall.compile_dir(config.rootpath / "app", quiet=2)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """The modules and the tests last for the whole run, so the cycle collector need never walk them."""
    from toolsift.runtime import garbage_collection

    with garbage_collection.paused():
        result = yield
        gc.freeze()
    garbage_collection.tune_for_window()
    return result


@pytest.fixture(scope="session")
def embedding_model():
    """The real default model, on disk. Without it a test is skipped, except in CI."""
    from toolsift.errors import ToolsiftError
    from toolsift.ranking.profile_files import load_profile
    from toolsift.ranking.semantic.availability import download

    try:
        download(load_profile("hybrid"), lambda _: None)
    except ToolsiftError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs the embedding model. {error}")


@pytest.fixture(autouse=True)
def _model_for_profiles_that_need_it(request):
    parameters = request.node.callspec.params.values() if hasattr(request.node, "callspec") else ()
    names = (getattr(each, "id", each) for each in parameters)
    if any(isinstance(name, str) and name in ("semantic", "hybrid") for name in names):
        request.getfixturevalue("embedding_model")


@pytest.fixture(scope="session")
def _application():
    """Set up once, since setting the style again restyles every widget there is."""
    from toolsift.ui.application import application
    from toolsift.ui.preloading import preload

    # Or whichever test came first would have a task that the others lack.
    preload()
    return application()


@pytest.fixture
def open_window(_application, qtbot, tmp_path, monkeypatch, request):
    """Opens a window on a catalogue, a project or nothing, and gives the author who sits at it."""
    from PySide6.QtCore import QEvent, QSettings

    from tests.author import Author
    from tests.support import project_of
    from toolsift.catalogue.catalogue import Catalogue
    from toolsift.project.opening import LaunchOptions
    from toolsift.ui.application import create_window
    from toolsift.ui.settings import Settings
    from toolsift.ui.window import MainWindow, open_windows

    if "embedding_model" not in request.fixturenames:
        # Or the hosts on offer would depend on whether another test had downloaded the model yet.
        monkeypatch.setenv("TOOLSIFT_EMBEDDING_MODEL", "nobody/no-model")
    for variable in ("XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(variable, str(tmp_path / "state"))

    # The last test's windows are closed but not yet deleted, and would be restyled along with the new one.
    _application.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def open_window(catalogue=None, prompt=None, profile=None):
        if isinstance(catalogue, Catalogue):
            catalogue = project_of(catalogue)
        launch = LaunchOptions(catalogue, profile, prompt)
        window = create_window(launch, Settings(QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat)))
        qtbot.addWidget(window, before_close_func=MainWindow.close_without_asking)
        # Qt's offscreen screen is smaller, and the window has fitted itself to that.
        window.resize(1280, 720)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        return Author(window)

    yield open_window
    # Those that a sample opened in.
    for window in open_windows():
        window.close_without_asking()


@pytest.fixture
def choose_file(monkeypatch):
    """Answers the next file dialogs, which belong to the system, with a path."""
    from PySide6.QtWidgets import QFileDialog

    def choose_file(path):
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path)], ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))
        for dialog in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, dialog, lambda *_: (str(path), ""))

    return choose_file
