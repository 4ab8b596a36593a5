import ssl
from contextlib import closing
from types import SimpleNamespace

import httpx
import pytest

from scorer.live.game import LiveGame
from scorer.live.training_service import TrainingService
from scorer.web import hosting, lan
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


def test_the_home_network_is_preferred_to_virtual_ones(monkeypatch):
    cards = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "10.0.0.5", "eth0": "10.9.0.1"}
    entries = {
        name: [SimpleNamespace(family=lan.socket.AF_INET, address=address)]
        for name, address in cards.items()
    }
    monkeypatch.setattr(lan.psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(
        lan.psutil,
        "net_if_stats",
        lambda: {name: SimpleNamespace(isup=name != "eth0") for name in cards},
    )
    assert lan.addresses() == ["10.0.0.5", "172.17.0.1"]
