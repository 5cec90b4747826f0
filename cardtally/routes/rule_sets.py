"""Sets of rules that were saved under a name."""

from cardtally.errors import ConflictError, InputError, NotFoundError
from cardtally.files.text import load_json
from cardtally.games import transfer
from cardtally.games.keeper import Keeper
from cardtally.labels import name_key
from cardtally.notes import note
from cardtally.routes.table import Routes
from cardtally.schemas.files import RulesFile
from cardtally.schemas.scores import (
    RulesOut,
    rules_out,
)
from cardtally.scoring.presets import parse_rules_file, rules_file

routes = Routes()
MOST_RULE_SETS = 200


@routes.add("GET /rule-sets")
def list_rule_sets(keeper: Keeper) -> list[RulesOut]:
    """The sets of rules that were saved under a name."""
    with keeper.database.transaction() as records:
        return [rules_out(rules) for rules in records.rule_sets()]


@routes.add("POST /rule-sets", takes=RulesFile, status=201)
def save_rule_set(keeper: Keeper, file: bytes, replace: bool = False) -> RulesOut:
    """Save a rules file under its name. Other rules of that name give 409, unless replaced."""
    if not (rules := parse_rules_file(load_json(file))).saved_as:
        raise InputError(note("rules_need_name"))
    with keeper.database.transaction() as records:
        known = {name_key(each.saved_as): each for each in records.rule_sets()}
        if known.get(name_key(rules.saved_as), rules) != rules and not replace:
            raise ConflictError(note("rules_name_taken", name=rules.saved_as))
        if len(known.keys() | {name_key(rules.saved_as)}) > MOST_RULE_SETS:
            raise InputError(f"at most {MOST_RULE_SETS} sets of rules can be saved")
        records.saved_rules.save(rules)
    return rules_out(rules)


@routes.add("GET /rule-sets/export.json", "application/json")
def export_rule_set(keeper: Keeper, name: str) -> transfer.Download:
    """A saved set as a rules file, which `--rules` takes too."""
    with keeper.database.transaction() as records:
        for rules in records.rule_sets():
            if name_key(rules.saved_as) == name_key(name):
                return transfer.json_download(
                    rules_file(rules), transfer.plain_name(name) or "rules"
                )
    raise NotFoundError("no rules are saved under this name")


@routes.add("DELETE /rule-sets", status=204)
def delete_rule_set(keeper: Keeper, name: str) -> None:
    """Games that were played by it keep their rules."""
    with keeper.database.transaction() as records:
        records.saved_rules.delete(name)
