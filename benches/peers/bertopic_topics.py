"""Reads a job as JSON, and prints BERTopic's runs for each seed: with its defaults, and told the number of topics."""

import json
import os
import sys
import time
from typing import Any

# One thread, as for us. These are read when the libraries load.
for variable in (
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "NUMBA_NUM_THREADS",
):
    os.environ[variable] = "1"
os.environ["TOKENIZERS_PARALLELISM"] = "false"


def main() -> None:
    from bertopic import BERTopic
    from bertopic.dimensionality import BaseDimensionalityReduction
    from sentence_transformers import SentenceTransformer
    from sklearn.cluster import KMeans
    from sklearn.feature_extraction.text import CountVectorizer

    job = json.load(sys.stdin.buffer)
    encoder = SentenceTransformer(
        "sentence-transformers/all-MiniLM-L6-v2", device="cpu"
    )
    start = time.perf_counter()
    embeddings = encoder.encode(job["texts"])
    encoding = time.perf_counter() - start
    # Numba compiles UMAP when it is first used, which is not counted.
    BERTopic().umap_model.fit(embeddings[:4200])

    def run(reduced: Any, seconds: float, clusterer: Any) -> dict[str, Any]:
        start = time.perf_counter()
        # It lists topics by our terms, so that coherence is measured over one vocabulary.
        terms = CountVectorizer(token_pattern=r"\S+", lowercase=False)
        model = BERTopic(
            language="multilingual",
            umap_model=BaseDimensionalityReduction(),
            hdbscan_model=clusterer,
            vectorizer_model=terms,
        )
        topics, _ = model.fit_transform(job["terms"], reduced)
        seconds += time.perf_counter() - start
        listed = [words for topic, words in model.get_topics().items() if topic >= 0]
        words = [
            [word for word, _ in words if word and word != "emptydoc"]
            for words in listed
        ]
        # Its outliers are one more class.
        return {
            "topics": [int(topic) + 1 for topic in topics],
            "words": words,
            "seconds": seconds,
        }

    runs = []
    for seed in range(job["seeds"]):
        start = time.perf_counter()
        reduced = (
            BERTopic()
            .umap_model.set_params(random_state=seed)
            .fit_transform(embeddings)
        )
        seconds = encoding + time.perf_counter() - start
        runs.append(
            [
                run(reduced, seconds, KMeans(job["classes"], random_state=seed)),
                run(reduced, seconds, None),
            ]
        )
    json.dump(runs, sys.stdout)


if __name__ == "__main__":
    main()
