"""Trains tomotopy's LDA on a job read as JSON, and prints its state and its inferences.

tomotopy gives the last state of a chain, so only a mean of chains lowers its error.
"""

import json
import sys
import time
from typing import Any

import numpy as np
from tomotopy_train import prepare

CHAINS_AND_SWEEPS = [(1, 5), (1, 100), (4, 10), (16, 10), (16, 30), (64, 30)]


def attempt(
    model: Any, documents: list[list[int]], chains: int, sweeps: int
) -> dict[str, Any]:
    rng = np.random.default_rng(1)
    thetas, seconds = np.zeros((len(documents), model.k)), 0.0
    for _ in range(chains):
        # A new order gives each document other random numbers.
        order = rng.permutation(len(documents))
        batch = [model.make_doc([str(word) for word in documents[i]]) for i in order]
        start = time.perf_counter()
        # `together` is its quicker way: without it, the counts are copied for each one.
        found, _ = model.infer(batch, iterations=sweeps, workers=1, together=True)
        seconds += time.perf_counter() - start
        thetas[order] += np.array(found) / chains
    method = f"tomotopy, {chains} x {sweeps} sweeps"
    return {"method": method, "seconds": seconds, "thetas": thetas.tolist()}


def main() -> None:
    job = json.load(sys.stdin.buffer)
    model = prepare(job)
    model.train(job["sweeps"], workers=1)
    ids = [int(name) for name in model.vocabs]
    new = job["new_documents"]
    result = {
        "documents": [[ids[word] for word in doc.words] for doc in model.docs],
        "topics": [int(topic) for doc in model.docs for topic in doc.topics],
        "attempts": [attempt(model, new, *effort) for effort in CHAINS_AND_SWEEPS],
    }
    json.dump(result, sys.stdout)


if __name__ == "__main__":
    main()
