class InputError(Exception):
    """Something a person gave us cannot be used. The message names the cause and is safe to show them."""
