"""The formats of results that come with ddirel."""

from ddirel.hooks import Format, hookimpl


@hookimpl
def ddirel_formats() -> list[Format]:
    return [
        Format(
            "jsonl",
            "JSON Lines, a relation a line",
            write="ddirel.results.records:write_jsonl",
            suffix=".jsonl",
            relations_only=True,
            writes_negated=True,
            writes_implied=True,
        ),
        Format(
            "tsv",
            "A table with tabs, a relation a row",
            write="ddirel.results.writers:write_tsv",
            suffix=".tsv",
            relations_only=True,
            writes_negated=True,
            writes_implied=True,
        ),
        Format(
            "csv",
            "A table with commas, a relation a row",
            write="ddirel.results.writers:write_csv",
            suffix=".csv",
            relations_only=True,
            writes_negated=True,
            writes_implied=True,
        ),
        Format(
            "parquet",
            "A Parquet table, a relation a row: the quickest to query",
            write="ddirel.results.writers:write_parquet",
            suffix=".parquet",
            relations_only=True,
            writes_negated=True,
            writes_implied=True,
            binary=True,
        ),
        Format(
            "summary",
            "A table with tabs, a row per pair of concepts and type",
            write="ddirel.results.writers:write_summary",
            other_suffixes=(".tsv",),
            relations_only=True,
            writes_negated=True,
            writes_implied=True,
        ),
        Format(
            "graphml",
            "A network with an edge for each pair",
            write="ddirel.results.writers:write_graphml",
            suffix=".graphml",
            relations_only=True,
            writes_negated=True,
            writes_implied=True,
        ),
        Format(
            "html",
            "A page that lists the pairs with their evidence",
            write="ddirel.results.writers:write_html",
            suffix=".html",
            relations_only=True,
            writes_negated=True,
            writes_implied=True,
            takes_knowledge=True,
        ),
    ]
