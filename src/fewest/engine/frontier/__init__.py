"""Searches that remember their states. All but the compiled `layers` need only the rules' `Graph`."""
