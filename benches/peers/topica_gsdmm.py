"""Reads a job as JSON, and prints the seconds that topica's GSDMM samples for."""

import json
import sys
import time
import warnings

import topica


def seconds(documents: list[list[str]], topics: int, sweeps: int) -> float:
    model = topica.GSDMM(topics, alpha=0.1, beta=0.1, seed=1)
    start = time.perf_counter()
    model.fit(documents, iters=sweeps, progress_interval=sweeps)
    return time.perf_counter() - start


def main() -> None:
    # It warns when all its clusters are in use.
    warnings.simplefilter("ignore", UserWarning)
    job = json.load(sys.stdin.buffer)
    documents = [[str(word) for word in document] for document in job["documents"]]
    # A run of one sweep has the same work before and after sampling.
    overhead = seconds(documents, job["topics"], 1)
    print(seconds(documents, job["topics"], job["sweeps"] + 1) - overhead)


if __name__ == "__main__":
    main()
