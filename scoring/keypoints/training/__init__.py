"""How the detector learns."""
