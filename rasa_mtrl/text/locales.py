"""The CLDR locale of a bot's language."""

from babel import Locale, localedata

from rasa_mtrl.resources.languages import get_language_code


def get_locale(language: str) -> Locale | None:
    """Return the CLDR locale of `language`, or None if there is none."""
    code = get_language_code(language)
    return Locale(code) if localedata.exists(code) else None
