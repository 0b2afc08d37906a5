"""Reads a job as JSON, trains tomotopy's LDA or HDP, and prints where it ended."""

import json
import sys
import time
import warnings
from typing import Any

import tomotopy


def prepare(job: dict[str, Any]) -> Any:
    """A model with fixed priors that holds the job's documents, before any sweep."""
    priors = {"alpha": job["alpha"], "eta": job["beta"], "seed": 1}
    if job.get("model") == "hdp":
        model = tomotopy.HDPModel(initial_k=job["topics"], gamma=1.0, **priors)
    else:
        model = tomotopy.LDAModel(k=job["topics"], **priors)
    model.optim_interval = 0
    for document in job["documents"]:
        model.add_doc([str(word) for word in document])
    model.train(0, workers=1)
    return model


def main() -> None:
    # It warns that several threads make a seed irreproducible.
    warnings.simplefilter("ignore", RuntimeWarning)
    job = json.load(sys.stdin.buffer)
    model = prepare(job)
    schemes = tomotopy.ParallelScheme
    scheme = schemes.COPY_MERGE if job["threads"] > 1 else schemes.NONE
    start = time.perf_counter()
    model.train(
        job["sweeps"], workers=job["threads"], parallel=scheme, callback_interval=0
    )
    end = {
        "sweep": job["sweeps"],
        "seconds": time.perf_counter() - start,
        "log_likelihood": model.ll_per_word,
    }
    json.dump({"end": end, "topics": getattr(model, "live_k", model.k)}, sys.stdout)


if __name__ == "__main__":
    main()
