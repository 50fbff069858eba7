"""Reads the data that a page embeds."""

import base64
import re
import zlib


def part(page, name):
    encoded = re.search(f'id="part-{name}">(.*?)<', page.read_text())[1]
    return zlib.decompress(base64.b64decode(encoded))
