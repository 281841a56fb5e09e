from review.queue import Payment, ReviewQueue

__all__ = ["Payment", "ReviewQueue"]
