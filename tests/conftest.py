import os

import pytest

pytest.register_assert_rewrite("support")

from support.programs import ROOT, Replay, run  # noqa: E402

pytest_plugins = ["support.status_page"]


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("this test needs ../shared, which is absent")
    return folder


@pytest.fixture(scope="session")
def replay():
    """The C replay program."""
    return Replay("build/replay")


@pytest.fixture(scope="session", params=os.environ.get("REPLAYS", "build/replay").split(), ids=os.path.basename)
def each_replay(request):
    """Every replay program that the Makefile lists in REPLAYS, in turn."""
    return Replay(request.param)


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """Staged under DESTDIR and then moved, as a package is."""
    folder = tmp_path_factory.mktemp("install")
    run("make", "install", "PREFIX=/opt/metrics", f"DESTDIR={folder}/stage", cwd=ROOT)
    return (folder / "stage/opt/metrics").rename(folder / "prefix")
