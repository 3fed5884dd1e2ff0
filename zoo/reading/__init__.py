"""From a sketch or a photo to 28x28 digits: decode, find the ink, cut it up, normalise."""
