import ctypes

native = ctypes.CDLL("librisk.so")


def score(cents: int, declines: int = 0) -> int:
    """Score a payment from 0 (safe) to 100."""
    return native.risk_score(ctypes.c_int64(cents), declines)
