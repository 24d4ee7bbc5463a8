"""Results that are dataclasses and dictionaries at once."""

import dataclasses
from typing import Any


@dataclasses.dataclass(frozen=True, eq=False)
class Record(dict[str, Any]):
    """The fields of a subclass are also its items, but for those that are None. So `json.dumps` takes it as it is."""

    def __post_init__(self) -> None:
        values = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        self.update({name: value for name, value in values.items() if value is not None})
