"""The BERT extractor: its model files, its inputs, and the way from its scores to entities.

Public are `extractor.BertExtractor` and `model_files`. This file imports neither, so that a model folder can be
checked without loading ONNX Runtime.

    words ─► encoding ─► runtime ─► spans ─► decisions ─► entities
"""
