from review import Payment, ReviewQueue


def test_riskiest_comes_first():
    queue = ReviewQueue()
    queue.add(Payment(500))
    queue.add(Payment(500, declines=3))
    assert queue.riskiest().declines == 3
