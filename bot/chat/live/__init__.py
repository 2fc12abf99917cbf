"""Keeps a channel's messages equal to what they should be."""
