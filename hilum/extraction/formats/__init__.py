"""Annotated sentences as text. Public are the modules `markup`, `radgraph` and `corrections`."""
