"""Runs a command beside an empty Virtuoso and an empty Oxigraph.

Their endpoints are in RECONCILER_TEST_VIRTUOSO and RECONCILER_TEST_OXIGRAPH. For example:
python3 -m tests.tools.with_stores ctest --test-dir build
"""
import os
import subprocess
import sys

from tests.tools.oxigraph import Oxigraph
from tests.tools.virtuoso import Virtuoso


def main(command: list[str]) -> int:
    if not command or command[0].startswith("-"):
        print(__doc__, file=sys.stderr)
        return 2
    with Virtuoso() as virtuoso, Oxigraph() as oxigraph:
        endpoints = {"RECONCILER_TEST_VIRTUOSO": virtuoso.endpoint,
                     "RECONCILER_TEST_OXIGRAPH": oxigraph.endpoint}
        return subprocess.run(command, env=os.environ | endpoints).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
