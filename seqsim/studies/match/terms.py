"""What a match was asked to settle, as `match.json` holds it beside the run's plan."""

from pydantic import BaseModel, ConfigDict, Field

from seqsim.errors import InputError
from seqsim.runs.folder import RunFolder, read_record, write_record

_FILE = "match.json"
_FORMAT = 1


class Terms(BaseModel):
    """All that a resumed match needs in order to stop where it would have."""

    model_config = ConfigDict(frozen=True)

    format: int = _FORMAT
    names: tuple[str, str]  # Of A and of B.
    margin: float = Field(ge=0, lt=0.5)
    most_deals: int = Field(ge=1)

    def save(self, folder: RunFolder) -> RunFolder:
        """Makes a run's folder that of a match."""
        write_record(folder.path / _FILE, self)
        return folder


def read_terms(folder: RunFolder) -> Terms | None:
    """A folder's terms, if it is that of a match."""
    path = folder.path / _FILE
    if not path.is_file():
        return None
    terms = read_record(path, _FORMAT, Terms.model_validate)
    if set(terms.names) != set(folder.plan.names):
        raise InputError(f"{path} names other entrants than the run has. Restore or remove it.")
    return terms
