"""Shipping drafts from the window, and guarding them in CI."""
