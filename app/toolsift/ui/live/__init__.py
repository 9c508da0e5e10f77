"""Runs on a real model, and their transcripts."""
