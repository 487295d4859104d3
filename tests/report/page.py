"""A report as a reader finds it: sections of text, and tables of cells."""

from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

from tests.runs import stage

MARKUP = "<script>alert(1)</script>$x^$ & 音乐"  # a tag that must be shown as text


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.builder = TreeBuilder()

    def handle_starttag(self, tag, attributes):
        self.builder.start(tag, dict(attributes))
        if tag in ("meta", "br"):
            self.builder.end(tag)

    def handle_endtag(self, tag):
        assert self.builder.end(tag).tag == tag, f"</{tag}> closes another element"

    def handle_data(self, data):
        self.builder.data(data)


class Page:
    def __init__(self, run, name="report"):
        stage(run, f"report.{name}")
        self.run, self.file = run, run.output(name) / "release" / "report.html"
        self.html = self.file.read_text("utf-8")
        parser = _Parser()
        parser.feed(self.html)
        self.root = parser.builder.close()

    def section(self, name):
        return self.root.find(".//header" if name == "summary" else f".//section[@id='{name}']")

    def text(self, section):
        return text_of(self.section(section))

    def table(self, section, column):
        """The first table with that column, as {a row's name: {column: cell}}."""
        for table in self.section(section).iter("table"):
            columns = [text_of(cell) for cell in table.find("thead/tr")]
            if column in columns:
                return {
                    text_of(row[0], own=True): dict(zip(columns, map(text_of, row), strict=False))
                    for row in table.find("tbody")
                }
        raise AssertionError(f"{section} has no table with the column {column}")


def text_of(element, own=False):
    """With `own`, a row's name without its gloss."""
    return " ".join("".join(element.text if own and element.text else element.itertext()).split())
