"""The formats of results that come with ddirel."""

from ddirel.hooks import Format, hookimpl


@hookimpl
def ddirel_formats() -> list[Format]:
    return [
        Format("jsonl", "JSON Lines, a relation a line", write="ddirel.results.relations:write_jsonl"),
        Format("tsv", "A table, a relation a row", write="ddirel.results.relations:write_tsv", suffix=".tsv"),
        Format("summary", "A table, a row per pair of concepts and type", write="ddirel.results.summary:write"),
        Format(
            "html", "A page that lists the pairs with their evidence", write="ddirel.results.page:write", suffix=".html"
        ),
    ]
