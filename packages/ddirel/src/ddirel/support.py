"""What plugins need of the code that ddirel shares with ontoembed, so that they import ddirel alone."""

from ontoembed.support.errors import Error, InputError, NotFoundError, OutputError, ResourceError, SettingError
from ontoembed.support.settings import setting

__all__ = ["Error", "InputError", "NotFoundError", "OutputError", "ResourceError", "SettingError", "setting"]
