"""The contracts that every model, tagger and knowledge source keeps. Plugin authors run them on theirs."""

from ddirel.testing.corpus import annotate, make_corpus
from ddirel.testing.models import check_model
from ddirel.testing.sources import check_source
from ddirel.testing.taggers import check_tagger

__all__ = ["annotate", "check_model", "check_source", "check_tagger", "make_corpus"]
