"""Times gensim's NPMI for the `metrics` program.

Reads [documents, topics] as JSON from standard input; writes [seconds, each topic's NPMI].
"""

import json
import sys
import time

from gensim.corpora import Dictionary
from gensim.models import CoherenceModel


def main() -> None:
    documents, topics = json.load(sys.stdin)
    dictionary = Dictionary(documents)
    longest = max(map(len, documents))
    start = time.perf_counter()
    scores = CoherenceModel(
        topics=topics,
        texts=documents,
        dictionary=dictionary,
        coherence="c_npmi",
        window_size=longest,
        topn=len(topics[0]),
        processes=1,
    ).get_coherence_per_topic()
    json.dump([time.perf_counter() - start, scores], sys.stdout)


if __name__ == "__main__":
    main()
