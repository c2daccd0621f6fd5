"""The HTML report and editor, the index of a folder of reports, and the timeline as a picture."""
