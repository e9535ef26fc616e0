"""Which sign names the faulty part. One fault leaves traces at other parts' frequencies too."""

from faultda.features.bearing.lines import SMEAR
from faultda.features.bearing.signs import DEEP, Sign

#: A spalled ball makes a cage comb too, so this many standard deviations of the ball's bursts
#: leave the part open.
_HINT_OF_BURSTS = 3.5


def weigh(signs: list[Sign]) -> tuple[Sign, Sign | None]:
    """The leading sign, and the rival that keeps it from naming its part, if there is one."""
    marked = sorted((sign for sign in signs if sign.marked), key=lambda sign: -sign.depth)
    if not marked:
        return max(signs, key=lambda sign: (sign.real, sign.real * sign.depth, sign.score)), None
    combs = [sign for sign in marked if not sign.in_bursts and sign.part != "cage"]
    combs = [sign for sign in combs if not any(_explains(other, sign) for other in combs)]
    if combs and combs[0].depth >= DEEP:
        return combs[0], None
    if bursts := next((sign for sign in marked if sign.in_bursts), None):
        return bursts, None
    cage = next((sign for sign in marked if sign.part == "cage"), None)
    if cage and not (combs and combs[0].depth > cage.depth / 2):
        hints = (sign for sign in signs if sign.in_bursts and sign.score > _HINT_OF_BURSTS)
        return cage, next(hints, None)
    # A bearing that is rough all over shows both races faintly, whichever part is at fault.
    races = (sign for sign in signs if sign.part in {"inner", "outer"} - {combs[0].part})
    return combs[0], next((r for r in races if r.real and r.depth > combs[0].depth / 2), None)


def _explains(other: Sign, sign: Sign) -> bool:
    """Whether one comb is a trace of the other.

    In many bearings the ball's order lies one shaft order from a race's, where the race has a
    sideband. In some the two coincide, and only the cage's sidebands tell of a ball.
    """
    if (sign.part == "ball") == (other.part == "ball"):
        return False
    ball, race = (sign, other) if sign.part == "ball" else (other, sign)
    gap, blur = abs(ball.order - race.order), SMEAR * ball.order
    if gap < blur:
        return (other is ball) == (ball.sidebands > race.sidebands + 2)
    return other is race and abs(gap - 1) < blur and race.depth > ball.depth / 2
