"""Every web page is a Jinja2 template in `tutor/templates`. Text is escaped on its way in."""

from collections.abc import Iterable

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tutor._common.notation import counted, number
from tutor._common.printout import Block


def _blocks(blocks: Iterable[Block]) -> Markup:
    return Markup("".join(block.html() for block in blocks))


_ENVIRONMENT = Environment(
    loader=PackageLoader("tutor"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_ENVIRONMENT.filters |= {"blocks": _blocks, "counted": counted, "number": number}


def render(template: str, **context: object) -> str:
    """The page that a template makes of these values."""
    return _ENVIRONMENT.get_template(template).render(context)
