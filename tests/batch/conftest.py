import pytest

from tests.support import photo, save


@pytest.fixture
def folder(tmp_path):
    def fill(files):
        for name, content in files.items():
            save(
                tmp_path / "photos" / name,
                photo(content)
                if name.lower().endswith(".jpg") and isinstance(content, str)
                else content,
            )
        return tmp_path / "photos"

    return fill


@pytest.fixture
def batch(cli, tmp_path):
    def score(*more, rules="cambio"):
        return cli(
            "batch",
            tmp_path / "photos",
            "--rules",
            rules,
            "--play-on",
            "--json",
            "--workers",
            1,
            "--out",
            tmp_path / "out",
            *more,
        )

    return score
