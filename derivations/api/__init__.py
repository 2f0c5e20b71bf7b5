"""The commands on statements and on the library, as functions that work under hard limits."""
