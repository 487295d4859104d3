"""The slides' two user studies, for a team to run on its own people."""
