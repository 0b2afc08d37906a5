"""NLTK's TweetTokenizer: reads a JSON list of texts, and prints their tokens and the seconds taken."""

import json
import sys
import time

from nltk.tokenize import TweetTokenizer


def main() -> None:
    texts: list[str] = json.load(sys.stdin)
    tokenizer = TweetTokenizer()
    tokenizer.tokenize("The first call compiles the patterns.")
    seconds = 0.0
    tokens = []
    for text in texts:
        start = time.perf_counter()
        found = tokenizer.tokenize(text)
        seconds += time.perf_counter() - start
        tokens.append(found)
    json.dump([tokens, seconds], sys.stdout)


if __name__ == "__main__":
    main()
