import pytest
from on_the_cluster import ClusterRoom
from slurm_cluster import Cluster, own_network


@pytest.fixture(scope="module")
def cluster():
    with own_network() as is_own, Cluster(is_own) as started:
        yield started


@pytest.fixture
def room(tmp_path, cluster):
    room = ClusterRoom(tmp_path, cluster)
    yield room
    room.clear_the_queue()
