"""Cases, and how a catalogue does on them."""
