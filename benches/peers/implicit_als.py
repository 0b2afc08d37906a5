"""Prints the seconds of implicit's fastest conjugate-gradient ALS iteration, on one thread.

Usage: implicit_als.py ITERATIONS < lines of "post word value"
"""

import sys

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from scipy.sparse import csr_matrix


def main() -> None:
    posts, words, values = np.loadtxt(sys.stdin, unpack=True)
    matrix = csr_matrix(
        (values, (posts.astype(int), words.astype(int))), dtype=np.float32
    )
    # WTMF's settings, divided by its missing weight of 0.01, since implicit's is 1.
    model = AlternatingLeastSquares(
        factors=100,
        regularization=2000.0,
        alpha=100.0,
        iterations=int(sys.argv[1]),
        use_cg=True,
        num_threads=1,
        random_state=0,
    )
    seconds: list[float] = []
    model.fit(
        matrix, show_progress=False, callback=lambda _, took, __: seconds.append(took)
    )
    print(min(seconds))


if __name__ == "__main__":
    main()
