"""Reads a JSON list of texts, and prints the seconds that VADER takes to score them."""

import json
import sys
import time

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer


def main() -> None:
    analyzer = SentimentIntensityAnalyzer()
    texts: list[str] = json.load(sys.stdin.buffer)
    start = time.perf_counter()
    for text in texts:
        analyzer.polarity_scores(text)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main()
