"""Ranking by meaning, with embeddings. Only `encoder` and a download need the optional extra."""
