"""Annotated sentences as text: markup, RadGraph JSON, and a reader's corrections."""
