"""BERT-base in fp32 over whole reports, in padded batches of 18, as CheXbert runs. Prints reports a second.

    peer_bert_base.py REPORTS.csv

Its weights are random, which costs the same. Start-up is not counted, which favours it.
"""

import sys
import time

import pandas as pd
import torch
from transformers import AutoTokenizer, BertConfig, BertModel

BATCH, BATCHES = 18, 6

reports = pd.read_csv(sys.argv[1], nrows=BATCH * BATCHES, dtype=str).fillna("")
texts = (reports["findings"] + " " + reports["impression"]).tolist()
tokenizer, model = AutoTokenizer.from_pretrained("google-bert/bert-base-uncased"), BertModel(BertConfig()).eval()
start = time.perf_counter()
with torch.inference_mode():
    for first in range(0, len(texts), BATCH):
        model(**tokenizer(texts[first : first + BATCH], padding=True, truncation=True, return_tensors="pt"))
print(len(texts) / (time.perf_counter() - start))
