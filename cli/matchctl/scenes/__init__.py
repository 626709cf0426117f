"""Turns states and events into neutral parts and sentences, for any renderer."""
