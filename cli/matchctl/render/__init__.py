"""Renderers of scenes and reports. None knows a game."""
