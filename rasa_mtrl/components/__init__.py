"""The Rasa components. They convert Rasa's objects, call the models and convert the results."""
