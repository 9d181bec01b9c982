"""`headstart ui`: bring MLflow up to date with the result files, and serve it."""

import socket

from headstart.core.errors import HeadstartError, SettingError, explain
from headstart.store import tracking
from headstart.store.results import Store
from headstart.study.report import index_all

USUAL_PORT = 5000


def ui(name: str | None, output_dir: str, port: int | None) -> None:
    store = Store(output_dir)
    store.history(name)  # refuses a name that never ran
    try:
        ids = index_all(store)
    except HeadstartError:
        raise
    except Exception as error:
        raise HeadstartError(f"MLflow could not be updated: {explain(error)}") from None
    experiment = ids.get(name or next(reversed(ids), ""), "0")
    remote = tracking.server() or ""
    if remote.startswith(("http://", "https://")):
        print(f"The runs are on your tracking server: {tracking.link(remote, experiment)}")
        return
    port = _free(USUAL_PORT) or _free(0) if port is None else _free(port)
    if not port:
        raise SettingError("port", "it is in use, or not a port that you may open")
    print(f"Open {tracking.link(f'http://127.0.0.1:{port}', experiment)}")
    print("MLflow takes a few seconds to start. Ctrl-C stops it.")
    tracking.serve(store.folder, port)


def _free(port: int) -> int | None:
    try:
        with socket.create_server(("127.0.0.1", port)) as probe:
            return probe.getsockname()[1]
    except (OSError, OverflowError):
        return None
