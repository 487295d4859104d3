"""One reader for each kind of file. They know dialects, and nothing of what columns mean."""
