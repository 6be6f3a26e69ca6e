"""Makes `rasa train --finetune` accept an unchanged bot that has several retrieval intents.

Rasa lists their actions in the iteration order of a set, which differs between processes, and then
reports a changed domain. Only TED depends on that order. MTRL weights are matched by name.
"""

from collections.abc import Callable
from typing import Any

from rasa.core.policies.ted_policy import TEDPolicy
from rasa.graph_components.providers.domain_for_core_training_provider import (
    DomainForCoreTrainingProvider,
)
from rasa.shared.core.domain import Domain


def validate_finetuning(original: Callable[..., None], validator: Any, importer: Any) -> None:
    """Wrap `FinetuningValidator._validate`, for graphs with an MTRL component and without TED."""
    nodes = validator._execution_context.graph_schema.nodes.values()
    has_mtrl_component = any(hasattr(node.uses, "options_class") for node in nodes)
    if has_mtrl_component and not any(issubclass(node.uses, TEDPolicy) for node in nodes):
        validator._get_fingerprint_of_domain_pruned_for_core = _compute_stable_fingerprint
    original(validator, importer)


def _compute_stable_fingerprint(domain: Domain) -> str:
    """Return the fingerprint of the pruned domain, with its retrieval actions sorted."""
    pruned_domain = DomainForCoreTrainingProvider.create_pruned_version(domain)
    retrieval_actions = {f"utter_{intent}" for intent in domain.retrieval_intents}
    actions = pruned_domain.action_names_or_texts
    sorted_retrieval_actions = iter(sorted(retrieval_actions.intersection(actions)))
    pruned_domain.action_names_or_texts = [
        next(sorted_retrieval_actions) if action in retrieval_actions else action
        for action in actions
    ]
    return pruned_domain.fingerprint()
