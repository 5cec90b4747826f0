"""A photo that shows more than the hand, and the questions about its cards."""

import pytest
from playwright.sync_api import expect

from cardtally import score_hand
from cardtally.datasets.labelled import load_set
from tests.page.test_whole_table import PLAYERS, hand, points
from tests.support import photo


def seat(shared, name):
    return (shared / f"data/eval/{name}.jpg").read_bytes()


def test_the_hand_in_the_middle_counts_and_a_tap_adds_another_card(shared, either):
    either.start("Cambio", PLAYERS[:2])
    either.give_hand("Ana", seat(shared, "cambio-seat/scene-003"))
    either.has("Ana", 16)
    either.open_hand("Ana")
    either.look("chair")
    cards = either.region("Cards").locator(".card:not(.add)")
    expect(cards).to_have_count(4)
    either.region("Left out").locator(".card").first.tap()
    expect(cards).to_have_count(5)
    either.tap("Undo")
    expect(cards).to_have_count(4)
    either.tap("This is the hand")
    expect(either.control("queen of diamonds", either.region("Left out"))).to_be_visible()
    either.look("chair-other-hand")


def test_a_whole_table_from_the_gallery_is_not_the_first_players_hand(shared, app):
    app.start("Skyjo", PLAYERS)
    app.give_hand("Ana", (shared / "faults/tables/round-2.jpg").read_bytes())
    expect(app.region("Whole table")).to_be_visible()
    expect(app.page.locator(".hand .number")).to_have_count(4)


def test_the_star_follows_the_hand_when_the_names_are_turned(shared, app):
    app.start("Skyjo", PLAYERS)
    app.give_table((shared / "faults/tables/round-2.jpg").read_bytes())
    hand(app, "Cy").tap()
    points(app, 23, 47, 2, 14)
    app.tap("Turn the names")
    points(app, 47, 2, 14, 23)
    expect(app.region("Ben").locator(".called")).to_be_visible()


def test_melds_that_show_in_two_photos_are_counted_once(app):
    app.start("Buraco", ["We", "They"])
    app.give("Photograph the melds: We", photo("3H 4H 5H | 9C 10C JC | 5S 6S 7S"))
    app.open_hand("We")
    melds = app.region("Melds")
    expect(melds.locator(".card:not(.add)")).to_have_count(9)
    again = photo("9C 10C JC | 5S 6S 7S | JD QD KD", seed=1)
    app.give("Photo: We", again, within=melds)
    question = app.page.get_by_text("two photos show the same cards")
    expect(question).to_contain_text("9♣")
    expect(question).to_contain_text("5♠")
    app.look("melds-twice")
    app.tap("Count them once")
    expect(melds.locator(".card:not(.add)")).to_have_count(12)
    app.sees_no("two photos show the same cards")


@pytest.mark.parametrize("screen", ["keypad", "round"])
def test_a_long_name_leaves_every_button_on_the_screen(apps, screen):
    app = apps(width=320)
    app.start("Cambio", ["W" * 60, "Ben"])
    if screen == "keypad":
        app.key_in("W" * 60, "")
    app.look(f"long-name-{screen}")
    area = app.dialog if screen == "keypad" else app.page.locator("footer")
    for control in area.get_by_role("button").all():
        expect(control).to_be_in_viewport(ratio=1)


def test_real_photos_become_a_rounds_points(shared, either):
    truths = [each for each in load_set(shared / "data/eval/standard-hands") if len(each.cards) > 3]
    other = next(each for each in truths if set(each.cards).isdisjoint(truths[0].cards))
    hands = {"Ana": truths[0], "Ben": other}
    either.start("Rummy", PLAYERS[:3])
    either.call("Cy")
    for player, truth in hands.items():
        either.give_hand(player, truth.photo.read_bytes())
    either.confirm()
    left = (score_hand({"cards": each.cards}, "rummy").value for each in hands.values())
    either.totals(0, 0, sum(left))
