"""The base classes of the Rasa components: options, saving and loading."""

from typing import Any, ClassVar, TypeVar

from rasa.core.policies.policy import Policy
from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.domain import Domain

from rasa_mtrl.components.option_validation import parse_options
from rasa_mtrl.components.options import Options
from rasa_mtrl.components.persistence import compute_fingerprint, load_component_artifact
from rasa_mtrl.components.rasa_patches.recipe import adapt_graph
from rasa_mtrl.components.rasa_patches.registry import install_required_patches
from rasa_mtrl.components.trackers.reader import TrackerReader
from rasa_mtrl.serialization.codecs import Record
from rasa_mtrl.serialization.storage import save_artifact

_Component = TypeVar("_Component", bound="NetworkComponent")

install_required_patches(adapt_graph)


class NetworkComponent(GraphComponent):
    """A graph component with validated options and one saved artifact."""

    options_class: ClassVar[type[Options]]
    artifact_schema: ClassVar[Record]

    def __init__(
        self,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> None:
        self.options: Any = parse_options(self.options_class, config)
        # None before training, and if there was no training data.
        self.artifact: Any = None
        self._model_storage = model_storage
        self._resource = resource
        self._execution_context = execution_context

    @classmethod
    def get_default_config(cls) -> dict[str, Any]:
        """Return the default value of each option."""
        return cls.options_class.get_defaults()

    @classmethod
    def fingerprint_addon(cls, config: dict[str, Any]) -> str:
        """Return a hash that invalidates Rasa's cache when the code or an input file changes."""
        return compute_fingerprint(config)

    @classmethod
    def create(cls: type[_Component], config: dict[str, Any], **kwargs: Any) -> _Component:
        """Return an untrained component."""
        return cls(config, **kwargs)

    @classmethod
    def load(cls: type[_Component], config: dict[str, Any], **kwargs: Any) -> _Component:
        """Return the trained component from the model storage."""
        component = cls(config, **kwargs)
        component.artifact = load_component_artifact(
            component._model_storage, component._resource, cls.artifact_schema
        )
        if component.artifact is not None:
            component._prepare_for_inference()
        return component

    def _prepare_for_inference(self) -> None:
        """Build what is derived from the loaded artifact, so the first message is not delayed."""

    def _save_artifact(self) -> Resource:
        with self._model_storage.write_to(self._resource) as directory:
            save_artifact(directory, self.artifact_schema, self.artifact)
        return self._resource


class NetworkPolicy(NetworkComponent, Policy):
    """A `NetworkComponent` that is a Rasa policy and reads trackers."""

    def __init__(self, config: dict[str, Any], **kwargs: Any) -> None:
        NetworkComponent.__init__(self, config, **kwargs)
        Policy.__init__(self, self.options.dict(), **kwargs)
        self._tracker_reader: TrackerReader | None = None

    def _get_tracker_reader(
        self, domain: Domain, rule_only_data: dict[str, Any] | None, *, use_templates: bool = False
    ) -> TrackerReader:
        """Return the cached reader, which is replaced when `domain` or `rule_only_data` changes."""
        reader = self._tracker_reader
        if not reader or reader.domain is not domain or reader.rule_only_data != rule_only_data:
            reader = TrackerReader(domain, rule_only_data, use_templates=use_templates)
            self._tracker_reader = reader
        return reader
