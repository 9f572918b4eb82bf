"""The user's own tables: reading them as they were saved, and writing them back."""
