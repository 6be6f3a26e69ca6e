"""Write a list of `Dialogue` as a Rasa project."""

from rasa_mtrl.export.project import check_output_directory, write_project
from rasa_mtrl.export.summary import format_summary

__all__ = ["check_output_directory", "format_summary", "write_project"]
