"""Results by id, from the library and from a user's files: choosing, verifying, evaluating."""
