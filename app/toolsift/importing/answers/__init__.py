"""Text that was written for people, such as an assistant's answer, with data somewhere in it."""
