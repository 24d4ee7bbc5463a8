"""The formats of results that come with ddirel."""

from functools import partial

from ddirel.hooks import Format, hookimpl


@hookimpl
def ddirel_formats() -> list[Format]:
    result_format = partial(Format, relations_only=True, writes_negated=True, writes_implied=True)
    return [
        result_format(
            "jsonl",
            "JSON Lines, a relation a line",
            write="ddirel.results.records:write_jsonl",
            suffix=".jsonl",
        ),
        result_format(
            "tsv",
            "A table with tabs, a relation a row",
            write="ddirel.results.writers:write_tsv",
            suffix=".tsv",
        ),
        result_format(
            "csv",
            "A table with commas, a relation a row",
            write="ddirel.results.writers:write_csv",
            suffix=".csv",
        ),
        result_format(
            "parquet",
            "A Parquet table, a relation a row: the quickest to query",
            write="ddirel.results.writers:write_parquet",
            suffix=".parquet",
            binary=True,
        ),
        result_format(
            "summary",
            "A table with tabs, a row per pair of concepts and type",
            write="ddirel.results.writers:write_summary",
            other_suffixes=(".tsv",),
        ),
        result_format(
            "graphml",
            "A network with an edge for each pair",
            write="ddirel.results.writers:write_graphml",
            suffix=".graphml",
        ),
        result_format(
            "html",
            "A page that lists the pairs with their evidence",
            write="ddirel.results.writers:write_html",
            suffix=".html",
            takes_knowledge=True,
        ),
    ]
