"""Runs cases on a real model. No real tool is ever called."""
