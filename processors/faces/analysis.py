"""From a picture to its faces. Knows nothing of any other picture."""

import cv2
import numpy as np
from PIL import Image

from processors.faces.attire import describe_attire
from processors.faces.catalog import SFACE, FaceModels
from processors.faces.detection import Detection, Detector, Pixels
from processors.faces.embedding import LAYOUTS, Embedder, align
from schemas.faces import MAX_FACES, Face, Faces

WORKING_SIZE = 960
MIN_FACE_PIXELS = 12

Box = tuple[int, int, int, int]


class FaceAnalyser:
    def __init__(self, models: FaceModels, threads: int) -> None:
        self._detector = Detector(models.detector_graph, threads)
        self.model = models.embedder
        graph = models.embedder_graph
        self._embedder = Embedder(models.embedder, graph, threads) if graph else None

    def analyse(self, image: Image.Image, displayed_size: tuple[int, int]) -> Faces:
        """The image is upright sRGB, of at least WORKING_SIZE unless that is its full size."""
        rgb = np.asarray(image if image.mode == "RGB" else image.convert("RGB"))
        faces = [self._describe(rgb, face, box) for face, box in self._find(rgb, displayed_size)]
        return Faces(model=self.model, faces=faces)

    def locate(self, image: Image.Image, displayed_size: tuple[int, int]) -> list[Box]:
        """Only the boxes that `analyse` would give for an RGB image, in the same order."""
        return [box for _, box in self._find(np.asarray(image), displayed_size)]

    def _find(self, rgb: Pixels, displayed_size: tuple[int, int]) -> list[tuple[Detection, Box]]:
        found = [face for face in self._detector.detect(rgb) if face.box[2] >= MIN_FACE_PIXELS]
        found.sort(key=lambda face: -face.box[2] * face.box[3])
        scale = np.divide(displayed_size, rgb.shape[1::-1])
        placed = []
        for face in found[:MAX_FACES]:
            corners = np.array([face.box[:2], face.box[:2] + face.box[2:]]) * scale
            (left, top), (right, bottom) = corners.clip(0, displayed_size).round().astype(int)
            if right > left and bottom > top:
                placed.append((face, (left, top, right - left, bottom - top)))
        return placed

    def _describe(self, rgb: Pixels, face: Detection, box: Box) -> Face:
        vector = self._embedder.embed(rgb, face.landmarks) if self._embedder else None
        return Face(
            box=box,
            quality=round(float(np.prod(quality_factors(rgb, face))), 3),
            embedding=None if vector is None else vector.astype("<f2").tobytes(),
            attire=describe_attire(rgb, face.box) if self._embedder else b"",
        )


def quality_factors(rgb: Pixels, face: Detection) -> tuple[float, float, float, float]:
    """Size, sharpness, pose and the detector's confidence, each from 0 to 1."""
    square = align(rgb, face.landmarks, LAYOUTS[SFACE])
    grey = cv2.cvtColor(square, cv2.COLOR_RGB2GRAY).astype(np.float32)
    fine, medium, coarse = (
        cv2.GaussianBlur(grey, (0, 0), sigma)[36:104, 26:86] for sigma in (1, 2, 4)
    )
    # A ratio of two bands, so that neither contrast nor the colour of the skin matters.
    detail = np.std(fine - medium) / (np.std(medium - coarse) + 1e-3)
    # The eyes close up as the head turns, and to an embedder all profiles look alike.
    between_eyes = np.linalg.norm(face.landmarks[0] - face.landmarks[1]) / face.box[2]
    return (
        float(np.interp(face.box[2], (10, 48), (0, 1))),
        float(np.interp(detail, (0.35, 0.65), (0, 1))),
        float(np.interp(between_eyes, (0.25, 0.38), (0.1, 1))),
        float(np.interp(face.confidence, (0.75, 0.92), (0.1, 1))),
    )
