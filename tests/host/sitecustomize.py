"""Debian's ParaView 5.11 loads no Python plugin, because it calls what Python 3.11 has removed."""

import inspect

inspect.getargspec = inspect.getfullargspec
