from .data import EXAMPLE as EXAMPLE
from .embedding.model import Embedding as Embedding
from .embedding.model import Neighbour as Neighbour
from .embedding.model import NewConcept as NewConcept
from .embedding.model import load as load
from .hooks import Exporter as Exporter
from .hooks import Method as Method
from .hooks import Reader as Reader
from .hooks import hookimpl as hookimpl
from .hooks import plugged as plugged
from .identity import identity_matrix as identity_matrix
from .methods.training import train as train
from .ontology.draft import Draft as Draft
from .ontology.model import Ontology as Ontology
from .readers.loading import load_ontology as load_ontology
from .readers.source import Source as Source
from .support.errors import Error as Error
from .support.errors import InputError as InputError
from .support.errors import NotFoundError as NotFoundError
from .support.errors import OutputError as OutputError
from .support.errors import ResourceError as ResourceError
from .support.errors import SettingError as SettingError
from .support.settings import setting as setting

__version__: str
