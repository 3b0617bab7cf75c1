"""Prints the OpenAPI document that the built program serves."""
import sys
import tempfile
from pathlib import Path

from tests.tools.program import Server, find_binary

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Server(find_binary(), Path(folder)) as server:
        reply = server.get("/openapi.json")
    if reply.status != 200:
        sys.exit(f"/openapi.json answered {reply.status}")
    print(reply.text)
