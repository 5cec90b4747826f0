"""The frames of a video file."""

import itertools
import os
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from cardtally.arrays import Pixels
from cardtally.errors import InputError

_FRAMES_A_SECOND = 5
"""As many as a viewfinder reads."""


class Video:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise InputError(f"there is no file {path}")
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
        # A playlist could name other files, or addresses.
        os.environ["OPENCV_FFMPEG_CAPTURE_OPTIONS"] = (
            "protocol_whitelist;file|format_whitelist;mov,mp4,matroska,webm,avi,mpegts,gif"
        )
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        self._capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
        if not self._capture.isOpened():
            raise InputError(f"{path} is not a video, or it is damaged; MP4, MOV and WebM are read")
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self.step = round(rate / _FRAMES_A_SECOND) if _FRAMES_A_SECOND < rate < 1000 else 1
        """One frame of so many is read."""

    def frames(self) -> Iterator[Pixels]:
        """Upright, as RGB."""
        try:
            for number in itertools.count():
                if not self._capture.grab():
                    return
                if number % self.step == 0:
                    yield np.asarray(cv2.cvtColor(self._capture.retrieve()[1], cv2.COLOR_BGR2RGB))
        finally:
            self._capture.release()
