"""What a user would assemble for the same job. Runs in an environment of its own.

It needs torch, transformers, pillow, opencv-python-headless and numpy.
"""

import argparse
import hashlib
import os
from functools import cache, partial
from multiprocessing import Pool
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

MODEL = "google/siglip2-base-patch16-224"
SIZE, NEIGHBOURS, INLIERS = 640, 8, 20


@cache
def tools(yunet_file):
    import torch
    from transformers import SiglipVisionModel

    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    cv2.setNumThreads(1)
    model = SiglipVisionModel.from_pretrained(MODEL).eval()
    yunet = cv2.FaceDetectorYN.create(yunet_file, "", (SIZE, SIZE))
    return torch, model, yunet, cv2.SIFT.create(1000)


def analyse(path, options):
    torch, model, yunet, sift = tools(options.yunet)
    hashlib.sha256(path.read_bytes()).hexdigest()
    image = Image.open(path)
    if options.draft:
        image.draft("RGB", (SIZE, SIZE))
    image = image.convert("RGB")
    image.thumbnail((SIZE, SIZE))
    image = ImageOps.exif_transpose(image)
    pixels = np.asarray(image.resize((224, 224)), np.float32).transpose(2, 0, 1) / 127.5 - 1
    vector = model(torch.from_numpy(pixels)[None]).pooler_output[0].numpy()
    bgr = cv2.cvtColor(np.asarray(image), cv2.COLOR_RGB2BGR)
    yunet.setInputSize(image.size)
    _, faces = yunet.detect(bgr)
    points, descriptors = sift.detectAndCompute(bgr, None)
    features = np.float32([point.pt for point in points]), descriptors
    return vector / np.linalg.norm(vector), features, 0 if faces is None else len(faces)


def agree(first, second):
    if min(len(first[0]), len(second[0])) < INLIERS:
        return False
    pairs = cv2.BFMatcher().knnMatch(first[1], second[1], k=2)
    good = [best for best, next_best in pairs if best.distance < 0.8 * next_best.distance]
    if len(good) < INLIERS:
        return False
    ends = first[0][[m.queryIdx for m in good]], second[0][[m.trainIdx for m in good]]
    _, inliers = cv2.findHomography(*ends, cv2.USAC_MAGSAC, 4)
    return inliers is not None and inliers.sum() >= INLIERS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--yunet", required=True, help="its ONNX file")
    parser.add_argument("--draft", action="store_true", help="decode JPEGs at a reduced size")
    options = parser.parse_args()
    with Pool(len(os.sched_getaffinity(0))) as pool:
        photos = pool.map(partial(analyse, options=options), sorted(options.folder.iterdir()), 1)
        vectors, features, faces = zip(*photos, strict=True)
        vectors = np.stack(vectors)
        nearest = np.argsort(-vectors @ vectors.T)[:, 1 : NEIGHBOURS + 1]
        pairs = {tuple(sorted((a, b))) for a, row in enumerate(nearest) for b in row}
        links = pool.starmap(agree, [(features[a], features[b]) for a, b in pairs])
    print(f"{sum(links)} links, {sum(faces)} faces")


if __name__ == "__main__":
    main()
