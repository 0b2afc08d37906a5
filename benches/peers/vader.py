"""Prints VADER's compound score for each line of standard input."""

import sys

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer


def main() -> None:
    analyzer = SentimentIntensityAnalyzer()
    # All input is read before any output, so that a caller need not read and write at once.
    for line in sys.stdin.buffer.readlines():
        print(analyzer.polarity_scores(line.decode())["compound"])


if __name__ == "__main__":
    main()
