"""An importer that returns the data, warnings and errors of Rasa's default importer faster."""

from rasa.shared.importers.rasa import RasaFileImporter

from rasa_mtrl.components.rasa_patches.registry import reduce_full_gc_frequency, speed_up_rasa

__all__ = ["FastImporter", "speed_up_rasa"]


class FastImporter(RasaFileImporter):
    """Rasa's default importer, with the performance patches installed before it reads a file.

    Overriding methods would not be enough. Rasa wraps every importer in other importers and
    validates the data outside them, which is where most of the time is spent.
    """

    def __init__(
        self,
        config_file: str | None = None,
        domain_path: str | None = None,
        training_data_paths: list[str] | str | None = None,
    ) -> None:
        speed_up_rasa()
        reduce_full_gc_frequency()
        super().__init__(config_file, domain_path, training_data_paths)
