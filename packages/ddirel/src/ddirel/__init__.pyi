from .corpora import download_corpus as download_corpus
from .demo import demo_corpus as demo_corpus
from .document import Document as Document
from .document import Entity as Entity
from .document import Mention as Mention
from .document import Relation as Relation
from .document import Sentence as Sentence
from .evaluation import evaluate as evaluate
from .experiments.running import experiment as experiment
from .extractor import Extractor as Extractor
from .extractor import load as load
from .formats.corpus import read_corpus as read_corpus
from .formats.writing import write_corpus as write_corpus
from .hooks import Format as Format
from .hooks import KnowledgeSource as KnowledgeSource
from .hooks import Model as Model
from .hooks import hookimpl as hookimpl
from .hooks import plugged as plugged
from .schema import Schema as Schema
from .training import train as train

__version__: str
