from payments import PaymentService


def finish(total):
    return PaymentService().charge(total)
