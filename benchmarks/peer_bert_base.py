"""BERT-base in fp32 over whole reports, in padded batches of 18, as CheXbert runs. Prints reports a second.

    peer_bert_base.py REPORTS.csv

Its weights are random, which costs the same. Start-up is not counted, which favours it.
"""

import sys
import time

import pandas as pd
import torch
from openi import whole_texts
from transformers import AutoTokenizer, BertConfig, BertModel

BATCH_SIZE = 18
BATCHES = 6


def main(source: str) -> None:
    reports = pd.read_csv(source, nrows=BATCH_SIZE * BATCHES, dtype=str).fillna("")
    texts = whole_texts(reports)
    tokenizer = AutoTokenizer.from_pretrained("google-bert/bert-base-uncased")
    model = BertModel(BertConfig()).eval()
    start = time.perf_counter()
    with torch.inference_mode():
        for first in range(0, len(texts), BATCH_SIZE):
            inputs = tokenizer(texts[first : first + BATCH_SIZE], padding=True, truncation=True, return_tensors="pt")
            model(**inputs)
    print(len(texts) / (time.perf_counter() - start))


if __name__ == "__main__":
    main(sys.argv[1])
