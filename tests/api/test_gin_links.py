import pytest

from tests.scoring.test_gin import BIG_GIN, DEFENCE, KNOCK
from tests.support import Table


@pytest.mark.parametrize(("knock", "points"), [(KNOCK, 29), (BIG_GIN, 73)])
def test_a_link_keeps_the_points_of_lay_offs_and_of_big_gin(api, knock, points):
    table = Table(api, "gin")
    for player, cards in enumerate((knock, DEFENCE)):
        table.put(player, {"entries": [{"label": card} for card in cards.split()]})
    assert table.confirm(0).json()["score"]["totals"] == {"Ana": points, "Ben": 0}
    link = api.get(f"{table.path}/link").json()["link"]
    api.delete(table.path)
    opened = api.post("/links/open", json={"link": link}).json()
    assert opened["score"]["totals"] == {"Ana": points, "Ben": 0}
