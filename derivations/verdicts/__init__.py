"""What the judge says, as plain data that can pass between processes, and its displays."""
