"""Serves the peers' engines on loopback until standard input ends, and prints its URL.

/v1 is as much of OpenAI's audio API as voicemode uses. /bench is for the benchmark itself.
"""

import argparse
import io
import json
import sys
import threading
import time
from email.parser import BytesParser
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
from whisper_normalizer.english import EnglishTextNormalizer

from engines import FasterWhisper, Kokoro


class Server(ThreadingHTTPServer):
    """Loads each engine at its first use."""

    def __init__(self, options: argparse.Namespace) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.options = options
        self.normalise = EnglishTextNormalizer()

    @cached_property
    def whisper(self) -> FasterWhisper:
        return FasterWhisper(self.options.models / "whisper", self.options.threads)

    @cached_property
    def kokoro(self) -> Kokoro:
        tokenizer = self.options.models / "kokoro" / "tokenizer.json"
        return Kokoro(self.options.kokoro, self.options.voice, tokenizer, self.options.threads)


class Handler(BaseHTTPRequestHandler):
    server: Server
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        """voicemode asks for models and voices, and reads one key of each answer."""
        self.send_json({"data": [], "voices": [self.server.options.voice.stem]})

    def do_POST(self) -> None:
        routes = {
            "/v1/audio/speech": self.speech,
            "/v1/audio/transcriptions": self.transcription,
            "/bench/transcribe": self.timed_transcription,
            "/bench/words": self.words,
        }
        if route := routes.get(self.path):
            route(self.rfile.read(int(self.headers["Content-Length"])))
        else:
            self.send_error(404)

    def speech(self, body: bytes) -> None:
        self.send_headers("audio/pcm")
        for sentence in self.server.kokoro.stream(json.loads(body)["input"]):
            self.wfile.write(sentence)

    def transcription(self, body: bytes) -> None:
        form = BytesParser().parsebytes(b"Content-Type: %s\n\n%s" % (self.headers["Content-Type"].encode(), body))
        (upload,) = (part.get_payload(decode=True) for part in form.walk() if part.get_filename())
        text = self.server.whisper.transcribe(io.BytesIO(upload))
        self.send_headers("text/plain; charset=utf-8")
        self.wfile.write(text.encode())

    def timed_transcription(self, body: bytes) -> None:
        """Takes float32 samples. The time leaves out HTTP and loading."""
        whisper, samples = self.server.whisper, np.frombuffer(body, "<f4")
        began = time.perf_counter_ns()
        text = whisper.transcribe(samples)
        self.send_json({"text": text, "nanoseconds": time.perf_counter_ns() - began})

    def words(self, body: bytes) -> None:
        self.send_json(self.server.normalise(body.decode()).split())

    def send_json(self, value: object) -> None:
        self.send_headers("application/json")
        self.wfile.write(json.dumps(value).encode())

    def send_headers(self, content_type: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.end_headers()

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """Only errors are worth a line."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=Path, required=True, help="the folder that prepare.py filled")
    parser.add_argument("--kokoro", type=Path, required=True, help="Kokoro's network")
    parser.add_argument("--voice", type=Path, required=True, help="one of Kokoro's voices")
    parser.add_argument("--threads", type=int, required=True)
    server = Server(parser.parse_args())
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    main()
