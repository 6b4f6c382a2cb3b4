"""The wall and its steel. The paper gives none of these values."""

from dataclasses import dataclass

MU_0 = 1.25663706e-6
SATURATION = 1.9 / MU_0  # A/m
KNEE = SATURATION / 1000  # the field at half of saturation: an initial susceptibility of 1000


@dataclass(frozen=True)
class Wall:
    """Thickness in metres, and the field applied along the wall in A/m."""

    thickness: float = 0.0254
    applied: float = 20e3

    @property
    def magnetisation(self) -> float:
        """Far from any defect."""
        return SATURATION * self.applied / (self.applied + KNEE)
