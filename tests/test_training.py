from dataclasses import replace

import numpy as np
import pytest

from cardtally.datasets.chance import Chance
from cardtally.datasets.glyphs import BUILT_IN
from cardtally.datasets.layouts import Placement
from cardtally.datasets.library import Library
from cardtally.datasets.scenery import Scenery
from cardtally.datasets.scenes import compose
from cardtally.datasets.staging import GOOD_SHOT, in_columns, plain_deck
from cardtally.models import spec
from cardtally.models.network import NAMES, SHIPPED
from cardtally.vision.classify.crops import CROP, reader_input
from cardtally.vision.judge.features import features
from cardtally.vision.locate.corners import locator_input
from cardtally.vision.native.pictures import ArrayPicture
from tests.support import ROOT, absent, deck_of, photo
from tests.vision.test_judge import MELDS, examined

pytestmark = pytest.mark.training


@pytest.fixture(autouse=True)
def torch():
    try:
        import torch
    except ImportError:
        absent("the train extra is not installed; `make test-training` installs it")
    return torch


def three_scenes(cli, folder, layout):
    look = ("--deck", "standard", "--layout", layout, "--size", 800, "--harshness", 0)
    cli("dataset", "generate", folder, "--count", 3, *look)
    return folder


def laid_on_a_grey_table(deck, places):
    return compose(deck, places, GOOD_SHOT, Scenery([np.full((9, 9, 3), 70, np.uint8)]), Chance(1))


def test_one_command_trains_resumes_and_exports(cli, tmp_path, torch):
    scenes, run = three_scenes(cli, tmp_path / "set", "row"), tmp_path / "run"
    anew = ("--start", tmp_path / "none", "--no-gather", "--no-imagenet")
    arguments = ("--minutes", 0.01, "--out", run, "--photos", scenes, *anew)
    assert "reader: starting anew" in cli("train", *arguments).err
    before = torch.load(run / "locator.pt")
    assert "resuming" in cli("train", "locator", *arguments).err
    after = torch.load(run / "locator.pt")
    assert after["examples"] > before["examples"]
    assert not torch.equal(before["weights"]["head.bias"], after["weights"]["head.bias"])
    assert cli("evaluate", scenes, "--models", run, "--json").json["exact_hands"][1] == 3


def test_the_judge_learns_from_what_the_other_two_make_of_scenes(cli, tmp_path, torch):
    arguments = ("--minutes", 0.01, "--out", tmp_path, "--start", ROOT / "weights", "--no-gather")
    assert (
        "judge: exported" in cli("train", "judge", "--scenes", 12, "--workers", 2, *arguments).err
    )
    before, after = (torch.load(folder / "judge.pt") for folder in (ROOT / "weights", tmp_path))
    assert after["examples"] > before["examples"]
    assert not torch.equal(before["weights"]["head.weight"], after["weights"]["head.weight"])


def test_real_photos_become_scenes(cli, tmp_path, networks):
    from cardtally.training.real_photos import label_photos, load_real_photos

    folders, labels = [three_scenes(cli, tmp_path / "set", "single")], tmp_path / "labels.json"
    label_photos(folders, networks, labels)
    assert [len(scene.cards) for scene in load_real_photos(folders, labels, False)] == [1, 1, 1]


def test_a_located_index_is_labelled_as_its_own_card(networks):
    from cardtally.training.reader_examples import located_examples

    meld, chance = ["3H", "9C", "KD", "5S", "AH"], Chance(1)
    scene = laid_on_a_grey_table(plain_deck(), in_columns([meld], 0.45))
    located = located_examples(scene, ArrayPicture(scene.image), networks.locator, chance)
    examples = [each for each in located if each.label]
    ranks = networks.reader(reader_input(np.stack([each.crop for each in examples])))[:, spec.RANK]
    assert {each.label for each in examples} == set(meld[:-1])
    assert [spec.RANKS[at] for at in ranks.argmax(axis=1)] == [e.label[0] for e in examples]


