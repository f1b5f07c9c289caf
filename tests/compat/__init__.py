"""Holds today's code to the last release, and to the baselines in tests/abi."""
