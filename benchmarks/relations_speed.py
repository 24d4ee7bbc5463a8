"""Prediction speed on the DDI test set, beside the same encoder run once per pair in fp32.

python benchmarks/relations_speed.py MODEL DATA
"""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path

import torch
import transformers

import ddirel
from ddirel.nn.batching import by_length
from ddirel.pairs.candidates import find_candidates

BATCH_TOKENS = 1024


def seconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def pair_texts(model: ddirel.Extractor, documents: list[ddirel.Document]) -> list[str]:
    """The model's own candidates, each as its sentence with one word for every mention, as peers blind them."""
    texts = []
    for candidates in (find_candidates(document, model.schema) for document in documents):
        document = candidates.document
        for a, b in candidates.pairs.tolist():
            position, end = document.passage(candidates.mentions[a], candidates.mentions[b])
            text = ""
            for number, mention in enumerate(candidates.mentions):
                if position <= mention.start < end:
                    text += document.text[position : mention.start] + {a: "first", b: "second"}.get(number, "drug")
                    position = mention.spans[0][1]
            texts.append(text + document.text[position:end])
    return texts


def once_per_pair(folder: Path) -> Callable[[list[str]], None]:
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    encoder = transformers.AutoModel.from_pretrained(folder, dtype=torch.float32).eval()

    @torch.inference_mode()
    def run(texts: list[str]) -> None:
        rows = tokenizer(texts, truncation=True, max_length=512)["input_ids"]
        for batch in by_length(list(map(len, rows)), BATCH_TOKENS):
            encoder(**tokenizer.pad({"input_ids": [rows[index] for index in batch]}, return_tensors="pt"))

    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a model that was trained on DDI")
    parser.add_argument("data", type=Path, help="the folder that holds ddi/ and cdr/")
    parser.add_argument("--every", type=int, default=1, help="run the peer on every Nth pair only")
    arguments = parser.parse_args()
    documents = list(ddirel.read_corpus(arguments.data / "ddi" / "DDICorpus-2013.zip", "test"))
    model = ddirel.load(arguments.model, device="cpu")
    texts = pair_texts(model, documents)
    peer, sample = once_per_pair(arguments.model / "classifier" / "encoder"), texts[:: arguments.every]
    peer(texts[:50])
    fp32, int8 = (ddirel.load(arguments.model, device="cpu", precision=name) for name in ("fp32", "int8"))
    results = {
        "pairs": len(texts),
        "pairs a second, once per pair in fp32": len(sample) / seconds(lambda: peer(sample), 1),
        "pairs a second, ddirel": len(texts) / seconds(lambda: model.predict(documents), 2),
        "pairs a second, ddirel in fp32": len(texts) / seconds(lambda: fp32.predict(documents), 1),
        "pairs a second, ddirel in int8": len(texts) / seconds(lambda: int8.predict(documents), 1),
    }
    if model.tagger:
        abstracts = [d.text for d in ddirel.read_corpus(arguments.data / "cdr" / "CDR_TestSet.PubTator.txt.gz")]
        results["abstracts a second, from raw text"] = len(abstracts) / seconds(lambda: model.predict(abstracts), 1)
    print(json.dumps({name: round(value, 1) for name, value in results.items()}, indent=2))


if __name__ == "__main__":
    main()