@pytest.mark.parametrize(
    ("sign_shown", "taught"),
    [(1, None), (0.1, {"H": 0.8, "D": 0.2}), (-0.2, {"H": 0.5, "D": 0.5})],
    ids=["the sign shows", "a sliver shows", "the rank alone shows"],
)
def test_a_suit_is_taught_only_as_far_as_it_shows(sign_shown, taught):
    from cardtally.training.reader_examples import possible_suits

    deck = plain_deck()
    edge = (deck.suit.y + deck.suit.height * (sign_shown - 0.5)) / deck.aspect
    over_the_pips, over_the_sign = Placement("2S", 0.17, 0), Placement("9D", -0.1, edge)
    scene = laid_on_a_grey_table(deck, [Placement("7H", 0, 0), over_the_pips, over_the_sign])
    assert scene.index_shown(0, 0)
    assert possible_suits(scene, 0, 0) == (taught and pytest.approx(taught))


def test_the_locator_minds_most_what_alone_gives_a_card_away():
    from cardtally.training.locator_task import _example

    deck, shot = replace(plain_deck(), indexed=(0, 2)), replace(GOOD_SHOT, size=(256, 256))

    def example(places):
        return _example(compose(deck, places, shot, Scenery([deck.face("BACK")]), Chance(1)))

    meld = example(in_columns([["3H", "9C", "KD"]], 0.4))
    assert [weight > 1 for weight in meld.weights].count(True) == 2
    assert not meld.buried.any()
    ends = [Placement("9C", -0.7, 0), Placement("KD", 0.7, 0)]
    buried = example([Placement("3H", 0, 0, np.pi / 2), *ends]).buried
    assert 0 < buried.mean() < 0.1
    assert buried[28:36, 28:36].any()


def test_the_face_of_a_number_card_in_a_fan_is_taught_as_illegible():
    from cardtally.training.reader_examples import card_examples

    deck = deck_of("drawn")
    scene = laid_on_a_grey_table(deck, [Placement("7", 0, 0), Placement("3", 0.24, 0)])
    picture, chances = ArrayPicture(scene.image), map(Chance, range(20))
    examples = [each for chance in chances for each in card_examples(scene, picture, 0, chance)]
    faces = [each for each in examples if each.shift is None]
    assert len(faces) > 5
    assert {(each.label, each.legible) for each in faces} == {("", 0)}


@pytest.mark.parametrize("kind", range(5), ids=["standard", "Skyjo", "Cabo", "UNO", "other"])
def test_the_judge_sees_hands_from_a_chair(kind):
    from cardtally.training.curriculum import Curriculum

    shares = tuple(int(each == kind) for each in range(5))
    curriculum = Curriculum(Library(fonts=[BUILT_IN]), [], shares, Chance(kind))
    cards = [card for _ in range(3) for card in curriculum.from_a_chair(0.2).cards]
    assert {card.group is None for card in cards} == {True, False}


def test_cards_beyond_the_hand_teach_the_judge_nothing(networks):
    from cardtally.training.judge_examples import TrueCard, targets
    from cardtally.training.reader_examples import UNKNOWN

    outlines = [card for card in examined(networks, photo("AS 7D"))[0] if card.presence > 4]
    own, aside = (TrueCard(card.label, card.quad, True, True) for card in outlines)
    unseen = replace(own, quad=own.quad + 5)
    for beyond, missed in ((False, 1), (True, 0)):
        wanted = targets(outlines[:1], [own, replace(unseen, aside=beyond)])
        assert wanted[0, [spec.COUNTS, spec.NEXT_TO_MISSED]].tolist() == [1, missed]
    wanted = targets(outlines, [own, replace(aside, aside=True)])
    assert wanted[:, spec.COUNTS].tolist() == [1, UNKNOWN]


def test_the_noise_on_the_judges_features_leaves_the_neighbours_alone(networks):
    from cardtally.training.judge_task import KeptCases

    plain = features(*examined(networks, photo("AS 7D")))
    noisy = KeptCases([(plain, np.zeros((len(plain), 5)))], Chance(1)).batch()[0][: len(plain)]
    first_pair = spec.OWN_FEATURES + spec.NEIGHBOURS
    assert np.flatnonzero((noisy == plain).all(axis=0)).tolist() == [
        *range(spec.OWN_FEATURES, first_pair),
        *range(first_pair, spec.JUDGE_FEATURES, spec.PAIR_FEATURES),
    ]


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_turned_scene_keeps_its_cards_where_they_show(quarters):
    from cardtally.training.real_photos import turned

    scene = laid_on_a_grey_table(plain_deck(), [Placement("7H", 0, 0), Placement("2S", 2, 0.4)])
    scene = turned(scene, quarters)
    assert (
        scene.image.shape[:2] == scene.owner.shape == GOOD_SHOT.size[:: 1 if quarters % 2 else -1]
    )
    assert [scene.face_shown(card) for card in range(2)] == [1, 1]


