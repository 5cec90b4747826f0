"""Two copies of one game while they are merged."""

from cardtally.games.copies import Copy
from cardtally.games.facts import split
from cardtally.games.merging.questions import Answers, Choice, Question
from cardtally.games.versions import Version, follows


def later(mine: Version, theirs: Version) -> Choice | None:
    """None if they are equal, or each has a change that the other has not seen."""
    if follows(mine, theirs) == follows(theirs, mine):
        return None
    return "mine" if follows(mine, theirs) else "theirs"


class Pair:
    def __init__(self, mine: Copy, theirs: Copy, answers: Answers) -> None:
        self.mine, self.theirs, self._answers = mine, theirs, answers
        self.both = (mine, theirs)
        self.rules = (mine.game.setup.rules, theirs.game.setup.rules)
        self.questions: list[Question] = []
        """Those that have no answer."""
        self.history = mine.history.having_seen(theirs.history)
        """That of the merged game. Entries get their versions as each round is chosen."""
        for fact in [fact for fact in self.history.versions if split(fact)[0] == "entries"]:
            del self.history.versions[fact]

    def copy(self, choice: Choice) -> Copy:
        return self.theirs if choice == "theirs" else self.mine

    def other(self, copy: Copy) -> Copy:
        return self.theirs if copy is self.mine else self.mine

    def ask(self, question: Question) -> Choice:
        """With no answer it goes on as with `mine`, so that all questions are found at once."""
        if (choice := self._answers.to(question)) is None:
            self.questions.append(question)
        return choice or "mine"

    def never_had(self, copy: Copy, fact: str, version: Version) -> bool:
        """Of a copy that lacks a fact: whether it has not deleted the one of that version."""
        own = copy.history.version(fact)
        if self.history.base:  # what happened before there were versions is not known
            return own == copy.history.base
        return own.keys().isdisjoint(version)
