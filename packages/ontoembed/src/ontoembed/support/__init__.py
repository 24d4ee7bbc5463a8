"""What both packages need: errors, plugins, settings, safe saving and the shell."""
