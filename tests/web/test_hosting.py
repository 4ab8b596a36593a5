import asyncio
import json
import socket
import ssl
import sys
from contextlib import closing
from types import SimpleNamespace

import httpx
import pytest
from websockets import ConnectionClosed
from websockets.sync.client import connect

from scorer.live.game import LiveGame
from scorer.teaching.service import TrainingService
from scorer.web import hosting, lan, routing_table, sharing
from scorer.web.lan import LOOPBACK
from scorer.web.serve import ServeError, listen
from tests.cameras.waiting import until
from tests.live import stand_ins


@pytest.fixture
def live(home):
    with closing(LiveGame(stand_ins.eyes(), home, "none")) as live:
        yield live


@pytest.fixture
def host(live, home):
    def host(port=0, **more):
        return hosting.hosting(live, TrainingService(live), home / "lan", port, **more)

    return host


@pytest.fixture
def asked_for(monkeypatch):
    """The hosts that the server wanted to listen on. It gets the loopback whatever it asks."""
    hosts = []

    def listen_at_home(host, ports):
        hosts.append(host)
        return listen(host if host.startswith("127.") else LOOPBACK, ports)

    for module in hosting, sharing:
        monkeypatch.setattr(module, "listen", listen_at_home)
    monkeypatch.setattr(lan, "addresses", list)
    return hosts


@pytest.fixture
def network(asked_for, monkeypatch):
    """This computer's addresses, to be changed at will. Loopback ones stand in for a Wi-Fi's."""
    if sys.platform == "darwin":
        pytest.skip("macOS has only one loopback address")
    addresses = ["127.0.0.2"]
    monkeypatch.setattr(sharing, "EVERYWHERE", addresses[0])
    monkeypatch.setattr(lan, "addresses", addresses.copy)
    return addresses


def status(address):
    try:
        return httpx.get(address, trust_env=False, verify=False).status_code
    except httpx.ConnectError:
        return None


def events(address):
    url = httpx.URL(address).copy_with(scheme="ws", path="/api/events")
    return connect(str(url), sock=socket.create_connection((url.host, url.port)))


def is_shared(page):
    """By the next news of the server."""
    while not (server := json.loads(page.recv(30)).get("server")):
        pass
    return server["lan"] is not None


def test_by_default_only_this_computer_is_served(host, asked_for):
    with host() as hosted:
        assert status(hosted.address) == 200
    assert (asked_for, hosted.invitation) == (["127.0.0.1"], None)


def test_lan_adds_https_and_a_secret_that_outlives_a_restart(host, home, asked_for):
    kept = set()
    for _ in range(2):
        with host(shared=True) as hosted:
            certificate = home / "lan" / "certificate.pem"
            kept.add((hosted.invitation.secret, certificate.read_text()))
            trust = ssl.create_default_context(cafile=certificate)
            trust.verify_flags &= ~ssl.VERIFY_X509_STRICT
            with httpx.Client(verify=trust, trust_env=False) as web:
                secure = hosted.invitation.secure_link.partition("?")[0]
                assert web.get(secure).status_code == 401
                assert web.get(hosted.invitation.secure_link).is_success
                assert "<svg" in web.get(f"{secure}api/invitation.svg").text
            assert (status(hosted.address), status(hosted.address.partition("?")[0])) == (200, 401)
    assert (len(kept), set(asked_for)) == (1, {"127.0.0.1", "0.0.0.0"})


def test_sharing_is_switched_on_and_off_while_the_game_runs(host, network):
    with host() as hosted, httpx.Client(base_url=hosted.address, trust_env=False) as web:
        with events(hosted.address) as own_page:
            assert not is_shared(own_page)
            first = web.post("api/sharing").json()
            assert is_shared(own_page)
            assert first["link"].startswith(hosted.address.replace(LOOPBACK, network[0]))
            guest, _, key = first["link"].partition("?")
            assert [status(guest), status(first["link"]), status(first["secure_link"])] == [
                401,
                200,
                200,
            ]
            assert web.post(f"api/sharing?{key}").json() == first

            with events(first["link"]) as phone:
                assert web.delete("api/sharing").status_code == 204
                with pytest.raises(ConnectionClosed):
                    while True:
                        phone.recv(30)
            assert [status(first["link"]), status(first["secure_link"])] == [None, None]
            assert status(hosted.address) == 200
            assert not is_shared(own_page)

        again = web.post("api/sharing").json()
        assert [status(first["link"]), status(again["link"])] == [401, 200]


def test_sharing_follows_the_computer_to_a_new_address(host, live, network, monkeypatch):
    monkeypatch.setattr(sharing, "_FOLLOW_EVERY_S", 0.05)
    with host(shared=True) as hosted:
        network[0] = "127.0.0.3"
        moved = hosted.invitation.link.replace("127.0.0.2", "127.0.0.3")
        until(lambda: live.publisher.latest()["server"]["lan"]["link"] == moved)
        assert [status(hosted.invitation.link), status(moved)] == [None, 200]


def test_sharing_that_cannot_start_says_why_and_stays_off(host, home, network):
    (home / "lan").write_text("a file, where the folder should be")
    with host() as hosted:
        refusal = httpx.post(f"{hosted.address}api/sharing", trust_env=False)
        assert "cannot keep the secret" in refusal.json()["error"]
        assert status(hosted.address) == 200


def test_a_port_in_use_is_named(host):
    with listen(LOOPBACK, [0]) as taken, pytest.raises(ServeError, match="in use"):
        host(taken.getsockname()[1]).__enter__()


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


def test_the_server_outlives_a_reset_during_accept(host, monkeypatch):
    """Windows' default loop would close its listening socket, so it must not be the one used."""
    accept, resets = socket.socket.accept, [ConnectionResetError()]

    def accept_or_reset(listener):
        if resets:
            raise resets.pop()
        return accept(listener)

    monkeypatch.setattr(asyncio.events, "new_event_loop", lambda: pytest.fail("the default loop"))
    with host() as hosted:
        monkeypatch.setattr(socket.socket, "accept", accept_or_reset)
        assert httpx.get(hosted.address, trust_env=False, timeout=60).is_success
    assert not resets
