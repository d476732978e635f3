import pytest


@pytest.fixture(autouse=True)
def system_tools(monkeypatch):
    """The distribution's python3 and JDK, whatever else the user has."""
    monkeypatch.setenv("PATH", "/usr/bin:/bin:/usr/local/bin")
    monkeypatch.delenv("JAVA_HOME", raising=False)
