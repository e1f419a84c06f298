"""The NCAA tournament: its odds, the picks to make, and a page to print them on."""
