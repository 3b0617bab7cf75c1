"""A tab in headless Chromium, in which a step is timed from the user's input until its result."""
import json
import select
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bench.harness import require


@dataclass(frozen=True)
class Tab:
    driver: "subprocess.Popen[str]"
    patience: float = 20  # Seconds for a step.

    def do(self, step: str, *words: object, until: str = "", saves: Path | None = None) -> float:
        """Takes one of the steps of browser.js.

        Returns the seconds until text that matches the regular expression `until` was painted,
        or until the download that it `saves` had arrived.
        """
        assert self.driver.stdin and self.driver.stdout
        order = {"step": step, "words": words, "until": until, "saves": saves}
        print(json.dumps(order, default=str), file=self.driver.stdin, flush=True)
        require(select.select([self.driver.stdout], [], [], self.patience)[0],
                f"the page never showed /{until}/")
        require(answer := self.driver.stdout.readline(), f"the browser failed at {step} {words}")
        return float(json.loads(answer) or 0)


@contextmanager
def new_tab() -> Iterator[Tab]:
    with subprocess.Popen(["node", Path(__file__).with_suffix(".js")], text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as driver:
        try:
            yield Tab(driver)
        except BaseException:
            driver.terminate()
            raise
