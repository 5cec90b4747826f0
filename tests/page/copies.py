"""Passing a game from one phone to another, and answering what a merge asks."""

from playwright.sync_api import expect


def link_of(phone):
    """From the score sheet."""
    phone.tap(phone.say("share"))
    link = phone.dialog.get_by_role("textbox", name=phone.say("share.link")).input_value()
    phone.tap(phone.say("close"))
    expect(phone.dialog).to_have_count(0)
    return link


def open_link(phone, link):
    phone.page.goto(f"{phone.url}#/shared/{link.rpartition('/')[2]}")
    phone.is_at(phone.say("shared"))


def pass_on(giver, taker, action):
    open_link(taker, link_of(giver))
    taker.tap(action)


def is_asked(phone, subject, mine, theirs):
    expect(phone.dialog.get_by_role("heading", level=2)).to_have_text(subject)
    for side, lines in enumerate((mine, theirs)):
        expect(phone.dialog.get_by_role("list").nth(side).get_by_role("listitem")).to_have_text(
            lines
        )


def play(phone, number, **sums):
    phone.enter_round(number)
    phone.play(**sums)


def has_games(phone, *totals):
    """Newest first."""
    phone.page.goto(f"{phone.url}#/")
    expect(phone.page.locator(".totals")).to_have_text(list(totals))
