"""The peers' engines: faster-whisper at its fastest, and Kokoro as its usual servers run it."""

import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np
import onnxruntime
from faster_whisper import WhisperModel

WHISPER_RATE = 16000
WHISPER_WINDOW = 30 * WHISPER_RATE

# From espeak-ng's American IPA, with ^ as the tie, to Kokoro's symbols.
RESPELLINGS = {
    "a^ɪ": "I", "a^ʊ": "W", "e^ɪ": "A", "o^ʊ": "O", "ɔ^ɪ": "Y", "d^ʒ": "ʤ", "t^ʃ": "ʧ", "ə^l": "ᵊl",
    "ɜːɹ": "ɜɹ", "ɜː": "ɜɹ", "ɚ": "əɹ", "ɐ": "ə", "o": "ɔ", "r": "ɹ", "ɾ": "T", "ʔ": "t", "ː": "", "^": "",
}  # fmt: skip
RESPELLED = re.compile("|".join(map(re.escape, sorted(RESPELLINGS, key=len, reverse=True))))


class FasterWhisper:
    """int8, greedy, English, and no second attempts."""

    def __init__(self, folder: Path, threads: int) -> None:
        self.model = WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=threads)

    def transcribe(self, audio: np.ndarray | BinaryIO) -> str:
        # Timestamps cost tokens, and are needed only to join windows.
        one_window = not isinstance(audio, np.ndarray) or len(audio) <= WHISPER_WINDOW
        segments, _ = self.model.transcribe(audio, language="en", beam_size=1, temperature=0, without_timestamps=one_window)
        return " ".join(segment.text.strip() for segment in segments)


class Kokoro:
    """Full precision, one sentence at a time."""

    def __init__(self, model: Path, voice: Path, tokenizer: Path, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self.session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        self.styles = np.fromfile(voice, "<f4").reshape(-1, 1, 256)
        self.ids: dict[str, int] = json.loads(tokenizer.read_text())["model"]["vocab"]

    def stream(self, text: str) -> Iterator[bytes]:
        """Yields 16-bit samples at 24 kHz."""
        for sentence in re.findall(r"\S[^.?!]*[.?!]*", text):
            ids = [self.ids[symbol] for symbol in phonemes(sentence) if symbol in self.ids]
            inputs = {"input_ids": [[0, *ids, 0]], "style": self.styles[len(ids) - 1], "speed": np.float32([1])}
            (waveform,) = self.session.run(["waveform"], inputs)
            yield (waveform.clip(-1, 1) * 32767).astype("<i2").tobytes()


def phonemes(sentence: str) -> str:
    command = ["espeak-ng", "-q", "-b", "1", "-v", "en-us", "--ipa", "--tie=^", "--stdin"]
    clauses = subprocess.check_output(command, input=sentence, encoding="utf-8").strip().splitlines()
    ending = "?" if sentence.endswith("?") else "."
    return RESPELLED.sub(lambda match: RESPELLINGS[match[0]], ", ".join(clause.strip() for clause in clauses)) + ending
