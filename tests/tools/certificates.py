"""A private authority's certificate for a server on loopback."""
import ssl
import subprocess
from pathlib import Path


def private_tls(folder: Path) -> tuple[ssl.SSLContext, Path]:
    """The server's context, and the file that makes a client trust it."""
    key, certificate = folder / "key.pem", folder / "ca.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=test",
                    "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate],
                   check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context, certificate
