"""What plugins need of the code that ddirel shares with ontoembed, so that they import ddirel alone."""

from ontoembed.core.errors import Error, InputError, NotFoundError, OutputError, ResourceError, SettingError
from ontoembed.core.settings import setting
from ontoembed.io.input_file import InputFile as File

__all__ = ["Error", "File", "InputError", "NotFoundError", "OutputError", "ResourceError", "SettingError", "setting"]
