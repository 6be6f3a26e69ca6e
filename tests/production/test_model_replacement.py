"""The objects that remain after a model has been replaced."""

import gc
import weakref

from rasa.core.agent import Agent

from rasa_mtrl import MTRLClassifier, MTRLPolicy
from tests.bots import get_component, send_messages
from tests.production.test_serving import get_booking_messages


def test_replaced_model_is_freed_without_the_garbage_collector(example_bot):
    model_path = example_bot / "models/model.tar.gz"
    agent = Agent.load(model_path)
    send_messages(agent, *get_booking_messages(0))
    references = [
        weakref.ref(get_component(agent, MTRLPolicy).artifact.predictor.action_mask),
        weakref.ref(get_component(agent, MTRLClassifier).artifact.model),
        weakref.ref(get_component(agent, MTRLClassifier).artifact.model.span_crf),
    ]
    # A full collection is rare in a server, because TensorFlow has so many long-lived objects.
    gc.disable()
    try:
        agent.load_model(model_path)
        assert [reference() for reference in references] == [None, None, None]
    finally:
        gc.enable()
