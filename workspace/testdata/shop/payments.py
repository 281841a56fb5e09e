class PaymentService:
    def charge(self, cents):
        return cents > 0
