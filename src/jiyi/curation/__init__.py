"""The model proposes and the owner decides: what either may do to records, and on what grounds."""
