"""From a feed's rows to labelled, valued plays."""
