"""Under the sanitizers, a report fails its test, whatever exit status the test would accept."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from support.programs import SANITIZED


@pytest.fixture(scope="session", autouse=SANITIZED)
def sanitizer_reports():
    folder = Path(tempfile.mkdtemp(prefix="sanitizer-reports-"))
    folder.chmod(0o1733)  # Some tests run hotline as another user.
    # A failed assertion aborts, and a failed check of an index traps.
    options = f"log_path={folder}/report:print_stacktrace=1:handle_abort=1:handle_sigill=1"
    for variable in "ASAN_OPTIONS", "UBSAN_OPTIONS":
        os.environ[variable] = options
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(autouse=SANITIZED)
def no_sanitizer_report(sanitizer_reports):
    yield
    text = ""
    for report in sanitizer_reports.iterdir():
        text += report.read_text(errors="replace")
        report.unlink()
    if text:
        pytest.fail(text, pytrace=False)
