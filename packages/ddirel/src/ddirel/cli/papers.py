from ddirel.models.papers.commands import command as command
