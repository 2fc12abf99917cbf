"""Matches, who may do what at them, and their clocks. Knows no Discord."""
