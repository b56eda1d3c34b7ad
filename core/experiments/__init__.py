"""One file for each experiment: its request, its result, and a reduction of a sweep."""
