"""The peer and the targets of `python3 -m bench matching`."""
from pathlib import Path

PEER = Path(__file__).parent / "peers" / "splink_match.py"
# Each file with the peer's model for it, and the least F1 that we accept.
PUBLIC = [("febrl3", "febrl", .999), ("febrl4", "febrl", .999), ("fake_1000", "fake", .973),
          ("historical_50k", "historical", .930)]
CUSTOMERS_F1 = .975
