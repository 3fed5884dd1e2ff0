"""Training: one `model.fit`, driven by the recipe."""
