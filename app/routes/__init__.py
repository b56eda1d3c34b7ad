"""HTTP routes. They hold no arithmetic."""
