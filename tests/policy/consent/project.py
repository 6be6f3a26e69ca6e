"""Train a Rasa project from a bot's description, with the original names or with opaque IDs."""

from tests.bots import CLASSIFIER, TOKENIZER, expand_step, train_agent
from tests.policy.consent.description import is_action_step, is_intent_step

PIPELINE = [
    TOKENIZER,
    {"name": "RegexFeaturizer"},
    CLASSIFIER,
    {"name": "EntitySynonymMapper"},
    {"name": "FallbackClassifier", "threshold": 0.3, "ambiguity_threshold": 0.1},
]


def create_original_names(bot):
    return {name: name for name in [*bot.intents, *bot.actions, *bot.forms]}


def create_opaque_names(bot):
    """Map each name that Rasa does not interpret to an opaque ID.

    The IDs sort as the names do, so that the order of the network's labels changes little.
    """
    reserved = {"nlu_fallback", "utter_default"}
    reserved |= {f"utter_ask_{slot}" for slot in bot.forms.values()}
    names = create_original_names(bot)
    for index, name in enumerate(sorted(names.keys() - reserved)):
        names[name] = f"utter_{index:03}" if name.startswith("utter_") else f"id{index:03}"
    return names


def _convert_step(step, names):
    if is_intent_step(step):
        return expand_step(f"/{names[step[1:]]}")
    if is_action_step(step):
        return expand_step(names[step])
    return {"active_loop": names[step["active_loop"]]} if step.get("active_loop") else step


def _create_data(bot, names):
    data = {"stories": [], "rules": []}
    for index, story in enumerate(bot.stories):
        item = {"steps": [_convert_step(step, names) for step in story.steps]}
        if story.condition:
            item["condition"] = [_convert_step(step, names) for step in story.condition]
        if story.is_rule:
            data["rules"].append({"rule": f"rule {index}", **item})
        else:
            data["stories"].append({"story": f"story {index}", **item})
    return data


def _create_slots(bot):
    slots = {}
    for slot, values in bot.result_slots.items():
        is_bool = isinstance(values[0], bool)
        slots[slot] = {"type": "bool"} if is_bool else {"type": "categorical", "values": [*values]}
        slots[slot]["mappings"] = [{"type": "custom"}]
    for slot in bot.forms.values():
        mappings = [{"type": "from_entity", "entity": slot}]
        slots[slot] = {"type": "text", "influence_conversation": False, "mappings": mappings}
    return slots


def _create_domain(bot, names):
    return {
        "intents": [names[name] for name in bot.intents],
        "entities": list(bot.forms.values()),
        "slots": _create_slots(bot),
        "responses": {
            names[name]: [{"text": action.text}]
            for name, action in bot.actions.items()
            if not action.is_custom
        },
        "actions": [names[name] for name, action in bot.actions.items() if action.is_custom],
        "forms": {names[form]: {"required_slots": [slot]} for form, slot in bot.forms.items()},
    }


def train_project(directory, bot, names):
    """Return the agent for `bot`, whose intents and actions are renamed as `names` specifies."""
    return train_agent(
        directory,
        nlu={names[name]: item.examples for name, item in bot.intents.items() if item.examples},
        pipeline=PIPELINE,
        policies=bot.policies,
        domain=_create_domain(bot, names),
        data=_create_data(bot, names),
    )
