"""Worlds and the 2D simulator."""
