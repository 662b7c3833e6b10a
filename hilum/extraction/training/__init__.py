"""Fine-tune the BERT and export it. Everything here but the corpus needs the `train` extra."""
