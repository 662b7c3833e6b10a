"""Fine-tune the BERT and export it. Training needs the `train` extra, which is imported only when it starts."""

from hilum.extraction.training.finetuning import finetune

__all__ = ["finetune"]
