"""Train the vectors that link unknown phrases to the ontology. This needs the `train` extra."""
