"""Records what SciPy, scikit-learn and gensim give on synthetic inputs, for tm-eval's tests.

Usage: python benches/peers/record_metrics.py
"""

import json
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from scipy import optimize, spatial, stats
from sklearn import metrics

FOLDER = Path(__file__).parents[2] / "crates/tm-eval/tests/metrics/recorded"

Cases = Iterator[dict[str, Any]]


def correlation(rng: np.random.Generator) -> Cases:
    for size in (3, 4, 9, 30, 300):
        for slope, decimals in ((0.0, 3), (-0.5, 0), (4.0, 1)):
            x = rng.normal(0, 3, size).round(decimals)
            y = (slope * x + rng.normal(0, 3, size)).round(decimals)
            yield {
                "x": x,
                "y": y,
                "pearson": list(stats.pearsonr(x, y)),
                "spearman": list(stats.spearmanr(x, y)),
            }


def noisy_labels(
    rng: np.random.Generator, size: int, classes: int, guesses: int, noise: float
) -> tuple[np.ndarray, np.ndarray]:
    """Classes of unequal size, and predictions of which a share `noise` are guessed."""
    truth = rng.choice(classes, size, p=rng.dirichlet(np.full(classes, 4.0)))
    guessed = rng.random(size) < noise
    return truth, np.where(guessed, rng.integers(guesses, size=size), truth)


def labels(rng: np.random.Generator) -> Cases:
    for size in (12, 200):
        for classes, guesses in ((2, 2), (2, 3), (4, 1), (1, 3), (9, 14)):
            for noise in (0.4, 1.0):
                truth, predicted = noisy_labels(rng, size, classes, guesses, noise)
                table = metrics.cluster.contingency_matrix(truth, predicted)
                yield {
                    "truth": truth,
                    "predicted": predicted,
                    "matrix": metrics.confusion_matrix(truth, predicted),
                    "accuracy": metrics.accuracy_score(truth, predicted),
                    "balanced": metrics.balanced_accuracy_score(truth, predicted),
                    "macro_f1": metrics.f1_score(truth, predicted, average="macro"),
                    "nmi": metrics.normalized_mutual_info_score(truth, predicted),
                    "adjusted_rand": metrics.adjusted_rand_score(truth, predicted),
                    "purity": table.max(axis=0).sum() / size,
                }


def bootstrap(rng: np.random.Generator) -> Cases:
    def scores(truth: np.ndarray, predicted: np.ndarray) -> list[float]:
        return [
            metrics.accuracy_score(truth, predicted),
            metrics.balanced_accuracy_score(truth, predicted),
            metrics.f1_score(truth, predicted, average="macro"),
        ]

    truth, predicted = noisy_labels(rng, 400, 3, 3, 0.4)
    low, high = stats.bootstrap(
        (truth, predicted),
        scores,
        paired=True,
        n_resamples=4000,
        method="percentile",
        rng=rng,
    ).confidence_interval
    yield {"truth": truth, "predicted": predicted, "low": low, "high": high}


def coherence(rng: np.random.Generator) -> Cases:
    for size, vocabulary, top in ((20, 12, 2), (80, 40, 5), (300, 120, 10)):
        themes = rng.dirichlet(np.full(vocabulary, 0.2), 4)
        documents = [
            rng.choice(vocabulary, rng.integers(0, 14), p=themes[rng.integers(4)])
            for _ in range(size)
        ]
        # gensim refuses or drops a word that no document has.
        seen = np.unique(np.concatenate(documents))
        topics = [seen[np.argsort(-theme[seen])[:top]] for theme in themes]
        topics += [rng.choice(seen, top, replace=False) for _ in range(2)]
        texts = [list(map(str, document)) for document in documents]
        case: dict[str, Any] = {"documents": documents, "topics": topics}
        for name, measure in (("npmi", "c_npmi"), ("umass", "u_mass")):
            case[name] = CoherenceModel(
                topics=[list(map(str, topic)) for topic in topics],
                texts=texts,
                dictionary=Dictionary(texts),
                coherence=measure,
                window_size=max(map(len, texts)),
                processes=1,
            ).get_coherence_per_topic()
        yield case


def windows(rng: np.random.Generator) -> Cases:
    """Documents both longer and shorter than the windows, in which words repeat."""
    for size, longest, vocabulary, top, sizes in (
        (20, 14, 12, 2, {"c_v": 4, "c_npmi": 2}),
        (60, 30, 60, 5, {"c_v": 12, "c_npmi": 5}),
        (30, 250, 300, 10, None),
    ):
        themes = rng.dirichlet(np.full(vocabulary, 0.2), 4)
        lengths = [0, *rng.integers(1, longest, size)]
        documents = [
            rng.choice(vocabulary, length, p=themes[rng.integers(4)])
            for length in lengths
        ]
        seen = np.unique(np.concatenate(documents))
        topics = [seen[np.argsort(-theme[seen])[:top]] for theme in themes]
        topics += [rng.choice(seen, top, replace=False) for _ in range(2)]
        texts = [list(map(str, document)) for document in documents]
        case = {"documents": documents, "topics": topics, "windows": sizes}
        for measure in ("c_v", "c_npmi"):
            case[measure] = CoherenceModel(
                topics=[list(map(str, topic)) for topic in topics],
                texts=texts,
                dictionary=Dictionary(texts),
                coherence=measure,
                window_size=sizes[measure] if sizes else None,
                processes=1,
            ).get_coherence_per_topic()
        yield case


def agreement(rng: np.random.Generator) -> Cases:
    vocabulary = np.arange(40)

    def topics(count: int) -> list[np.ndarray]:
        sizes = rng.integers(3, 11, count)
        return [rng.choice(vocabulary, size, replace=False) for size in sizes]

    for counts in ((1, 1), (4, 4), (3, 9), (12, 5), (30, 30), (60, 55)):
        first, second = map(topics, counts)
        similarity = 1 - spatial.distance.cdist(
            [np.isin(vocabulary, topic) for topic in first],
            [np.isin(vocabulary, topic) for topic in second],
            "jaccard",
        )
        best = optimize.linear_sum_assignment(similarity, maximize=True)
        yield {"first": first, "second": second, "total": similarity[best].sum()}


def main() -> None:
    # Some cases predict a label that is no true class, on purpose.
    warnings.filterwarnings("ignore", "y_pred contains classes not in y_true")
    for record in (correlation, labels, bootstrap, coherence, windows, agreement):
        with (FOLDER / f"{record.__name__}.jsonl").open("w") as file:
            for case in record(np.random.default_rng(1)):
                line = json.dumps(
                    case,
                    default=lambda array: array.tolist(),
                    separators=(",", ":"),
                    allow_nan=False,
                )
                print(line, file=file)


if __name__ == "__main__":
    main()
