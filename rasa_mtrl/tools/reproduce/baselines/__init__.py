"""The baseline models of the papers. The Rasa components cannot be configured to use them."""
