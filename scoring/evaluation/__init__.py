"""How well the models agree with labels."""
