"""Readers that convert a downloaded corpus into a list of `Dialogue`."""

from rasa_mtrl.corpora.atis import read_atis
from rasa_mtrl.corpora.communicator import read_communicator
from rasa_mtrl.corpora.dstc2 import read_dstc2
from rasa_mtrl.corpora.frames import read_frames
from rasa_mtrl.corpora.reading import Reading

__all__ = ["Reading", "read_atis", "read_communicator", "read_dstc2", "read_frames"]
