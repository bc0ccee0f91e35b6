"""The name of a host, as a request holds it."""


def with_port(name: str, port: int | None) -> str:
    return f"[{name}]:{port}" if ":" in name else f"{name}:{port}"


def is_loopback(name: str) -> bool:
    from ipaddress import ip_address

    try:
        return name == "localhost" or ip_address(name).is_loopback
    except ValueError:
        return False
