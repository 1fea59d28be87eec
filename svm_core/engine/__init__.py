"""Requests in, frames out, with no server."""
