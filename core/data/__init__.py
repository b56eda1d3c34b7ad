"""Where rows come from: files, generators and built-in tables, and how they are split."""
