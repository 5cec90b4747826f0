"""A few rounds of Gin Rummy and of Skyjo Action, in the built app."""

from playwright.sync_api import expect

from tests.scoring.test_gin import DEFENCE, KNOCK
from tests.support import photo


def test_gin_rummy_from_photos_and_typed_to_its_end(app):
    app.start("Gin Rummy", ["Ana", "Ben"])
    app.give_hand("Ana", photo(KNOCK))
    app.give_hand("Ben", photo(DEFENCE))
    app.call("Ana")
    app.has("Ana", 29)  # Ben lays off two hearts, and keeps 32 against her 3
    app.open_hand("Ben")
    app.sees("Laid off")
    app.sees("Deadwood: 32")
    app.look("gin-hand")
    app.leave_hand()
    app.confirm()
    app.sees("Ben deals")

    app.enter_round(2)
    app.play("Ana", Ana=8, Ben=5)  # an undercut
    app.totals(29, 28)
    app.sees("Ana deals")

    app.enter_round(3)
    app.type_sums(Ana=45, Ben=0)
    app.call("Ben")
    app.has("Ben", 70)
    app.region("Ben").get_by_label("Gin with eleven cards").check()
    app.has("Ben", 76)
    app.look("gin-round")
    app.confirm()
    app.totals(29, 104)
    app.sees("Ben wins!")


def test_skyjo_action_with_stars_action_cards_and_an_earlier_bonus(app):
    app.start("Skyjo Action", ["Ana", "Ben"])
    # The top row is 7, 7, star, 7, and leaves.
    columns = ("7 1 2", "7 3 4", "star 5 0", "7 6 1")
    app.tap_in("Ana", *" ".join(columns).split())
    app.type_sum("Ben", 30)
    app.call("Ana")
    app.has("Ana", 22)
    app.tap("Action cards still held: +1", app.region("Ana"))
    app.has("Ana", 64)  # 32 is no longer the lowest, so it doubles
    app.tap("Earlier lines of stars: −10", app.region("Ana"))
    app.has("Ana", 22)
    app.look("action-round")
    app.open_hand("Ana")
    expect(app.control("does not count", exact=False)).to_have_count(4)
    app.look("action-hand")
    app.leave_hand()
    app.confirm()
    app.totals(22, 30)
    app.sees("Ana starts")

    app.enter_round(2)
    app.type_sums(Ana=12, Ben=60)
    app.call("Ana")
    app.tap("Action cards still held: +1", app.region("Ben"))
    app.has("Ben", 70)
    app.confirm()
    app.totals(34, 100)
    app.sees("Ana wins!")
