import asyncio
import socket
import ssl
from contextlib import closing
from types import SimpleNamespace

import httpx
import pytest

from scorer.live.game import LiveGame
from scorer.live.training_service import TrainingService
from scorer.web import hosting, lan, routing_table
from scorer.web.serve import LOOPBACK, ServeError, listen
from tests.live import stand_ins


@pytest.fixture
def live(home):
    with closing(LiveGame(stand_ins.eyes(), home, "none")) as live:
        yield live


@pytest.fixture
def asked_for(monkeypatch):
    """The hosts that the server wanted to listen on. It gets the loopback whatever it asks."""
    hosts = []
    monkeypatch.setattr(
        hosting, "listen", lambda host, ports: hosts.append(host) or listen(LOOPBACK, ports)
    )
    return hosts


def test_by_default_only_this_computer_is_served(live, asked_for):
    with hosting.hosting(live, TrainingService(live), 0) as hosted:
        assert httpx.get(hosted.address, trust_env=False).is_success
    assert (asked_for, hosted.invitation) == (["127.0.0.1"], None)


def test_lan_adds_https_and_a_secret_that_outlives_a_restart(live, home, asked_for, monkeypatch):
    monkeypatch.setattr(lan, "addresses", list)
    kept = set()
    for _ in range(2):
        with hosting.hosting(live, TrainingService(live), 0, home / "lan") as hosted:
            certificate = home / "lan" / "certificate.pem"
            kept.add((hosted.invitation.secret, certificate.read_text()))
            trust = ssl.create_default_context(cafile=certificate)
            trust.verify_flags &= ~ssl.VERIFY_X509_STRICT
            with httpx.Client(verify=trust, trust_env=False) as web:
                secure = hosted.invitation.secure_link.partition("?")[0]
                assert web.get(secure).status_code == 401
                assert web.get(hosted.invitation.secure_link).is_success
                assert "<svg" in web.get(f"{secure}api/invitation.svg").text
    assert (len(kept), set(asked_for)) == (1, {"0.0.0.0"})


def test_a_port_in_use_is_named(live):
    with listen(LOOPBACK, [0]) as taken, pytest.raises(ServeError, match="in use"):
        hosting.hosting(live, TrainingService(live), taken.getsockname()[1]).__enter__()


WINDOWS_ROUTES = """
Aktive Routen:
     Netzwerkziel    Netzwerkmaske          Gateway    Schnittstelle Metrik
          0.0.0.0          0.0.0.0         10.0.0.1         10.0.0.5     35
     192.168.56.0    255.255.255.0   Auf Verbindung      192.168.56.1    281
"""
MACOS_ROUTES = """
Destination        Gateway            Flags               Netif Expire
default            link#22            UCSg                utun4
default            10.0.0.1           UGScIg                en0
192.168.2          link#20            UC                    en7      !
"""
LINUX_ROUTES = """Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU
tun0\t00000000\t0100080A\t0003\t0\t0\t50\t00000000\t0
wlan0\t00000000\t0100000A\t0003\t0\t0\t600\t00000000\t0
eth1\t0002A8C0\t00000000\t0001\t0\t0\t0\t00FFFFFF\t0
"""


@pytest.mark.parametrize(
    ("system", "routes", "names"),
    [
        ("win32", WINDOWS_ROUTES, ("Ethernet 2", "NordLynx", "WLAN")),
        ("darwin", MACOS_ROUTES, ("en7", "utun4", "en0")),
        ("linux", LINUX_ROUTES, ("eth1", "tun0", "wlan0")),
    ],
    ids=["windows", "macos", "linux"],
)
def test_the_default_route_beats_other_cards_and_a_vpn(monkeypatch, system, routes, names):
    cards = dict(zip(names, ("192.168.2.1", "10.8.0.2", "10.0.0.5"), strict=True))
    cards |= {"lo": "127.0.0.1", "unplugged": "192.168.1.9"}
    entries = {
        name: [SimpleNamespace(family=socket.AF_INET, address=address)]
        for name, address in cards.items()
    }
    states = {name: SimpleNamespace(isup=name != "unplugged") for name in cards}
    monkeypatch.setattr(lan.psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(lan.psutil, "net_if_stats", lambda: states)
    monkeypatch.setattr(routing_table, "sys", SimpleNamespace(platform=system))
    monkeypatch.setattr(routing_table, "_table", lambda: routes)
    assert lan.addresses() == ["10.0.0.5", "192.168.2.1", "10.8.0.2"]


def test_the_server_outlives_a_reset_during_accept(live, monkeypatch):
    """Windows' default loop would close its listening socket, so it must not be the one used."""
    accept, resets = socket.socket.accept, [ConnectionResetError()]

    def accept_or_reset(listener):
        if resets:
            raise resets.pop()
        return accept(listener)

    monkeypatch.setattr(asyncio.events, "new_event_loop", lambda: pytest.fail("the default loop"))
    with hosting.hosting(live, TrainingService(live), 0) as hosted:
        monkeypatch.setattr(socket.socket, "accept", accept_or_reset)
        assert httpx.get(hosted.address, trust_env=False, timeout=60).is_success
    assert not resets
