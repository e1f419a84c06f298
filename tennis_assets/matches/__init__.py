"""From rows as the sources list them to each match once, in order of play, between identified players."""
