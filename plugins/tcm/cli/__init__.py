"""The tcm command."""
