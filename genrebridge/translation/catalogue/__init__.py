"""Translating whole tables of items."""
