"""The language server: `check`, on the text that an editor holds."""
