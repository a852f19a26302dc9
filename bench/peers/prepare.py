"""Makes the peers' models from the weights that voice-mcp itself uses.

usage: prepare.py FOLDER
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

WHISPER = ("openai/whisper-base", "e37978b90ca9030d5170a5c07aadb050351a65bb")
WHISPER_FILES = ("model.safetensors", "config.json", "generation_config.json", "tokenizer.json")
KOKORO = ("onnx-community/Kokoro-82M-v1.0-ONNX", "1939ad2a8e416c0acfeecc08a694d14ef25f2231")


def download(source: tuple[str, str], name: str, folder: Path) -> Path:
    repository, revision = source
    return Path(hf_hub_download(repository, name, revision=revision, local_dir=folder))


class Checkpoint:
    """Copies a Transformers checkpoint's tensors into CTranslate2's specs."""

    def __init__(self, path: Path) -> None:
        self.tensors = load_file(path)

    def weight(self, module: str) -> np.ndarray:
        return self.tensors[f"model.{module}.weight"]

    def bias(self, module: str) -> np.ndarray:
        """Key projections have no bias."""
        return self.tensors.get(f"model.{module}.bias", np.zeros(len(self.weight(module)), np.float32))

    def fill_dense(self, spec: Any, modules: list[str]) -> None:
        """CTranslate2 fuses projections that share an input."""
        spec.weight = np.concatenate([self.weight(module) for module in modules])
        spec.bias = np.concatenate([self.bias(module) for module in modules])

    def fill_norm(self, spec: Any, module: str) -> None:
        spec.gamma = self.weight(module)
        spec.beta = self.bias(module)

    def fill_attention(self, spec: Any, module: str) -> None:
        query, key, value, out = (f"{module}.{role}_proj" for role in ("q", "k", "v", "out"))
        crosses = len(spec.linear) == 3
        fused = [[query], [key, value], [out]] if crosses else [[query, key, value], [out]]
        for dense, modules in zip(spec.linear, fused, strict=True):
            self.fill_dense(dense, modules)
        self.fill_norm(spec.layer_norm, f"{module}_layer_norm")

    def fill_stack(self, spec: Any, stack: str) -> None:
        spec.position_encodings.encodings = self.weight(f"{stack}.embed_positions")
        self.fill_norm(spec.layer_norm, f"{stack}.layer_norm")
        for number, layer in enumerate(spec.layer):
            module = f"{stack}.layers.{number}"
            self.fill_attention(layer.self_attention, f"{module}.self_attn")
            if hasattr(layer, "attention"):
                self.fill_attention(layer.attention, f"{module}.encoder_attn")
            self.fill_norm(layer.ffn.layer_norm, f"{module}.final_layer_norm")
            self.fill_dense(layer.ffn.linear_0, [f"{module}.fc1"])
            self.fill_dense(layer.ffn.linear_1, [f"{module}.fc2"])

    def fill(self, spec: WhisperSpec) -> None:
        for convolution in ("conv1", "conv2"):
            self.fill_dense(getattr(spec.encoder, convolution), [f"encoder.{convolution}"])
        self.fill_stack(spec.encoder, "encoder")
        self.fill_stack(spec.decoder, "decoder")
        for tied in (spec.decoder.embeddings, spec.decoder.projection):
            tied.weight = self.weight("decoder.embed_tokens")


def convert_whisper(scratch: Path, target: Path) -> None:
    """CTranslate2's own converter needs PyTorch, which would be most of the download."""
    weights, config, generation, tokens = (download(WHISPER, name, scratch) for name in WHISPER_FILES)
    sizes, rules = json.loads(config.read_text()), json.loads(generation.read_text())
    spec = WhisperSpec(
        sizes["encoder_layers"], sizes["encoder_attention_heads"], sizes["decoder_layers"], sizes["decoder_attention_heads"]
    )
    Checkpoint(weights).fill(spec)
    vocabulary = Tokenizer.from_file(str(tokens)).get_vocab()
    spec.register_vocabulary(sorted(vocabulary, key=vocabulary.__getitem__))
    spec.config.lang_ids = sorted(rules["lang_to_id"].values())
    spec.config.suppress_ids = rules["suppress_tokens"]
    spec.config.suppress_ids_begin = rules["begin_suppress_tokens"]
    spec.config.alignment_heads = rules["alignment_heads"]
    spec.validate()
    spec.optimize(quantization="int8")
    target.mkdir(parents=True, exist_ok=True)
    spec.save(str(target))
    shutil.copy(tokens, target)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    download(KOKORO, "tokenizer.json", folder / "kokoro")
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        convert_whisper(Path(scratch), folder / "whisper")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
