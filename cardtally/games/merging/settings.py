"""Choose each setting of a merged game: its name, players, options and the like."""

import itertools
from dataclasses import replace

from cardtally.games.copies import Copy
from cardtally.games.facts import PER_PLAYER, Facts, as_typed, settings_of, split, with_settings
from cardtally.games.merging.old_sums import sums_warning
from cardtally.games.merging.pair import Pair, later
from cardtally.games.merging.questions import About, Choice, Question, question_id
from cardtally.games.state import StoredGame
from cardtally.games.versions import follows
from cardtally.labels import LONGEST_NAME, name_key

_DECK_NAMES = ("option deck", "taught")
"""One deck may have another name on each phone."""


def _has_unseen_hands(player: str, holder: Copy, remover: Copy) -> bool:
    place = holder.game.player_ids.index(player)
    for number, stored in holder.rounds.items():
        hand = stored.draft.seats[place]
        seen = follows(remover.round_version(number), holder.round_version(number))
        if not seen and not hand.content.absent and (stored.confirmed or not hand.blank):
            return True
    return False


def _decided(pair: Pair, fact: str, ask_all: bool) -> Choice | None:
    """Of a setting that differs. None makes it a question."""
    mine, theirs = (copy.history.version(fact) for copy in pair.both)
    kind, player = split(fact)
    in_both = all(fact in copy.facts for copy in pair.both)
    has: Choice = "mine" if fact in pair.mine.facts else "theirs"
    if fact == "taught" and not pair.theirs.whole:
        return "mine"
    if fact in _DECK_NAMES and mine == theirs:
        return has
    if kind in PER_PLAYER and not in_both:  # it comes and goes with its player
        return has
    if ask_all:
        return None
    newest, holder = later(mine, theirs), pair.copy(has)
    if in_both or newest == has:
        return newest
    if newest is None:
        added = pair.never_had(pair.other(holder), fact, holder.history.version(fact))
        return has if added else None
    if kind == "player" and _has_unseen_hands(player, holder, pair.other(holder)):
        return None
    return newest


def _question(pair: Pair, fact: str) -> Question:
    mine, theirs = (as_typed(copy.facts, fact) for copy in pair.both)
    key = question_id(pair.mine.game.id, fact, *(copy.history.version(fact) for copy in pair.both))
    kind, subject = split(fact)
    player = pair.mine.facts[f"player {subject}"] if kind in PER_PLAYER else None
    about: About
    if kind == "option":
        about = "option"
    elif kind == "player":
        about, subject = "player", mine or theirs
    else:
        about, subject = "setting", kind
    return Question(key, about, subject, mine, theirs, pair.rules[0], player=player)


def _settle_ending(pair: Pair, settings: Facts) -> None:
    """One copy has named a winner, which ends a game, while the other has taken the end back."""
    question = _question(pair, "winner")
    if question in pair.questions:
        return
    if "winner" in pair.copy(pair.ask(question)).facts:
        settings["ended"] = True
    else:
        del settings["winner"]
    pair.history.advance("winner")
    pair.history.advance("ended")


def choose_settings(pair: Pair, ask_all: bool) -> Facts:
    """My players keep their places. With `ask_all`, a change of one side is a question too."""
    settings = {}
    for fact in settings_of(pair.mine.game) | settings_of(pair.theirs.game):
        choice: Choice | None = "mine"
        warning = None
        if pair.mine.facts.get(fact) != pair.theirs.facts.get(fact):
            choice = _decided(pair, fact, ask_all)
            warning = sums_warning(pair, fact, choice)
        if choice is None or warning:
            choice = pair.ask(replace(_question(pair, fact), cause=warning))
            pair.history.advance(fact)
        if fact in pair.copy(choice).facts:
            settings[fact] = pair.copy(choice).facts[fact]
    if "winner" in settings and "ended" not in settings:
        _settle_ending(pair, settings)
    return settings


def free_name(name: str, taken: set[str]) -> str:
    """With a number after it, if its `name_key` is taken."""
    numbered = (f"{name[: LONGEST_NAME - 6]} ({number})" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if name_key(each) not in taken)


def merged_game(pair: Pair, settings: Facts) -> StoredGame:
    """The copies may have given one name to two players, or one chose another deck."""
    settings, taken = dict(settings), set[str]()
    for fact in sorted(fact for fact in settings if split(fact)[0] == "player"):
        settings[fact] = free_name(settings[fact], taken)
        taken.add(name_key(settings[fact]))
    game = with_settings(pair.mine.game, settings)
    fitting = [copy.game.setup.rules.deck for copy in pair.both if copy.game.taught == game.taught]
    return game if game.setup.rules.deck in fitting else replace(game, taught=None)
