"""The saved format's name and version. Light, so that commands can check a folder before they load anything."""

from ontoembed.io.folders import FolderFormat

FORMAT = FolderFormat("ontoembed", 1)
