"""What a model is: its columns, their scaling, and the objective."""
