"""The self-contained HTML reports of a build and of a comparison."""
