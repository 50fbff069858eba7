"""A varied load for the Python interpreter: parsing, JSON, patterns, sorting and compression."""

import argparse
import ast
import collections
import difflib
import inspect
import json
import re
import zlib
from fractions import Fraction


def main() -> None:
    source = inspect.getsource(argparse)
    tree = ast.parse(source)
    compile(tree, "argparse", "exec")
    words = collections.Counter(re.findall(r"\w+", ast.unparse(tree)))
    for _ in range(10):
        text = json.dumps(sorted((count, word) for word, count in words.items()), indent=1)
        json.loads(zlib.decompress(zlib.compress(text.encode())))
    for word in list(words)[:20]:
        difflib.get_close_matches(word, list(words))
    sum(Fraction(1, n) for n in range(1, 2000))


if __name__ == "__main__":
    main()
