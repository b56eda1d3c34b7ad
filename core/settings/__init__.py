"""The request blocks. Each setting's default, bounds, label and help are declared here, once."""
