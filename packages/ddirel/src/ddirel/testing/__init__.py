"""The contracts that every model and every knowledge source keeps. Plugin authors run them on theirs."""

from ddirel.testing.corpus import annotate, make_corpus
from ddirel.testing.models import check_model
from ddirel.testing.sources import check_source

__all__ = ["annotate", "check_model", "check_source", "make_corpus"]
