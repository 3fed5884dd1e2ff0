"""The parts from which the tests make up photos."""

import cv2
import numpy as np

from tests.helpers import ink

HEIGHT, WIDTH = 600, 800
Y, X = np.indices((HEIGHT, WIDTH))
PAPER, PENCIL, BALLPOINT = (215, 212, 205), (115, 115, 115), (30, 40, 120)
RULING, RED, WOOD = (140, 155, 190), (205, 70, 80), (150, 105, 65)
TEXTS = ["7", "42", "8035"]


def painted(picture, cover, colour):
    return picture + np.asarray(cover)[..., None] * (np.array(colour) - picture)


def lines(distance, pitch):
    return (1.6 - np.abs(distance % pitch - pitch / 2)).clip(0, 1)


def blank(colour=PAPER):
    return np.full((HEIGHT, WIDTH, 3), colour, float)


def writing(text, centre=(400, 300)):
    drawn = ink(text, height=90, pen=4, margin=5) / 255
    cover = np.zeros((HEIGHT, WIDTH))
    top, left = centre[1] - drawn.shape[0] // 2, centre[0] - drawn.shape[1] // 2
    cover[top : top + drawn.shape[0], left : left + drawn.shape[1]] = drawn
    return cover


def photographed(picture):
    grain = np.random.default_rng(0).normal(0, 2, (*picture.shape[:2], 1))
    return (cv2.GaussianBlur(picture, (0, 0), 0.8) + grain).clip(0, 255).astype(np.uint8)
