"""Running experiments and other work so that a large job never holds up a small one."""
