"""Holds today's code to what earlier releases promised."""
