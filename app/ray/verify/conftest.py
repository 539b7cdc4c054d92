"""A Ray cluster that stays on 127.0.0.1, and apart from any other on the machine."""

import os
import secrets
import tempfile

import pytest

# Ray reads these as it is imported. Without the last it swaps 127.0.0.1 for an outside address.
os.environ.update(
    RAY_AUTH_TOKEN=secrets.token_hex(),
    RAY_USAGE_STATS_ENABLED="0",
    RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
)
os.environ.pop("RAY_ADDRESS", None)
# A node has 30 seconds to start, too few on a busy machine if each process compiles Ray anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(scope="module")
def cluster():
    """Has a head node. Each node has one CPU, so it trains one shard at a time."""
    from ray.cluster_utils import Cluster

    # pytest's own folders are too deep for the names of Ray's sockets.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_TMPDIR", folder)
        patch.setenv("TMPDIR", folder)
        patch.setenv("ROLLICK_DATA", os.path.join(folder, "data"))
        # Even with the dashboard and statistics off, this server asks cloud metadata addresses
        # where it is, and reports that statistics are off. Tasks do not need it.
        patch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
        cluster = Cluster()
        try:
            cluster.add_node(node_ip_address="127.0.0.1", include_dashboard=False)
            yield cluster
        finally:
            cluster.shutdown()
