"""The numerics of Fitscope: table → split → features → scaling → solver → scores."""
