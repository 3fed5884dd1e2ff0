"""The variants that ship, a module for each family. Importing one registers its variants."""

from zoo.variants import lecun, modern, ours, tutorial

__all__ = ["lecun", "modern", "ours", "tutorial"]
