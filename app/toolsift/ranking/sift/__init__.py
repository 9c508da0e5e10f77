"""The evidence that `sift` weighs besides the words."""
