"""Log format 1: canonical bytes, seeds, the chain, receipts, views and the verifier. It needs no database."""
