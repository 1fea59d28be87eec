"""Exact solutions of small problems, and marking an answer."""
