"""Reads a JSON list of texts, and prints the list of their VADER compound scores."""

import json
import sys

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer


def main() -> None:
    analyzer = SentimentIntensityAnalyzer()
    texts: list[str] = json.load(sys.stdin.buffer)
    json.dump(
        [analyzer.polarity_scores(text)["compound"] for text in texts], sys.stdout
    )


if __name__ == "__main__":
    main()
