class DeliveryRegressor:
    @classmethod
    def shipped_for(cls, model):
        return None
