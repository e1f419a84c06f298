"""Times Pressbox beside its peers. See README.md here."""
