"""The lexicon extractor, which reads by terms and cues (Wu et al., 2020). The BERT extractor uses the cues too.

Public are `extractor.LexiconExtractor` and `cues.Cues`.

    words ─► terms ─► features ─► attachment ─► certainties ─► entities
"""
