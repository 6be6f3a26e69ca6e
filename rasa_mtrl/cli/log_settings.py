"""Keep the logs of Rasa and other libraries out of a command's output."""

import logging
import os

QUIET_ENVIRONMENT = {
    "RASA_TELEMETRY_ENABLED": "false",
    "TF_CPP_MIN_LOG_LEVEL": "2",
    "SQLALCHEMY_SILENCE_UBER_WARNING": "1",
    "LOG_LEVEL": "ERROR",
}


def silence_libraries() -> None:
    """Disable Rasa's telemetry and the libraries' startup messages. Call it before their import."""
    os.environ.update(QUIET_ENVIRONMENT)
    # Importing Rasa enables the deprecation warnings of other libraries. Redirect them to the log.
    logging.captureWarnings(True)


def silence_rasa_logging() -> None:
    """Limit Rasa's structlog logger to errors. By default it prints every prediction."""
    from rasa.utils.log_utils import configure_structlog

    configure_structlog(logging.ERROR)
