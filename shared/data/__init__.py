"""Getting files, reading them, and storing tables."""
