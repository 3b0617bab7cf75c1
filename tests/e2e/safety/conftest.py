import pytest

from tests.e2e.safety.deployment import Deployment
from tests.tools.quads import as_nquads


@pytest.fixture(params=["embedded", "virtuoso"])
def deploy(request, serve, proxy, tmp_path):
    """deploy(quads or file, config="TOML text", env={...}) serves them from each store in turn."""
    def start(source, flavour="transparent", **options):
        if request.param == "embedded":
            file = tmp_path / "registry.nq"
            file.write_bytes(as_nquads(source))
            return Deployment(serve("--load", file, **options), None)
        front = proxy(request.getfixturevalue("virtuoso"), flavour)
        front.clear()
        front.load(source)
        return Deployment(serve("--endpoint", front.endpoint, **options), front)

    return start
