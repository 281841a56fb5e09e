from dataclasses import dataclass

from review import risk


@dataclass
class Payment:
    cents: int
    declines: int = 0

    def risk(self) -> int:
        return risk.score(self.cents, self.declines)


class ReviewQueue:
    """Held payments that wait for a person."""

    def __init__(self) -> None:
        self.waiting: list[Payment] = []

    def add(self, payment: Payment) -> None:
        self.waiting.append(payment)

    def riskiest(self) -> Payment:
        """Return the payment to look at first."""
        worst = self.waiting[0]
        for payment in self.waiting:
            if payment.risk() > worst.risk():
                worst = payment
        return worst
