"""Small DICOM files for the tests."""

import numpy as np
import pydicom
from pydicom import uid

RAMP = np.tile(np.linspace(0, 1, 64), (48, 1))  # from black on the left to white on the right


def write_dicom(path, pixels, syntax=None, photometric="MONOCHROME2", bits=12, **tags):
    dataset = pydicom.Dataset()
    dataset.SOPClassUID = uid.ComputedRadiographyImageStorage
    dataset.set_pixel_data(pixels, photometric, bits)
    dataset.update(tags)
    if syntax:
        dataset.compress(syntax)
    dataset.save_as(path, enforce_file_format=True)
    return path
