"""Intent classification and entity extraction. This package does not import Rasa."""
