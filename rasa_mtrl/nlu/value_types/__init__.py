"""Value types: dates, times, numbers, identifiers, places and names.

`locale_data` and `name_lists` read the libraries' data during training. The model stores what it
needs of them in a `ValueLexicon` and a `WordIndex`, so inference reads none of that data.
`grammar` finds the typed spans of a text, and `entity_types` relates them to the bot's entities.
"""
