import os

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
# For a longer search: pytest --hypothesis-profile thorough
settings.register_profile("thorough", settings.get_profile("quick"), derandomize=False, max_examples=1000)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _user_folders(tmp_path_factory):
    """Keep the tests, and the programs that they start, out of the user's own folders."""
    with pytest.MonkeyPatch.context() as patch:
        for kind in ("config", "data", "cache", "state"):
            patch.setenv(f"XDG_{kind.upper()}_HOME", str(tmp_path_factory.mktemp(kind)))
        yield
