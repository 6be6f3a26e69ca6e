"""Small synthetic corpora in the real formats, as mappings from file names to texts."""

import json
from typing import NamedTuple

from rasa_mtrl import corpora


class Exchange(NamedTuple):
    """A DSTC2 system turn and the user's reply."""

    system_text: str
    system_acts: list
    user_text: str
    user_acts: list
    asr_hypothesis: str = ""


def build_dstc2_act(name, *slots):
    return {"act": name, "slots": [list(slot) for slot in slots]}


DSTC2_EXCHANGES = [
    Exchange(
        "Good evening. Where shall we eat?",
        [build_dstc2_act("welcomemsg")],
        "a moderately priced nepali place",
        [
            build_dstc2_act("inform", ("pricerange", "moderate")),
            build_dstc2_act("inform", ("food", "nepali")),
        ],
        "a priced nepali face",
    ),
    Exchange(
        "I know 3 nepali places. Which side of the river?",
        [
            build_dstc2_act("request", ("slot", "area")),
            build_dstc2_act("inform", ("count", 3)),
            build_dstc2_act("impl-conf", ("food", "nepali")),
        ],
        "i dont care",
        [build_dstc2_act("inform", ("this", "dontcare"))],
    ),
    Exchange(
        "Try the yak and lantern.",
        [build_dstc2_act("offer", ("name", "yak and lantern"))],
        "their number and street",
        [
            build_dstc2_act("request", ("slot", "phone")),
            build_dstc2_act("request", ("slot", "addr")),
        ],
        "their number and sweet",
    ),
    Exchange("Anything more?", [build_dstc2_act("reqmore")], "cough", [], "off"),
]


def build_dstc2_call(name, exchanges=DSTC2_EXCHANGES):
    """Return the log.json and label.json of one call."""
    log_turns = []
    label_turns = []
    for exchange in exchanges:
        output = {"transcript": exchange.system_text, "dialog-acts": exchange.system_acts}
        hypotheses = [{"asr-hyp": exchange.asr_hypothesis}, {"asr-hyp": "second best"}]
        log_turns.append({"output": output, "input": {"live": {"asr-hyps": hypotheses}}})
        label_turns.append(
            {"transcription": exchange.user_text, "semantics": {"json": exchange.user_acts}}
        )
    return {
        f"data/day/{name}/log.json": json.dumps({"turns": log_turns}, indent=1),
        f"data/day/{name}/label.json": json.dumps({"turns": label_turns}, indent=1),
    }


def build_dstc2_files():
    """Return four identical calls: a and b in train, c in dev, and d in test."""
    files = {}
    for split, call_ids in {"train": "ab", "dev": "c", "test": "d"}.items():
        call_list = "".join(f"day/call-{call_id}\n" for call_id in call_ids)
        files[f"scripts/config/dstc2_{split}.flist"] = call_list
        for call_id in call_ids:
            files |= build_dstc2_call(f"call-{call_id}")
    return files


def build_frames_turn(author, text, *acts):
    """Return a Frames turn. Each of `acts` is a (name, slot values) pair."""
    act_objects = [
        {"name": name, "args": [{"key": key, "val": value} for key, value in slots.items()]}
        for name, slots in acts
    ]
    return {"author": author, "text": text, "labels": {"acts": act_objects, "frames": []}, "db": {}}


def build_frames_dialogue(dialogue_id):
    annotations = [{"key": "dst_city", "val": "Tromsø"}, {"key": "ref_anaphora", "val": "that"}]
    turns = [
        build_frames_turn(
            "user",
            "On May 2, 2 of us\nwant to see tromsø [if possible]",
            ("inform", {"intent": "book"}),
            ("inform", {"n_adults": 2, "str_date": "May 2", "dst_city": "Tromsø", "budget": "-1"}),
        ),
        build_frames_turn("wizard", "A cabin {with sauna} is free.", ("offer", {"spa": True})),
        build_frames_turn(
            "user",
            "Is that Tromsø cabin far?",
            ("switch_frame", {"ref": [{"frame": 2, "annotations": annotations}]}),
            ("request", {"downtown": None}),
        ),
        build_frames_turn("wizard", "One moment…"),
    ]
    return {"id": dialogue_id, "turns": turns}


def build_frames_files(dialogue_count=10):
    dialogues = [build_frames_dialogue(f"trip-{index}") for index in range(dialogue_count)]
    return {"frames.json": json.dumps(dialogues, indent=1, ensure_ascii=False)}


def build_atis_files():
    return {
        "atis-2.train.w-intent.iob": (
            "BOS wings to port elm EOS\tO O O B-toloc.city_name I-toloc.city_name atis_flight\n"
            "BOS wings to oakby EOS\tO O O B-toloc.city_name atis_flight\n"
            "BOS oakby ashton cost EOS\tO B-city_name B-city_name O atis_flight#atis_airfare\n"
        ),
        "atis-2.dev.w-intent.iob": "BOS cost please EOS\tO O O atis_airfare\n",
        "atis.test.w-intent.iob": "BOS any wings EOS\tO O O atis_flight\n" * 2,
    }


COMMUNICATOR_STATES = """\
DIALOGUE LEVEL
StateNumber: 1
Speaker: system
ConvDomain: [about_task]
SpeechAct: [request_info]
Output: Where to?
TASK LEVEL
Task: [dest_city]
HISTORY LEVEL
SpeechActsHist: [request_info]

DIALOGUE LEVEL
StateNumber: 2
Speaker:user
SpeechAct:[yes_answer,provide_info]
AsrInput: yes to <city>ashton</city>
TransInput: yes to <city>port elm</city>
Output:
TASK LEVEL
Task: [continue_trip,dest_city]
FilledSlot: [dest_city]
FilledSlotValue: [port elm]
HISTORY LEVEL
SpeechActsHist: [request_info,[yes_answer,provide_info]]

"""


def build_communicator_files():
    return {
        "cmu/calls.txt": COMMUNICATOR_STATES * 10,
        "sri_calls.txt": COMMUNICATOR_STATES.replace("Where to", "Whither"),
    }


SAMPLE_BUILDERS = {
    "dstc2": build_dstc2_files,
    "frames": build_frames_files,
    "atis": build_atis_files,
    "communicator": build_communicator_files,
}


def write_files(directory, files):
    """Write `files`, which maps relative paths to text or bytes, and return `directory`."""
    for name, content in files.items():
        path = directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return directory


def read_files(directory):
    """Return the bytes of every file under `directory`, by relative path."""
    paths = (path for path in directory.rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}


def read_corpus(corpus_name, source, **options):
    """Return the dialogues that the reader for `corpus_name` finds in `source`."""
    return getattr(corpora, f"read_{corpus_name}")(source, **options)


def get_annotations(turn):
    """Return (text, entity, value) for each span of `turn`."""
    return [(turn.text[span.start : span.end], span.entity, span.value) for span in turn.spans]
