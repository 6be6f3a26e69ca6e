"""Format metric names and values for the verdict and the report."""

from rasa_mtrl.tools.compare.metrics import COST_METRICS, QUALITY_METRICS


def get_metric_title(key: str) -> str:
    """Return the title of the quality metric or cost metric `key`."""
    return COST_METRICS[key].title if key in COST_METRICS else QUALITY_METRICS[key].title


def format_metric_value(key: str, value: float) -> str:
    """Return a cost with its unit, or a quality score as a percentage."""
    if key not in COST_METRICS:
        return f"{value:.1%}"
    if value >= 100:
        decimals = 0
    elif value >= 1:
        decimals = 1
    else:
        decimals = 2
    return f"{value:,.{decimals}f} {COST_METRICS[key].unit}"


def format_ratio(ratio: float) -> str:
    """Return `ratio` or its inverse, whichever is larger, with two significant digits."""
    factor = max(ratio, 1 / ratio)
    rounded_factor = float(f"{factor:.2g}")
    return f"{rounded_factor:,g} times"


def format_quantity(count: int, plural_noun: str) -> str:
    """Return text such as "1,200 stories" or "1 story"."""
    if count != 1:
        return f"{count:,} {plural_noun}"
    if plural_noun.endswith("ies"):
        return f"1 {plural_noun.removesuffix('ies')}y"
    return f"1 {plural_noun.removesuffix('s')}"
