"""Checks that each folder of src/ includes only what its hotline_layer() call allows."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

SOURCE = Path(__file__).resolve().parent.parent / "src"
# Headers that are slow to compile, or that would leak a folder's library into its users.
PRIVATE_HEADERS = re.compile(
    r"oneapi/|tbb/|llvm/|nlohmann/|simdjson|elfutils/|libelf|gelf|zstd|lzma|pugixml|perfmon/"
    r"|curses|protozero/|regex$|iostream$"
)


@dataclass
class Layer:
    level: int
    uses: set[str]


def read_layer(folder: Path) -> Layer:
    text = (folder / "CMakeLists.txt").read_text()
    call = re.search(r"hotline_layer\(\w+\s+LEVEL\s+(\d+)(?:\s+USES([^)A-Z]*))?", text)
    if call is None:
        sys.exit(f"{folder}/CMakeLists.txt does not call hotline_layer()")
    return Layer(int(call[1]), set((call[2] or "").split()))


def faults(source: Path) -> Iterator[str]:
    layers = {folder.name: read_layer(folder) for folder in sorted(source.iterdir())}
    for name, layer in layers.items():
        for used in sorted(layer.uses):
            if layers[used].level >= layer.level:
                yield f"{name}/ uses {used}/, which is not on a lower level"
        for path in sorted((source / name).rglob("*.*")):
            text = path.read_text() if path.suffix in (".h", ".cpp") else ""
            for folder in re.findall(r'^#include "(\w+)/', text, re.MULTILINE):
                if folder != name and folder not in layer.uses:
                    yield f"{path} includes {folder}/, which {name}/ does not use"
            for header in re.findall(r"^#include <(.+?)>", text, re.MULTILINE):
                if path.suffix == ".h" and PRIVATE_HEADERS.match(header):
                    yield f"{path} includes <{header}>, which belongs in a .cpp file"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]) if sys.argv[1:] else SOURCE)) or None)
