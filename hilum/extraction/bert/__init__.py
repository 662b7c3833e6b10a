"""The BERT extractor: its model files, its inputs, and the way from its scores to entities."""
