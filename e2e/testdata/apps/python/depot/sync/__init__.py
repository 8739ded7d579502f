"""Brings releases over from the upstream."""
