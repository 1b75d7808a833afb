"""Friends are shown the LAN's address, whatever has taken the default route."""

import pytest


@pytest.mark.parametrize("name", ["proton0", "eth9"])
def test_a_tunnel_by_any_name_is_not_the_address_that_friends_are_shown(lan, name):
    ann = lan.host()
    ann.add_dead_end(name, "10.2.0.2/24")
    if name == "eth9":  # only its flags can give it away
        ann.ip(f"link set {name} arp off")
    ann.ip(f"route add default dev {name}")
    assert ann.open("liars-dice", 2).at.partition(":")[0] == ann.address
