"""Comment-preserving edits of a config file's text."""

import re
import textwrap

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from rasa.shared.utils.io import read_yaml

from rasa_mtrl.tools.migrate.component_replacement import migrate_config
from rasa_mtrl.tools.migrate.config_file import create_yaml_parser
from rasa_mtrl.tools.migrate.yaml_editing import rewrite_config_text

LIST_ITEMS = [
    "- name: WhitespaceTokenizer",
    "- name: CountVectorsFeaturizer # note\n  analyzer: char",
    "-\n  # note\n  name: DIETClassifier\n  batch_size:\n  - 8 # note\n  - 9\n  random_seed:",
    "- {name: ResponseSelector,\n   epochs: 2} # note",
    "- name: TEDPolicy\n  remark: |\n    two # lines\n    of text\n\n# note",
    "- &first\n  name: 'RegexFeaturizer'\n- *first",
    "- name: TEDPolicy\n  epochs: &n 5\n- name: Custom\n  epochs: *n # note",
    "- &base\n  name: TEDPolicy\n  priority: 3\n- <<: *base\n  name: Custom",
]
INLINE_SECTIONS = ["", " null # note", " []", " [{name: TEDPolicy}] # note", "\n# note"]


def format_block_list(items, indent):
    return "".join(f"\n{indent}{line}" for item in items for line in item.split("\n"))


SECTION_TEXTS = st.one_of(
    st.sampled_from(INLINE_SECTIONS),
    st.builds(
        format_block_list,
        st.lists(st.sampled_from(LIST_ITEMS), min_size=1, max_size=4),
        st.sampled_from(["", "  "]),
    ),
)


def migrate_text(text):
    """Return the migrated config, and `text` rewritten to match it."""
    config = migrate_config(create_yaml_parser().load(text)).config
    return config, rewrite_config_text(text, config)


@pytest.mark.parametrize("indent", ["", "  "])
def test_comments_keep_their_position_when_an_anchor_is_removed(indent):
    text = (
        "pipeline:\n# first\n- name: DIETClassifier\n  epochs: &e 9\n"
        "policies:\n# second\n- name: Custom\n  epochs: *e\n  list:\n  -\n"
    )
    _, new_text = migrate_text(textwrap.indent(text, indent))
    expected = (
        "# first\n- name: rasa_mtrl.MTRLClassifier\n"
        "policies:\n# second\n- name: Custom\n  epochs: 9"
    )
    assert expected in textwrap.dedent(new_text)


def test_values_keep_their_spelling_when_an_anchor_is_removed():
    untouched_item = "-   {name:  Other, version: 2.50}\n"
    options = "  mask: 0x1F\n  sizes: [1.50, 010]\n  literal: '${HOME}'\n  path: ${HOME}\n"
    _, new_text = migrate_text(
        "pipeline:\n- name: DIETClassifier\n  epochs: &v 1.10\n"
        f"- name: Custom\n  version: *v\n{options}{untouched_item}"
        "policies:\n- name: TEDPolicy\n  e2e_confidence_threshold: 0.50\nrelease: *v\n"
    )
    assert f"- name: Custom\n  version: 1.10\n{options}{untouched_item}" in new_text
    assert "e2e_confidence_threshold: 0.50\nrelease: 1.10\n" in new_text


@pytest.mark.parametrize(
    "text", ["# a\rpolicies:\r- name: TEDPolicy\r", "a: 'b\u2028c'\npolicies:\n"]
)
def test_carriage_returns_and_unicode_line_separators_are_handled(text):
    config, new_text = migrate_text(text)
    assert create_yaml_parser().load(new_text) == config


def test_only_the_comment_generated_by_rasa_is_removed():
    text = "policies:\n# # No configuration for it.\n#   - name: TEDPolicy\n#   my note\n"
    _, new_text = migrate_text(text)
    assert re.findall("#.*", new_text) == ["#   my note"]


@given(SECTION_TEXTS, SECTION_TEXTS, st.sampled_from(["", "\n", "\nlanguage: en\n"]))
def test_any_layout_parses_to_the_migrated_config_and_keeps_comments(pipeline, policies, suffix):
    text = f"---\npipeline:{pipeline}\npolicies:{policies}{suffix}"
    assume(all(text.count(anchor) < 2 for anchor in ("&first", "&n", "&base")))
    config, new_text = migrate_text(text)
    assert read_yaml(new_text) == config == migrate_config(config).config
    assert new_text.count("# note") == text.count("# note")