def test_the_embedder_trains_and_is_validated(cli, tmp_path):
    arguments = ("--minutes", 0.01, "--out", tmp_path, "--start", ROOT / "weights", "--no-gather")
    log = cli("train", "embedder", *arguments).err
    assert "validation on composed scenes" in log
    assert "embedder: exported" in log


def inputs_from_a_photo(networks, name):
    """8-bit models are faithful only on the kind of input that they were calibrated for."""
    outlines, seen = examined(networks, photo(MELDS))
    if name == "judge":
        return features(outlines, seen)
    if name == "locator":
        return locator_input(seen.view.cut([seen.view.frame], (512, 384), 1200)[0])[None]
    if name == "embedder":
        return reader_input(seen.view.cut([c.quad for c in outlines], spec.EMBEDDER_CROP, 1200))
    return reader_input(seen.view.cut([card.corners[0].window for card in outlines], CROP, 1200))


@pytest.mark.parametrize("name", NAMES)
def test_the_shipped_models_are_the_kept_weights_and_the_check_can_fail(name, torch, networks):
    from cardtally.training import checkpoints, export
    from cardtally.training.networks import NETWORKS

    in_8_bits = name != "judge"
    check = export.check_int8_parity if in_8_bits else export.check_parity
    network, inputs = NETWORKS[name](), inputs_from_a_photo(networks, name)
    checkpoints.load(network, ROOT / f"weights/{name}.pt")
    assert check(network, SHIPPED / f"{name}.onnx", inputs) < (0.1 if in_8_bits else 1e-3)
    with torch.no_grad():
        if in_8_bits:
            network.head.weight *= 1.25
        else:
            network.head.bias[0] += 0.01
    with pytest.raises(export.ParityError):
        check(network, SHIPPED / f"{name}.onnx", inputs)


def test_the_measuring_sets_are_refused(cli, tmp_path):
    assert (
        "for measuring"
        in cli("train", "--photos", tmp_path / "eval/standard-hands", "--out", tmp_path).refusal
    )


@pytest.mark.parametrize(("version", "columns"), [(1, 50), (2, 51)])
def test_an_earlier_reader_checkpoint_opens_whole(tmp_path, torch, version, columns):
    """Those had no columns for UNO, and format 1 none for a mirror image."""
    from cardtally.training import checkpoints
    from cardtally.training.networks import Reader

    stored = torch.load(ROOT / "weights/reader.pt")
    weights = stored["weights"]
    weights["head.weight"] = weights["head.weight"][:columns]
    weights["head.bias"] = torch.arange(columns).float()
    torch.save(stored | {"format": version}, tmp_path / "reader.pt")
    progress = checkpoints.load(reader := Reader(), tmp_path / "reader.pt")
    assert progress.examples == stored["examples"]
    assert [bias for bias in reader.head.bias.tolist() if bias >= 0] == list(range(columns))
    assert (reader.head.bias[spec.MIRRORED] > 0) == (version == 2)


def test_a_narrower_checkpoint_opens_and_answers_the_same(tmp_path, torch):
    from cardtally.training import checkpoints

    def network(width):
        layers = torch.nn.Conv2d(3, width, 3), torch.nn.BatchNorm2d(width), torch.nn.ReLU()
        return torch.nn.Sequential(*layers, torch.nn.Conv2d(width, 2, 1)).eval()

    narrow, wide, image = network(4), network(7), torch.rand(1, 3, 8, 8)
    checkpoints.save(narrow, checkpoints.Progress(), tmp_path / "narrow.pt")
    for each in (narrow, wide):
        checkpoints.load(each, tmp_path / "narrow.pt")
    assert torch.allclose(narrow(image), wide(image), atol=1e-5)
