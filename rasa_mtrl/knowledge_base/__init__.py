"""Table search for the policy's `table` option, as used by a converted DSTC2 bot.

A user message is parsed into a query (`query_parser`), the query updates the constraints of a
search (`search`), and the search result determines the valid actions and utterances (`policy`).
"""
