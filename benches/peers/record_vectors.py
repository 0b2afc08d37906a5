"""Records sentence-transformers' vectors, for tm-encoder's tests to compare its own with.

python record_vectors.py all-MiniLM-L6-v2 > crates/tm-encoder/tests/recorded/all-MiniLM-L6-v2.json
"""

import json
import sys

from sentence_transformers import SentenceTransformer

TEXTS = [
    "@air My flight's DELAYED again!! 😡 #fail https://example.com/a",
    "",
    "  ¿Por qué está tan caro el café?\n東京の天気 أحب القهوة Ｆｕｌｌ width ",
    "The harbour bridge is closed to all traffic until further notice. " * 50,
]

vectors = SentenceTransformer(sys.argv[1], device="cpu").encode(TEXTS)
rows = [[round(float(value), 5) for value in vector] for vector in vectors]
print(
    json.dumps(
        {"texts": TEXTS, "vectors": rows}, ensure_ascii=False, separators=(",", ":")
    )
)
