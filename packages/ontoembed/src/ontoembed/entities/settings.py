"""How annotations are read and chosen. Light, for the shell's help."""

from dataclasses import dataclass

from ontoembed.core.settings import ENCODING_HELP, setting


@dataclass(frozen=True)
class AnnotationColumns:
    """How a table of entities and terms is read."""

    entity_column: str | None = setting(None, "The table's column of entities.")
    term_column: str | None = setting(None, "Its column of term ids.")
    label_column: str | None = setting(None, "Its column of the entities' names.")
    excluded_column: str | None = setting(None, "Its column that is true where the entity lacks the term.")
    frequency_column: str | None = setting(None, "Its column of frequencies, such as 3/12, 25% or 0.25.")
    encoding: str | None = setting(None, ENCODING_HELP)

    @property
    def are_named(self) -> bool:
        """Whether the user has said which columns to read."""
        return bool(self.entity_column or self.term_column)
