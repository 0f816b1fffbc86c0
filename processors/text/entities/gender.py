"""Which pronoun a first name usually takes, read from the model's vector for that name."""

from pathlib import Path
from typing import Literal

import numpy as np
from safetensors import safe_open

from processors.models.catalog import model_file
from processors.text.entities.recognition import MODEL
from processors.vectors import unit_rows
from schemas.settings.extraction import ExtractionSettings

Gender = Literal["he", "she"]

_WOMEN = "Mary Sarah Emma Laura Helen Susan Julia Alice Maria Rachel"
_MEN = "John David Peter Paul Mark Bill Robert Carlos Ahmed Hans"
_SURNAMES = "Brown Miller Wilson Davis Clark Evans Baker Garcia Schmidt Khan"
# On a scale from -1 for the men's names to 1 for the women's. Names that either may bear, such as
# Alex and Sam, lie a little below 0.
_HE_BELOW, _SHE_ABOVE = -0.33, 0.2


class FirstNames:
    def __init__(self, settings: ExtractionSettings) -> None:
        def file(name: str) -> Path:
            return model_file(name, settings, MODEL.repository, MODEL.revision)

        pieces = file("vocab.txt").read_text(encoding="utf-8").split("\n")
        rows = {piece: row for row, piece in enumerate(pieces) if piece.istitle()}
        with safe_open(file("model.safetensors"), "numpy") as tensors:
            table = tensors.get_tensor(f"{MODEL.prefix}embeddings.word_embeddings.weight")
        women, men, surnames = (
            unit_rows(table[[rows[name] for name in names.split()]]).mean(axis=0)
            for names in (_WOMEN, _MEN, _SURNAMES)
        )
        vectors, axis = unit_rows(table[list(rows.values())]), (women - men) / 2
        leans = (vectors - (women + men) / 2) @ axis / (axis @ axis)
        likeness = vectors @ unit_rows(np.stack([surnames, women, men])).T
        self._genders: dict[str, Gender] = {
            name: "she" if lean > 0 else "he"
            for name, lean, nearest in zip(rows, leans, likeness.argmax(axis=1), strict=True)
            if nearest and not _HE_BELOW <= lean <= _SHE_ABOVE
        }

    def gender(self, name: str) -> Gender | None:
        """None for surnames, for names that either may bear, and for those the model lacks."""
        return self._genders.get(name.title())
