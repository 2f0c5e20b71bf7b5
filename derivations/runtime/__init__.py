"""Files, options, errors and worker processes. Nothing here knows any mathematics."""
