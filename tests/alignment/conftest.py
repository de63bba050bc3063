import pytest

from genrebridge import Bridge


@pytest.fixture(scope="session")
def shop(examples):
    return Bridge.build(examples / "radio.txt", examples / "shop.ttl")


@pytest.fixture(scope="session")
def shop_file(shop, tmp_path_factory):
    path = tmp_path_factory.mktemp("bridges") / "shop.bridge"
    shop.save(path)
    return path


@pytest.fixture(scope="session")
def doremus(data):
    """IAML to each of the other two vocabularies."""
    folder = data / "doremus"
    return {
        name: Bridge.build(
            {"iaml": folder / "genre-iaml.ttl"}, folder / f"genre-{name}.ttl", target_name=name
        )
        for name in ("diabolo", "itema3")
    }
