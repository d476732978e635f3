import pytest
import sample_classes


@pytest.fixture(scope="session")
def mixed(tmp_path_factory):
    """Shared, so only to be read."""
    return sample_classes.mixed_class(tmp_path_factory.mktemp("mixed"))


@pytest.fixture(scope="session")
def pages(mixed):
    return sample_classes.report(mixed, status=[3])
