"""The lexicon extractor, which reads by terms and cues (Wu et al., 2020)."""
