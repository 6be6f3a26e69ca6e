"""Conversion between Rasa's NLU objects and the inputs and outputs of `rasa_mtrl.nlu`."""
