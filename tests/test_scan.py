"""The viewfinder's choices, over video files."""

import json

import pytest

import cardtally
from tests.support import black_photo, photo, save, save_video


def hands(lines):
    return [sorted(line["cards"][at]["label"] for at in line["hand"]["cards"]) for line in lines]


def test_each_hand_of_an_evening_is_taken_once(cli, tmp_path):
    first, second = photo("AS 4H 9D"), photo("2C 7S")
    clip = save_video(tmp_path / "evening.mp4", first, black_photo(), second, first)
    lines = cli("scan", clip, "--rules", "romme", "--json").lines
    assert hands(lines) == [["4H", "9D", "AS"], ["2C", "7S"]]
    assert [line["score"]["value"] for line in lines] == [24, 9]
    assert lines[0]["frame"] < 10 < 20 <= lines[1]["frame"] < 30


def test_python_takes_any_frames():
    ((number, reading),) = cardtally.scan([black_photo(), *[photo("AS 4H")] * 8])
    assert (number, sorted(reading.labels)) == (3, ["4H", "AS"])


@pytest.mark.parametrize(
    ("name", "content"),
    [("notes.mp4", "no video"), ("list.m3u8", "#EXTM3U\n#EXTINF:1,\nother.mp4\n#EXT-X-ENDLIST\n")],
)
def test_what_is_no_video_is_refused(cli, tmp_path, name, content):
    save_video(tmp_path / "other.mp4", photo("AS 4H"))
    assert "is not a video" in cli("scan", save(tmp_path / name, content)).refusal
    assert "there is no file" in cli("scan", tmp_path / "gone.mp4").refusal


@pytest.mark.slow
def test_real_clips(cli, shared):
    """A still card is taken once. The pans never show a whole hand, so none may be sure."""
    folder = shared / "data/eval/video"
    for clip in map(json.loads, (folder / "labels.jsonl").read_text().splitlines()):
        lines = cli("scan", folder / clip["video"], "--deck", "standard", "--json").lines
        if clip["cards"]:
            assert hands(lines) == [clip["cards"]]
        else:
            assert [line["frame"] for line in lines if not line["hand"]["needs_review"]] == []
