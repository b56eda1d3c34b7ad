"""The web application around `core`."""
