"""What sharing a game needs: this computer's addresses, a lasting secret, and a certificate."""

import datetime as dt
import ipaddress
import re
import secrets
import socket
import ssl
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import psutil
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from scorer.web.routing_table import default_routes
from vision.common.atomic import remove, when_free

LOOPBACK = "127.0.0.1"

_VIRTUAL = re.compile(
    r"^(docker|br-|bridge|veth|virbr|vbox|vmnet|u?tun|tap|ppp|ipsec|wg|zt)"
    r"|virtual|vmware|vpn|wireguard|tailscale|zerotier|nordlynx|mullvad|warp|\*",
    re.I,
)
"""Names of tunnels and of virtual machines' cards. Windows puts a star in a hotspot's."""
_SHARED_OUT = tuple(map(ipaddress.IPv4Network, ["192.168.56.0/24", "192.168.137.0/24"]))
"""VirtualBox's own network, and a Windows hotspot's, whose cards have ordinary names."""
_LIFETIME = dt.timedelta(days=390)  # Apple's systems refuse certificates that last much longer.


@dataclass(frozen=True)
class Invitation:
    """How other devices reach the game."""

    address: str
    port: int
    secure_port: int
    secret: str = field(repr=False)
    others: tuple[str, ...] = ()
    """This computer's other addresses, in case `address` is on the wrong network."""

    @property
    def advice(self) -> str:
        return firewall_advice(self.port, self.secure_port)

    def as_json(self) -> dict[str, object]:
        links = {"link": self.link, "secure_link": self.secure_link}
        return links | {"others": self.others, "advice": self.advice, "local": self.is_local}

    @property
    def is_local(self) -> bool:
        return ipaddress.ip_address(self.address).is_loopback

    @property
    def link(self) -> str:
        return f"http://{self.address}:{self.port}/?key={self.secret}"

    @property
    def secure_link(self) -> str:
        return f"https://{self.address}:{self.secure_port}/?key={self.secret}"


def firewall_advice(port: int, secure_port: int) -> str:
    return (
        "If a phone cannot connect: put it on the same Wi-Fi (not a guest network), turn off any "
        f"VPN, and let Python through this computer's firewall on ports {port} and {secure_port}."
    )


def addresses() -> list[str]:
    """This computer's IPv4 addresses, the likeliest to be the home network first."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        (name, ipaddress.IPv4Address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    ]
    routed = default_routes()
    found.sort(
        key=lambda pair: (
            # A VPN takes over the default route, and phones are not on it.
            bool(_VIRTUAL.search(pair[0])),
            routed.isdisjoint(map(str, pair)),
            any(pair[1] in network for network in _SHARED_OUT),
            pair[1].is_link_local,
            not pair[1].is_private,
            not str(pair[1]).startswith("192.168."),
        )
    )
    return [str(address) for _, address in found if not address.is_loopback]


def host_names() -> frozenset[str]:
    name = socket.gethostname().lower()
    return frozenset({name, name.partition(".")[0] + ".local"})


def kept_secret(folder: Path) -> str | None:
    path = folder / "secret"
    secret = path.read_text("ascii", errors="replace").strip() if path.is_file() else ""
    return secret if re.fullmatch(r"[\w-]{22,}", secret, re.ASCII) else None


def lasting_secret(folder: Path) -> str:
    """The same from run to run, so that phones rejoin a restarted server by themselves."""
    if (secret := kept_secret(folder)) is None:
        secret = secrets.token_urlsafe(16)
        _write_private(folder / "secret", secret.encode())
    return secret


def forget_secret(folder: Path) -> None:
    remove(folder / "secret")


def certificate(folder: Path, addresses: Sequence[str]) -> Path:
    """A self-signed certificate with its key, kept while it serves: browsers warn once for each."""
    path = folder / "certificate.pem"
    wanted = [ipaddress.ip_address(address) for address in (LOOPBACK, *addresses)]
    names = [x509.DNSName("localhost"), *map(x509.IPAddress, wanted)]
    if not _still_serves(path, names):
        _write_private(path, _self_signed(names))
    return path


def _still_serves(path: Path, names: Sequence[x509.GeneralName]) -> bool:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
        kept = x509.load_pem_x509_certificate(path.read_bytes())
        covered = kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (OSError, ValueError, x509.ExtensionNotFound):
        return False
    left = kept.not_valid_after_utc - dt.datetime.now(dt.UTC)
    return left > dt.timedelta(days=7) and all(name in covered for name in names)


def _self_signed(names: Sequence[x509.GeneralName]) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Swineherd")])
    start = dt.datetime.now(dt.UTC) - dt.timedelta(days=1)
    signed = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + _LIFETIME)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return signed.public_bytes(pem) + private


def _write_private(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # A temporary file is born readable by its owner alone.
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(content)
    when_free(lambda: Path(file.name).replace(path))
