"""What the test proxy records of a request, and the seeded faults that it injects."""
import contextlib
import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from email.message import Message


@dataclass(frozen=True)
class Request:
    number: int  # From 1, in order of arrival.
    update_number: int  # From 1 among the updates; 0 for a query.
    connection: int  # The caller's port, which tells whether a connection was kept alive.
    headers: Message
    text: str  # With whole IRIs.
    size: int  # Of the text as it was sent, without its prefixes.

    @property
    def is_update(self) -> bool:
        return self.update_number > 0


Hook = Callable[[Request], object]


def at_update(number: int, action: Callable[[], object]) -> Hook:
    return lambda request: request.update_number == number and action()


def once(is_moment: Hook, action: Callable[[], object] = lambda: None) -> Hook:
    """Acts at the first request that fits, and is true for that one alone."""
    unused = [action]

    def hook(request: Request) -> bool:
        with contextlib.suppress(IndexError):
            if is_moment(request):
                unused.pop()()
                return True
        return False

    return hook


@dataclass
class Faults:
    """Each share is the chance of that fault; a request meets at most one."""
    seed: int = 1
    drop: float = 0  # Closes the connection; the store sees nothing.
    error: float = 0  # Answers 500, 502 or 503; the store sees nothing.
    delay: float = 0  # Waits `delay_seconds`, then goes on.
    cut: float = 0  # The store does the work, and the caller gets half of the reply.
    half_apply: float = 0  # The store gets the first part of an update, and the caller a 500.
    delay_seconds: float = 0.2
    updates_only: bool = False
    refuse: str | None = None  # Every update that mentions this text gets a 500.
    garble: str | None = None  # Spoils every request with this text, so the error quotes it.
    # The caller of an update that fits gets `late_answer`, and the store gets it at `Proxy.land`.
    hold_back: Hook | None = None
    late_answer: int | None = 504  # None closes the connection.
    slowdown: float = 1  # Multiplies the time that mu-authorization takes.
    connection_seconds: float = 60  # After that it closes the connection, and goes on working.
    largest: int | None = None  # A longer request gets a 413.
    before: Hook | None = None  # Called before the store sees a request.
    after: Hook | None = None  # Called when the store is done, before the caller hears of it.
    injected: Counter[str] = field(default_factory=Counter, init=False)

    def dice(self, request: Request) -> random.Random:
        """Depends only on the seed and the request's number, whichever thread asks first."""
        return random.Random(f"{self.seed} {request.number}")

    def choose(self, request: Request, dice: random.Random) -> str | None:
        if self.largest and request.size > self.largest:
            return "too_large"
        if request.is_update and self.hold_back and self.hold_back(request):
            return "hold_back"
        if request.is_update and self.refuse and self.refuse in request.text:
            return "refuse"
        if self.garble and self.garble in request.text:
            return "garble"
        if self.updates_only and not request.is_update:
            return None
        shares = {"drop": self.drop, "error": self.error, "delay": self.delay, "cut": self.cut,
                  "half_apply": self.half_apply if request.is_update else 0}
        throw = dice.random()
        for fault, share in shares.items():
            if (throw := throw - share) < 0:
                return fault
        return None
