"""Keeps simulated and replayed joint states away from real robots. Imports no ROS."""

import secrets

# Humble knows only the second.
LOOPBACK = {
    "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
    "ROS_LOCALHOST_ONLY": "1",
    "ROS_STATIC_PEERS": "",
    "ROS_DISCOVERY_SERVER": "",
}


def private_domain(current: str | None = None) -> dict[str, str]:
    """Environment variables for loopback and a random domain other than `current`."""
    # Above 101, a domain's ports can clash with those that Linux hands out.
    domains = [str(domain) for domain in range(40, 102) if str(domain) != current]
    return LOOPBACK | {"ROS_DOMAIN_ID": secrets.choice(domains)}
